/* An input is a digit that picks the dialect, and then what a pool sends. A share is submitted
 * after every line. */
#include "src/pool/dialect_cache.h"
#include "src/pool/held_shares.h"
#include "tests/fuzz/tally.h"

enum { SECONDS_PER_LINE = 11 };

static bool is_json_lines(const struct bytes *output) {
    const char *end = (const char *)output->data + output->length;
    for (const char *line = (const char *)output->data; line < end;) {
        const char *newline = memchr(line, '\n', (size_t)(end - line));
        json_t *message = newline ? json_loadb(line, (size_t)(newline - line), 0, NULL) : NULL;
        const bool is_object = json_is_object(message);
        json_decref(message);
        if (!is_object)
            return false;
        line = newline + 1;
    }
    return true;
}

static bool play_line(struct conversation *talk, struct held_shares *held, const char *line,
                      size_t length) {
    talk->now += SECONDS_PER_LINE;
    if (!conversation_receive(talk, line, length) || !conversation_watch_shares(talk, talk->now))
        return false;
    conversation_tick(talk);
    if (tally.job) {
        held_release(held, talk, talk->now);
        const struct share share = find_share(talk->algo);
        if (length % 2)
            conversation_submit(talk, tally.job, &share, talk->now);
        else
            held_add(held, tally.job, &share, talk->now);
    }
    if (talk->output.length > 0 && !is_json_lines(&talk->output))
        abort();
    talk->output.length = 0;
    return true;
}

static void play(struct conversation *talk, struct held_shares *held, const char *text,
                 const char *end) {
    for (size_t length; text < end; text += length) {
        const char *newline = memchr(text, '\n', (size_t)(end - text));
        length = (size_t)((newline ? newline + 1 : end) - text);
        if (play_line(talk, held, text, length))
            continue;
        const bool leaves_host =
            talk->redirect.port && strcasecmp(talk->redirect.host, talk->endpoint->host) != 0;
        if (!*talk->ending.text || (leaves_host && !talk->options->allow_redirect))
            abort();
        return;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const struct endpoint endpoint = {
        .host = "pool", .port = 3333, .user = "WALLET.rig", .password = "x"};
    static struct conversation talk;
    if (size == 0)
        return 0;
    const unsigned dialect = data[0] % 4; /* Ethereum has two */
    const struct options options = {.scan_time = 10, .timeout = 300, .allow_redirect = data[0] & 4};
    tally_begin();
    memset(&talk, 0, sizeof talk);
    talk.algo = algo_of(dialect < ETHEREUM ? dialect : ETHEREUM);
    struct nadir_algo module = talk.algo->module;
    module.other_difficulty_factors = (const double[]){0.5, 256, 0};
    struct factor_search factor = factor_search_start(&module, data[0] & 8);
    talk.factor = &factor;
    talk.dialect = greetings_for(talk.algo, NULL).dialects[dialect > ETHEREUM];
    talk.options = &options;
    talk.endpoint = &endpoint;
    talk.sink = &tally.sink;

    struct held_shares held = {0};
    conversation_begin(&talk);
    play(&talk, &held, (const char *)data + 1, (const char *)data + size);
    held_abandon(&held, &tally.sink);
    conversation_end(&talk);
    tally_end();
    return 0;
}
