#include "src/worker/slices.h"

#include "compat/clock.h"

#define LONGEST_SLICE_SECONDS 0.001

static void merge(struct slicer *slicer, struct nadir_outcome *whole,
                  const struct nadir_outcome *slice, uint32_t offset) {
    if (offset == 0 || slice->min_score < whole->min_score) {
        whole->min_score = slice->min_score;
        whole->min_offset = offset + slice->min_offset;
    }
    whole->hit_count += slice->hit_count;
    for (uint32_t i = 0; i < slice->hits_listed && whole->hits_listed < MAX_SLICED_HITS; i++)
        slicer->hits[whole->hits_listed++] = offset + slice->hits[i];
}

/* Sizes are the granule times a power of two. */
static void adjust_size(struct slicer *slicer, uint32_t granule, uint64_t searched,
                        double seconds) {
    if (seconds > LONGEST_SLICE_SECONDS && slicer->size > granule)
        slicer->size /= 2;
    else if (seconds < LONGEST_SLICE_SECONDS / 3 && searched == slicer->size &&
             slicer->size <= NADIR_MAX_BATCH / 2)
        slicer->size *= 2;
}

bool search_in_slices(struct slicer *slicer, struct session *session, const struct nadir_work *work,
                      struct nonce_range *nonces, uint64_t bound, const struct backlog *backlog,
                      uint64_t generation, struct nadir_outcome *outcome) {
    const uint32_t granule = session->shared.granule;
    if (slicer->size == 0)
        slicer->size = granule;
    *outcome = (struct nadir_outcome){.size = sizeof *outcome, .hits = slicer->hits};
    struct nonce_range left = *nonces;
    do {
        const struct nonce_range part = nonces_take(&left, slicer->size);
        const double since = seconds_now();
        struct nadir_outcome slice;
        slicer->crossings++;
        const bool searched =
            session_search(session, work, part.first, (uint32_t)part.count, bound, &slice);
        slicer->crossings++;
        if (!searched)
            return false;
        adjust_size(slicer, granule, part.count, seconds_now() - since);
        merge(slicer, outcome, &slice, (uint32_t)(part.first - nonces->first));
    } while (left.count > 0 && backlog->generation == generation);
    nonces->count -= left.count;
    return true;
}
