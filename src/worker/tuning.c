#include "src/worker/tuning.h"

#include <stdio.h>
#include <string.h>

#include "src/base/text.h"
#include "src/worker/tune_cache.h"

/* After this many starts that came to nothing, the remembered variant may be the cause. One such
 * start may be bad luck. */
enum { STARTS_THAT_TRUST_THE_CACHE = 2 };

static const struct nadir_engine *settled_engine(const struct algo *algo,
                                                 const struct worker_setup *setup,
                                                 char variant[MAX_VARIANT_BYTES]) {
    snprintf(variant, MAX_VARIANT_BYTES, "%s", setup->variant);
    if (!*variant && setup->false_starts < STARTS_THAT_TRUST_THE_CACHE)
        tune_cache_read(algo, &setup->gpu, variant);
    return *variant ? engine_of_variant(algo, NADIR_BACKEND_CUDA, variant) : NULL;
}

static void remember(struct session *session, const struct worker_setup *setup,
                     const struct autotune *autotune, const char *variant) {
    struct problem why;
    if (!tune_cache_write(session->algo, &setup->gpu, variant, &why))
        autotune->announce(
            &session->shared,
            short_text("the kernels will be timed at every start (%s)", why.text).text);
}

static bool has_several_engines(const struct algo *algo) {
    size_t count = 0;
    for (size_t i = 0; i < algo->engine_count; i++)
        count += engine_fits(&algo->engines[i], NADIR_BACKEND_CUDA, NULL);
    return count > 1;
}

bool open_tuned_card(struct session *session, const struct algo *algo,
                     const struct worker_setup *setup, const struct autotune *autotune,
                     char variant[MAX_VARIANT_BYTES]) {
    const struct nadir_engine *engine = settled_engine(algo, setup, variant);
    const bool is_settled = engine != NULL;
    if (!is_settled)
        engine =
            autotune_engines(autotune, algo, NADIR_BACKEND_CUDA, setup->device, &session->problem);
    if (!engine || !session_open_unchecked(session, algo, engine, setup->device))
        return false;
    if (!is_settled || strcasecmp(variant, engine->name) == 0)
        snprintf(variant, MAX_VARIANT_BYTES, "%s", engine->name);

    /* Batches that do not fill the card would gain nothing, and a short scan needs no whole DAG. */
    struct nadir_candidate first;
    const bool has_candidates = engine_candidate(engine, 0, &first);
    const bool tunes =
        !is_settled && has_candidates && setup->largest_batch >= session->shared.granule;
    if ((tunes && !autotune_candidates(autotune, session, variant)) ||
        !session_use_variant(session, variant) || !session_check(session)) {
        session_close(session);
        return false;
    }
    if (has_candidates ? tunes : !is_settled && has_several_engines(algo))
        remember(session, setup, autotune, variant);
    return true;
}
