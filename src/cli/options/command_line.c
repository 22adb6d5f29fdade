/* The words of a command line, in getopt_long's syntax. That function cannot rank abbreviations,
 * and takes a pasted dash for the start of a file name. */
#include <stdlib.h>
#include <string.h>

#include "src/base/url.h"
#include "src/cli/options/pasted.h"
#include "src/cli/options/reading.h"

#define NO_BREAK_ADVICE "a non-breaking space, as pasted text often does; type a plain one"

struct words {
    struct reading *reading;
    char **next, **end;
    const struct flag *last_flag;
    struct problem strays; /* the words that belong to no flag, as a message names them */
    unsigned stray_count;
    bool two_users[MAX_POOLS], two_addresses[MAX_POOLS];
};

static struct pool_options *pool_for(struct reading *reading, const struct flag *flag) {
    struct options *options = reading->options;
    if (flag == flag_named("url"))
        return reading_add_pool(reading);
    return &options->pools[options->pool_count ? options->pool_count - 1 : 0];
}

static bool replaces(const char *value, const char *earlier) {
    return earlier && strcmp(value, earlier) != 0;
}

/* What stands before the first -o may be meant for all of them, unless that one is a node. */
static void note_login(struct words *words, struct pool_options *pool,
                       const struct pool_options *before) {
    const struct options *options = words->reading->options;
    const size_t index = (size_t)(pool - options->pools);
    const struct url_login in_url = url_read_login(pool->url ? pool->url : "");
    if (pool->password != before->password) {
        pool->password_repeated |=
            replaces(pool->password, before->password) || replaces(pool->password, in_url.password);
        pool->password_is_common = !pool->url;
    }
    if (pool->user != before->user) {
        words->two_users[index] |=
            replaces(pool->user, before->user) || replaces(pool->user, in_url.user);
        pool->user_is_common = !pool->url;
    }
    if (pool->coinbase_address != before->coinbase_address)
        words->two_addresses[index] |= replaces(pool->coinbase_address, before->coinbase_address);
    if (pool->url != before->url && is_node_url(pool->url))
        pool->password_is_common = false;
    free(in_url.user);
    free(in_url.password);
}

/* As in -u A -o POOL1 -u B -o POOL2, where both would pay B. */
static bool wallets_follow_their_urls(const struct words *words) {
    const struct options *options = words->reading->options;
    for (unsigned i = 0; i + 1 < options->pool_count; i++) {
        const struct pool_options *next = &options->pools[i + 1];
        const bool loses_user = words->two_users[i] && !next->user && !strchr(next->url, '@');
        if (loses_user || (words->two_addresses[i] && !next->coinbase_address))
            return fail(words->reading->problem,
                        "-o number %u has two of %s, and the next has none. Put each after the -o "
                        "that it is for",
                        i + 1, loses_user ? "-u" : "--coinbase-addr");
    }
    return true;
}

/* As when a script's variable is empty. A password may well begin with one hyphen. */
static bool is_a_flag(struct words *words, const struct flag *owner, const char *word) {
    char *name = reading_keep(words->reading, word);
    if (strncmp(word, "--", 2) == 0)
        return flag_named(text_split(&name, "=") + 2) != NULL;
    return owner->secret == SECRET_NONE && word[0] == '-' && flag_lettered(word[1]) && !word[2];
}

/* `value` is the rest of the flag's own word, or NULL. */
static bool take(struct words *words, const struct flag *flag, char *value) {
    struct reading *reading = words->reading;
    char label[64];
    snprintf(label, sizeof label, "--%s", flag->name);
    if (value && !flag->argument)
        return fail(reading->problem, "%s takes no value", label);
    if (!value && flag->argument) {
        if (words->next == words->end || is_a_flag(words, flag, *words->next))
            return fail(reading->problem, "%s needs a value", label);
        value = *words->next++;
    }
    if (value && hides_a_flag(value))
        return fail(reading->problem, "the value of %s holds " NO_BREAK_ADVICE, label);
    words->last_flag = flag;
    reading->on_command_line[flag - flags] = true;
    struct pool_options *pool = pool_for(reading, flag);
    const struct pool_options before = pool ? *pool : (struct pool_options){0};
    const bool taken = pool && reading_set(reading, flag, label, value, pool);
    if (taken)
        note_login(words, pool, &before);
    if (value)
        blank_secret(flag, value);
    return taken;
}

/* What stands before any '='. */
static char *name_in(struct words *words, const char *text) {
    char *name = reading_keep(words->reading, text);
    return straighten_dashes(trim_spaces(text_split(&name, "=")));
}

static bool take_long(struct words *words, char *text) {
    const char *name = name_in(words, text);
    for (const char *at = name; *at; at++)
        if (space_at(at))
            return fail(words->reading->problem, "--%.*s is followed by %s", (int)(at - name), name,
                        space_at(at) > 1 ? NO_BREAK_ADVICE : "a space inside quotes; remove them");
    const struct flag *flag = flag_abbreviated(name, words->reading->problem);
    char *equals_sign = strchr(text, '=');
    return flag && take(words, flag, equals_sign ? equals_sign + 1 : NULL);
}

static bool is_blank(const char *text) {
    while (space_at(text))
        text += space_at(text);
    return !*text;
}

static bool take_letters(struct words *words, char *letters) {
    for (; !is_blank(letters); letters++) {
        const struct flag *flag = flag_lettered(*letters);
        if (space_at(letters) > 1)
            return fail(words->reading->problem, "-%c is followed by " NO_BREAK_ADVICE,
                        letters[-1]);
        if (!flag)
            return fail(words->reading->problem, "unknown flag '-%c'; see --help", *letters);
        char *rest = letters + 1;
        if (flag->argument && space_at(rest) > 1 && !is_blank(rest))
            rest += space_at(rest);
        if (flag->argument)
            return take(words, flag, is_blank(rest) ? NULL : rest);
        if (!take(words, flag, NULL))
            return false;
    }
    return true;
}

/* A word may be the rest of a password if it follows one, or is part of a URL's login. */
static bool may_be_secret(const struct words *words, const char *word) {
    const struct flag *last = words->last_flag;
    if (last->secret == SECRET_NONE)
        return false;
    bool ends_login = strchr(word, '@') != NULL;
    for (char **later = words->next; later < words->end && !dash_at(*later); later++)
        ends_login |= strchr(*later, '@') != NULL;
    return ends_login || last != flag_named("url");
}

static bool note_stray(struct words *words, const char *word) {
    char *list = words->strays.text;
    char *shown = reading_keep(words->reading, word);
    if (strchr(shown, ':'))
        url_blank_secrets(shown);
    const size_t used = strlen(list);
    const char *comma = words->stray_count++ > 0 ? ", " : "";
    if (words->last_flag && may_be_secret(words, word))
        snprintf(list + used, sizeof words->strays.text - used,
                 "%sone after the value of --%s (not shown)", comma, words->last_flag->name);
    else
        snprintf(list + used, sizeof words->strays.text - used, "%s'%.100s'", comma, shown);
    return true;
}

static bool take_word(struct words *words) {
    char *word = *words->next++;
    while (space_at(word))
        word += space_at(word);
    if (!*word)
        return true;
    char *rest = word + dash_at(word);
    if (rest == word || is_blank(rest))
        return note_stray(words, word);
    if (strcmp(word, "--") == 0) {
        while (words->next < words->end)
            note_stray(words, *words->next++);
        return true;
    }
    if (dash_at(rest))
        return take_long(words, rest + dash_at(rest));
    /* Word processors turn two hyphens into one dash, and also one. */
    const bool was_two = *word != '-' && flag_named(name_in(words, rest));
    return was_two ? take_long(words, rest) : take_letters(words, rest);
}

bool read_command_line(struct reading *reading, int argc, char **argv) {
    struct words words = {.reading = reading, .next = argv + 1, .end = argv + argc};
    bool taken = true;
    while (taken && words.next < words.end)
        taken = take_word(&words);
    if (words.stray_count == 0) /* a stray word comes first, as it may have caused the rest */
        return taken && wallets_follow_their_urls(&words);
    return fail(reading->problem,
                "unexpected argument%s %.400s; a value with spaces needs plain quotes around it",
                words.stray_count > 1 ? "s" : "", words.strays.text);
}
