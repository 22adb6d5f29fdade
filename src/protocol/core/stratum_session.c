#include "src/protocol/core/stratum_session.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "src/base/log.h"
#include "src/base/url.h"
#include "src/job/target.h"
#include "src/protocol/core/dialect.h"
#include "src/protocol/core/message.h"

static void send_message(struct conversation *talk, json_t *message, bool secret) {
    char *text = allocated(json_dumps(message, JSON_COMPACT));
    json_decref(message);
    if (talk->options->protocol_dump)
        log_line(LOG_NOTICE, "> %s", secret ? "(the login)" : text);
    bytes_append(&talk->output, text, strlen(text));
    bytes_append(&talk->output, "\n", 1);
    free(text);
}

json_t *conversation_request(json_int_t id, const char *method, json_t *params) {
    return json_pack("{s:I, s:s, s:o}", "id", id, "method", method, "params", params);
}

void conversation_send(struct conversation *talk, json_t *request) {
    send_message(talk, request, id_of(request) == LOGIN_ID);
}

void conversation_answer(struct conversation *talk, json_t *id, json_t *result, json_t *error) {
    json_t *answer = json_pack("{s:O?, s:o?, s:o?}", "id", id, "result", result, "error", error);
    if (id && !json_is_null(id))
        send_message(talk, answer, false);
    else
        json_decref(answer);
}

bool conversation_malformed(struct conversation *talk, const char *message, const char *field) {
    return fail(&talk->ending, "the pool's %s has a malformed %s", message, field);
}

void conversation_note_difficulty(struct conversation *talk, double difficulty) {
    if (difficulty != talk->difficulty)
        log_line(LOG_INFO, "Stratum difficulty set to %g", difficulty);
    talk->difficulty = difficulty;
}

bool conversation_read_difficulty(struct conversation *talk, json_t *params) {
    const double difficulty = number_in(json_array_get(params, 0));
    if (!isfinite(difficulty) || difficulty <= 0)
        return conversation_malformed(talk, "mining.set_difficulty", "difficulty");
    conversation_note_difficulty(talk, difficulty);
    return true;
}

void conversation_set_targets(const struct conversation *talk, struct job *job, double difficulty) {
    const double multiplier = talk->options->difficulty_multiplier;
    const double in_bitcoins_unit = (difficulty > 0 ? difficulty : 1) *
                                    (multiplier > 0 ? multiplier : 1) / talk->factor->factor;
    const bool probes = talk->dialect->follow_factor && difficulty > 0;
    job->difficulty_factor = talk->factor->factor;
    target_from_difficulty(in_bitcoins_unit, job->target);
    target_from_difficulty(in_bitcoins_unit /
                               (probes ? factor_search_probe_reach(talk->factor) : 1),
                           job->probe_target);
}

bool conversation_offer_job(struct conversation *talk, json_t *params) {
    talk->understood = true;
    if (talk->authorized)
        return talk->dialect->take_job(talk, params);
    json_decref(talk->early_job);
    talk->early_job = params ? json_incref(params) : json_null();
    return true;
}

static bool take_early_job(struct conversation *talk) {
    json_t *params = talk->early_job;
    if (!params || !talk->authorized)
        return true;
    talk->early_job = NULL;
    const bool taken = talk->dialect->take_job(talk, params);
    json_decref(params);
    return taken;
}

void conversation_start_job(struct conversation *talk, struct job *job, bool clean) {
    follow_chain(&talk->tip, talk->algo, job);
    job->connection_serial = talk->serial;
    job_free(talk->job);
    talk->job = job_copy(job);
    talk->sink->job(talk->sink, job, clean);
}

bool conversation_check_login(struct conversation *talk, const json_t *answer) {
    const char *refusal = login_refusal_in(answer);
    talk->login_refused = refusal != NULL;
    talk->authorized = !refusal;
    if (!refusal)
        return true;
    char *reason = format_text("%s", refusal);
    blank_copies(reason, talk->endpoint->password);
    fail(&talk->ending, "Stratum authentication failed%s%s", *reason ? ": " : "", reason);
    free(reason);
    return false;
}

/* A pool may send the login back, so the line loses the password before it is shown. */
static bool on_line(struct conversation *talk, char *line) {
    if (line[strspn(line, " \t\r")] == '\0')
        return true;
    json_t *message = json_loads(line, 0, NULL);
    talk->got_junk = !json_is_object(message);
    blank_copies(line, talk->endpoint->password);
    if (talk->options->protocol_dump)
        log_line(LOG_NOTICE, "< %s", line);
    const char *method = json_string_value(json_object_get(message, "method"));
    bool goes_on;
    if (strncmp(line, "HTTP/", 5) == 0)
        goes_on = fail(&talk->ending, "the answer is HTTP; a node's URL begins with http://");
    else if (talk->got_junk)
        goes_on = fail(&talk->ending, "the pool sent a line that is no JSON object: %.80s%s", line,
                       *line == '<' ? " (a web server? A node's URL begins with http://)" : "");
    else if (method)
        goes_on = conversation_on_request(talk, method, json_object_get(message, "id"),
                                          json_object_get(message, "params"));
    else
        goes_on = talk->dialect->on_answer(talk, message) && take_early_job(talk);
    json_decref(message);
    return goes_on;
}

void conversation_begin(struct conversation *talk) {
    factor_search_resume(talk->factor);
    talk->dialect->greet(talk);
}

void conversation_tick(struct conversation *talk) {
    if (talk->dialect->tick)
        talk->dialect->tick(talk);
}

bool conversation_receive(struct conversation *talk, const char *data, size_t length) {
    for (const char *end = data + length; data < end;) {
        const char *newline = memchr(data, '\n', (size_t)(end - data));
        bytes_append(&talk->line, data, (size_t)((newline ? newline : end) - data));
        if (talk->line.length > STRATUM_MAX_LINE_BYTES)
            return fail(&talk->ending, "the pool sent a line of over %d MiB",
                        STRATUM_MAX_LINE_BYTES >> 20);
        if (!newline)
            break;
        bytes_extend(&talk->line, 1);
        talk->line.length = 0;
        if (!on_line(talk, (char *)talk->line.data))
            return false;
        data = newline + 1;
    }
    return true;
}

void conversation_end(struct conversation *talk) {
    if (talk->unanswered > 0) {
        log_line(LOG_WARNING, "The pool left %zu share%s unanswered", talk->unanswered,
                 talk->unanswered == 1 ? "" : "s");
        talk->sink->write_off(talk->sink, SHARE_UNANSWERED, talk->unanswered);
    }
    job_free(talk->job);
    bytes_free(&talk->output);
    bytes_free(&talk->line);
    json_decref(talk->early_job);
    json_decref(talk->polling.last_work);
}
