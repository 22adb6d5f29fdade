#include "src/base/log.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <uv.h>
#include <wchar.h>
#include <wctype.h>

#include "src/base/log_queue.h"

enum { MAX_LINE_BYTES = 4096, SYSLOG_PIECE_BYTES = 900 /* RFC 3164 allows 1,024 with the head */ };
#define FLUSH_PATIENCE_SECONDS 2.0
#define BRIEF_PATIENCE_SECONDS 0.2

static struct {
    FILE *stream;
    enum log_level most_detail;
    bool color, to_syslog;
} settings = {.most_detail = LOG_INFO};

static unsigned long dropped_lines;

void log_configure(FILE *stream, enum log_level most_detail, bool allow_color) {
    const char *no_color = getenv("NO_COLOR");
    settings.stream = stream;
    settings.most_detail = most_detail;
    settings.color =
        allow_color && uv_guess_handle(fileno(stream)) == UV_TTY && !(no_color && *no_color);
}

void log_to_syslog(const char *tag) {
    system_log_open(tag);
    settings.to_syslog = true;
}

static void format_printable(char text[MAX_LINE_BYTES], const char *format, va_list arguments) {
    vsnprintf(text, MAX_LINE_BYTES, format, arguments);
    for (size_t at = 0, end = strlen(text); at < end;) {
        mbstate_t state = {0};
        wchar_t character;
        const size_t length = mbrtowc(&character, text + at, end - at, &state);
        if (length <= end - at && iswprint((wint_t)character))
            at += length;
        else
            text[at++] = '?';
    }
}

static void emit(enum log_level level, const char *text) {
    static const char *const colors[LOG_DEBUG + 1] = {
        [LOG_ERROR] = "\033[31m", [LOG_WARNING] = "\033[33m", [LOG_SUCCESS] = "\033[32m"};
    static const enum severity severities[] = {
        [LOG_ERROR] = SEVERITY_ERROR,    [LOG_WARNING] = SEVERITY_WARNING,
        [LOG_SUCCESS] = SEVERITY_NOTICE, [LOG_NOTICE] = SEVERITY_NOTICE,
        [LOG_INFO] = SEVERITY_INFO,      [LOG_DEBUG] = SEVERITY_DEBUG};
    if (settings.to_syslog) {
        log_queue_add((struct log_entry){TO_SYSLOG, severities[level], format_text("%s", text)});
        return;
    }
    char stamp[32];
    const time_t now = time(NULL);
    strftime(stamp, sizeof stamp, "%Y-%m-%d %H:%M:%S", localtime(&now));
    const char *color = settings.color ? colors[level] : NULL;
    log_queue_add((struct log_entry){
        fileno(settings.stream ? settings.stream : stderr), severities[level],
        format_text("[%s] %s%s%s\n", stamp, color ? color : "", text, color ? "\033[0m" : "")});
}

void log_line(enum log_level level, const char *format, ...) {
    if (level > settings.most_detail)
        return;
    if (log_queue_is_full()) {
        dropped_lines++;
        return;
    }
    if (dropped_lines > 0)
        emit(LOG_WARNING,
             short_text("%lu lines were dropped while nobody read the log", dropped_lines).text);
    dropped_lines = 0;
    char text[MAX_LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    format_printable(text, format, arguments);
    va_end(arguments);
    emit(level, text);
}

void log_whole(const json_t *content) {
    char *text = allocated(json_dumps(content, JSON_COMPACT | JSON_ENSURE_ASCII));
    const size_t length = strlen(text);
    const size_t piece_bytes = settings.to_syslog ? SYSLOG_PIECE_BYTES : length;
    for (size_t at = 0; at < length; at += piece_bytes) {
        char *piece = format_text("%.*s", (int)piece_bytes, text + at);
        emit(LOG_ERROR, piece);
        free(piece);
    }
    free(text);
    log_queue_drain(BRIEF_PATIENCE_SECONDS);
}

bool log_flush(void) { return log_queue_drain(FLUSH_PATIENCE_SECONDS); }

bool refuse(const char *format, ...) {
    char text[MAX_LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    format_printable(text, format, arguments);
    va_end(arguments);
    log_flush();
    fprintf(stderr, "nadir: %s\n", text);
    if (settings.to_syslog)
        system_log_write(SEVERITY_ERROR, text);
    return false;
}

void print_line(const char *format, ...) {
    char text[MAX_LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    format_printable(text, format, arguments);
    va_end(arguments);
    log_flush();
    puts(text);
    fflush(stdout);
}

json_t *json_of_text(const char *bytes) {
    json_t *string = json_string(bytes);
    if (string)
        return string;
    char *ascii = allocated(strdup(bytes));
    for (char *at = ascii; *at; at++)
        if ((unsigned char)*at >= 0x80)
            *at = '?';
    string = json_string(ascii);
    free(ascii);
    return string;
}

void print_json(json_t *object) {
    log_flush();
    json_dumpf(object, stdout, JSON_ENSURE_ASCII | JSON_REAL_PRECISION(12));
    json_decref(object);
    putchar('\n');
    fflush(stdout);
}

struct short_text format_duration(double seconds) {
    static const struct {
        const char *name;
        double seconds;
    } units[] = {
        {"years", 31557600}, {"days", 86400}, {"hours", 3600}, {"minutes", 60}, {"seconds", 1}};
    size_t unit = 0;
    while (unit + 1 < COUNT_OF(units) && seconds < 2 * units[unit].seconds)
        unit++;
    return short_text("%.3g %s", seconds / units[unit].seconds, units[unit].name);
}

struct short_text format_rate(double hashes_per_second) {
    static const char *const prefixes[] = {"", "k", "M", "G", "T"};
    size_t prefix = 0;
    for (; hashes_per_second >= 1e4 && prefix < 4; prefix++)
        hashes_per_second /= 1e3;
    return short_text("%.2f %sH/s", hashes_per_second, prefixes[prefix]);
}
