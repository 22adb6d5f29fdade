/* --scan: one header's nonces, as a source with a single job. */
#include <inttypes.h>
#include <openssl/buffer.h>
#include <stdlib.h>
#include <string.h>

#include "compat/clock.h"
#include "src/base/hex.h"
#include "src/base/log.h"
#include "src/cli/commands/commands.h"
#include "src/job/target.h"
#include "src/supervisor/supervisor.h"

enum { MAX_EXPECTED_HITS = 1 << 24 };
#define PROGRESS_SECONDS 0.25

struct scan {
    struct source source;
    struct sink *sink;
    struct job *job; /* until the supervisor takes it */
    uint64_t count, searched;
    struct finished_batch best;
    struct bytes hits;
    bool shows_progress;
    double next_progress;
};

static void start(struct source *source, uv_loop_t *loop, struct sink *sink) {
    (void)loop;
    struct scan *scan = (struct scan *)source;
    scan->sink = sink;
    sink->job(sink, scan->job, true);
    scan->job = NULL;
}

static void submit(struct source *source, const struct job *job, const struct share *share) {
    (void)job;
    bytes_append(&((struct scan *)source)->hits, &share->nonce, sizeof share->nonce);
}

static void show_progress(struct scan *scan) {
    if (!scan->shows_progress || seconds_now() < scan->next_progress)
        return;
    scan->next_progress = seconds_now() + PROGRESS_SECONDS;
    fprintf(stderr, "\033[K%5.1f%% at %s, %zu hits, lowest hash at nonce %" PRIu64 "\r",
            100.0 * (double)scan->searched / (double)scan->count,
            format_rate(scan->sink->hashrate(scan->sink)).text,
            scan->hits.length / sizeof(uint64_t), scan->best.min_nonce);
}

static void searched(struct source *source, const struct finished_batch *batch) {
    struct scan *scan = (struct scan *)source;
    const int order = target_compare(batch->min_hash, scan->best.min_hash);
    if (!scan->best.has_minimum || order < 0 ||
        (order == 0 && batch->min_nonce < scan->best.min_nonce))
        scan->best = *batch;
    scan->searched += batch->hashes;
    show_progress(scan);
    if (scan->searched == scan->count)
        scan->sink->stop(scan->sink, STATUS_OK);
}

static void do_nothing(struct source *source) { (void)source; }

static bool read_range(struct scan *scan, const struct options *options) {
    struct job *job = scan->job;
    const uint64_t last = job->last_nonce;
    job->first_nonce = options->first_nonce.value;
    if (job->first_nonce > last)
        return refuse("--first-nonce is past the last nonce, %" PRIu64, last);
    const uint64_t after_first = last - job->first_nonce;
    const uint64_t most = after_first < UINT64_MAX ? after_first + 1 : UINT64_MAX;
    scan->count = options->count.given ? options->count.value : most;
    if (scan->count == 0 || scan->count > most)
        return refuse("--count must be 1 to %" PRIu64 " from that first nonce", most);
    job->last_nonce = job->first_nonce + scan->count - 1;
    return true;
}

static bool read_target(struct scan *scan, const struct options *options) {
    struct job *job = scan->job;
    if (options->target) {
        if (!read_hex_argument("--target", options->target, job->target, NADIR_HASH_BYTES))
            return false;
        BUF_reverse(job->target, NULL, NADIR_HASH_BYTES);
    } else if (!job_block_target(job, job->target)) {
        return refuse("the header's bits give no target, so give --target");
    }
    const double expected_hits = target_chance(job->target) * (double)scan->count;
    return expected_hits <= MAX_EXPECTED_HITS ||
           refuse("that would list about %.0f hits, and the limit is %d; lower --count or --target",
                  expected_hits, MAX_EXPECTED_HITS);
}

static int compare_nonces(const void *left, const void *right) {
    const uint64_t a = *(const uint64_t *)left;
    const uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static void print_result(struct scan *scan, bool as_json) {
    uint64_t *hits = (uint64_t *)scan->hits.data;
    const size_t hit_count = scan->hits.length / sizeof *hits;
    if (hit_count > 0)
        qsort(hits, hit_count, sizeof *hits, compare_nonces);
    char hash[HEX_SIZE(NADIR_HASH_BYTES)];
    hex_encode_reversed(scan->best.min_hash, NADIR_HASH_BYTES, hash);
    if (as_json) { /* by hand, because Jansson's integers end at 2^63 */
        printf("{\"min_nonce\": %" PRIu64 ", \"min_hash\": \"%s\", \"hits\": [",
               scan->best.min_nonce, hash);
        for (size_t i = 0; i < hit_count; i++)
            printf("%s%" PRIu64, i > 0 ? ", " : "", hits[i]);
        puts("]}");
        return;
    }
    printf("lowest hash: %s at nonce %" PRIu64 "\nhits: %zu\n", hash, scan->best.min_nonce,
           hit_count);
    for (size_t i = 0; i < hit_count; i++)
        printf("%" PRIu64 "\n", hits[i]);
}

static enum status run(struct scan *scan, const struct options *options, const struct algo *algo) {
    if (!read_header_argument("--scan", options, algo, scan->job->header) ||
        !read_range(scan, options) || !read_target(scan, options))
        return STATUS_BAD_INPUT;
    struct plan plan;
    enum status status = plan_devices(&plan, options, algo);
    if (status == STATUS_OK)
        status = supervise(options, algo, &scan->source, &(struct scoreboard){.plan = &plan});
    if (scan->shows_progress)
        fputs("\033[K", stderr);
    if (status != STATUS_OK)
        return status;

    /* Someone after a genesis nonce stops at the first hit; a script must not take a part for all.
     */
    const bool complete = scan->searched == scan->count;
    if (!complete)
        log_line(LOG_WARNING, "Stopped after %" PRIu64 " of %" PRIu64 " nonces", scan->searched,
                 scan->count);
    if (complete || (!options->json && scan->searched > 0))
        print_result(scan, options->json);
    return STATUS_OK;
}

enum status command_scan(const struct options *options, const struct algo *algo) {
    struct scan scan = {
        .source = {.start = start,
                   .submit = submit,
                   .close = do_nothing,
                   .searched = searched,
                   .exhausted = do_nothing,
                   .needs_every_result = true},
        .job = job_new(algo),
        .shows_progress = uv_guess_handle(fileno(stderr)) == UV_TTY && !options->quiet,
    };
    scan.job->exact_minimum = true;
    scan.job->height = options->height.value;
    const enum status status = run(&scan, options, algo);
    job_free(scan.job);
    bytes_free(&scan.hits);
    return status;
}
