#include "src/monitor/api_request.h"

#include <stdio.h>
#include <string.h>

#include "src/base/text.h"

#define BLANKS " \t"

static void keep(char to[MAX_REQUEST_BYTES + 1], const char *text) {
    snprintf(to, MAX_REQUEST_BYTES + 1, "%.*s", MAX_REQUEST_BYTES, text);
}

/* "GET /command[/argument] HTTP/1.1", without its first five bytes. */
static void parse_path(struct api_request *request, char *rest) {
    char *path = text_split(&rest, " ?");
    keep(request->command, text_split(&path, "/|"));
    keep(request->argument, path ? text_split(&path, "/|") : "");
}

/* "command[|argument[|]]" and nothing more. A page of the same origin, as after DNS rebinding, may
 * choose any HTTP method, such as "quit|"; what gives it away is the path after a space. */
static void parse_bare(struct api_request *request, char *line) {
    line += strspn(line, BLANKS);
    char *rest = text_split(&line, BLANKS);
    const char *command = text_split(&rest, "|");
    const char *argument = rest ? text_split(&rest, "|") : "";
    if ((line && line[strspn(line, BLANKS)]) || (rest && *rest))
        return;
    keep(request->command, command);
    keep(request->argument, argument);
}

void request_parse(struct api_request *request, const char *data, size_t length) {
    char line[MAX_REQUEST_BYTES + 2] = "";
    memcpy(line, data, length < sizeof line ? length : sizeof line - 1);
    const size_t line_length = strcspn(line, "\r\n");
    line[line_length] = '\0';
    *request = (struct api_request){.is_http = strncmp(line, "GET /", 5) == 0,
                                    .is_whole = line_length < length || length > MAX_REQUEST_BYTES};
    if (line_length > MAX_REQUEST_BYTES)
        return;
    if (request->is_http)
        parse_path(request, line + 5);
    else
        parse_bare(request, line);
}

enum access access_of(const struct api_options *options, uint32_t address) {
    const struct api_rules *list = &options->allow;
    if (list->count == 0 && options->remote)
        return ACCESS_CONTROL;
    const bool is_open = list->count == 0 && strcmp(options->bind.host, "0.0.0.0") == 0;
    enum access access = is_open || address == INADDR_LOOPBACK ? ACCESS_READ : ACCESS_NONE;
    for (const struct api_rule *rule = list->rules; rule < list->rules + list->count; rule++) {
        if ((address & rule->mask) != rule->network)
            continue;
        if (rule->grants_control || options->remote)
            return ACCESS_CONTROL;
        access = ACCESS_READ;
    }
    return access;
}
