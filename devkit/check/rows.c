#include "devkit/check/rows.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FIELDS = 8 };
#define BLANKS " \t\r\n"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static const struct {
    const char *name, *columns;
    int field_count;
} kinds[ROW_KINDS] = {
    [ROW_HEADER] = {"header", "HEADER HASH", 2},
    [ROW_SCAN] = {"scan", "HEADER FIRST COUNT TARGET MIN_NONCE MIN_HASH HITS", 7},
    [ROW_MESSAGE] = {"message", "MESSAGE DIGEST", 2},
};

static const char *hex_digits(const char *field) {
    if (strcmp(field, "-") == 0)
        return "";
    return strncasecmp(field, "0x", 2) == 0 ? field + 2 : field;
}

static bool decode(struct subject *subject, const char *what, const char *field, uint8_t *bytes,
                   size_t count, bool reversed) {
    struct problem problem;
    return algo_read_hex(what, hex_digits(field), bytes, count, reversed, &problem) ||
           blame(subject, "%s", problem.text);
}

static bool read_number(struct subject *subject, const char *field, uint64_t *number) {
    *number = strtoull(field, NULL, 10);
    return !field[strspn(field, "0123456789")] || blame(subject, "a nonce or count is not decimal");
}

static bool read_scan(struct subject *subject, struct row *row, const char *const *fields) {
    row->hits = strdup(strcmp(fields[6], "-") == 0 ? "" : fields[6]);
    const uint64_t last = algo_last_nonce(&subject->algo);
    return row->hits && read_number(subject, fields[1], &row->first_nonce) &&
           read_number(subject, fields[2], &row->count) &&
           decode(subject, "target", fields[3], row->target, NADIR_HASH_BYTES, true) &&
           read_number(subject, fields[4], &row->min_nonce) &&
           decode(subject, "hash", fields[5], row->hash, NADIR_HASH_BYTES, true) &&
           ((row->count - 1 < NADIR_MAX_BATCH && row->first_nonce <= last - (row->count - 1)) ||
            blame(subject, "a scan has 1 to 2^31 nonces, and none past the last"));
}

static bool add_row(struct rows *rows, struct subject *subject, const struct row *start,
                    const char *const *fields) {
    const bool is_message = start->kind == ROW_MESSAGE;
    size_t length = strlen(hex_digits(fields[0])) / 2;
    if (!is_message && (length == 0 || length != subject->algo.module.short_header_bytes))
        length = subject->algo.module.header_bytes;
    struct row *row = calloc(1, sizeof *row + length + NADIR_MAX_HEADER_BYTES);
    if (!row)
        return blame(subject, "out of memory");
    *row = *start;
    row->length = length;
    STAILQ_INSERT_TAIL(rows, row, next);
    if (!decode(subject, is_message ? "message" : "header", fields[0], row->input, length, false))
        return false;
    if (row->kind == ROW_SCAN)
        return read_scan(subject, row, fields);
    return decode(subject, "hash", fields[1], row->hash, NADIR_HASH_BYTES, !is_message);
}

void blame_row(struct subject *subject, const struct row *row) {
    subject->why[0] = '\0';
    if (row->file)
        blame(subject, "%s:%u: ", row->file, row->line);
    else
        blame(subject, ".known_answer: ");
}

bool rows_add_known_answer(struct rows *rows, struct subject *subject) {
    const struct nadir_known_answer *answer = subject->algo.module.known_answer;
    const struct row row = {.kind = ROW_HEADER};
    blame_row(subject, &row);
    return add_row(rows, subject, &row, (const char *[MAX_FIELDS]){answer->header, answer->hash});
}

static int split(char *line, const char *fields[MAX_FIELDS]) {
    if (strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        line += strlen(BYTE_ORDER_MARK);
    line[strcspn(line, "#")] = '\0';
    int count = 0;
    for (int i = 0; i < MAX_FIELDS; i++) {
        const char *field = strtok(i ? NULL : line, BLANKS);
        fields[i] = field ? field : "";
        count += field != NULL;
    }
    return count;
}

static enum row_kind kind_named(const char *name) {
    enum row_kind kind = 0;
    while (kind < ROW_KINDS && strcasecmp(kinds[kind].name, name) != 0)
        kind++;
    return kind;
}

/* A `row` without a kind gets it from the line. */
static bool add_line(struct rows *rows, struct subject *subject, struct row row, char *line,
                     size_t length) {
    blame_row(subject, &row);
    if (strlen(line) != length)
        return blame(subject, "this is UTF-16 or binary; save it as UTF-8");
    const char *fields[MAX_FIELDS];
    const int count = split(line, fields);
    if (count == 0 || (row.kind != ROW_KINDS && strcmp(fields[0], subject->algo.module.name) != 0))
        return true;
    if (row.kind == ROW_KINDS)
        row.kind = kind_named(fields[0]);
    if (row.kind == ROW_KINDS)
        return blame(subject, "a row begins with 'header', 'message' or 'scan'");
    if (count <= kinds[row.kind].field_count)
        return blame(subject, "the row needs %s", kinds[row.kind].columns);
    return add_row(rows, subject, &row, fields + 1);
}

static bool add_lines(struct rows *rows, struct subject *subject, const char *path,
                      struct row row) {
    subject->why[0] = '\0';
    FILE *file = fopen(path, "re");
    if (!file)
        return blame(subject, "%s: %s", path, strerror(errno));
    char *line = NULL;
    size_t room = 0;
    bool added = true;
    for (ssize_t length; added && (length = getline(&line, &room, file)) > 0;) {
        row.line++;
        added = add_line(rows, subject, row, line, (size_t)length);
    }
    free(line);
    fclose(file);
    return added;
}

bool rows_add_file(struct rows *rows, struct subject *subject, const char *path) {
    return add_lines(rows, subject, path, (struct row){.kind = ROW_KINDS, .file = basename(path)});
}

static bool add_table(struct rows *rows, struct subject *subject, const char *folder,
                      const char *name, enum row_kind kind) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return add_lines(rows, subject, path, (struct row){.kind = kind, .file = name});
}

bool rows_add_folder(struct rows *rows, struct subject *subject, const char *folder) {
    if (!add_table(rows, subject, folder, "headers.tsv", ROW_HEADER))
        return false;
    subject->why[0] = '\0';
    return STAILQ_EMPTY(rows) ? blame(subject, "headers.tsv has no row for it")
                              : add_table(rows, subject, folder, "scans.tsv", ROW_SCAN);
}

void rows_free(struct rows *rows) {
    for (struct row *row = STAILQ_FIRST(rows), *next; row; row = next) {
        next = STAILQ_NEXT(row, next);
        free(row->hits);
        free(row);
    }
}
