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
static void pace(struct slicer *slicer, uint32_t granule, uint32_t searched, double seconds) {
    if (seconds > LONGEST_SLICE_SECONDS && slicer->size > granule)
        slicer->size /= 2;
    else if (seconds < LONGEST_SLICE_SECONDS / 3 && searched == slicer->size &&
             slicer->size <= NADIR_MAX_BATCH / 2)
        slicer->size *= 2;
}

bool search_in_slices(struct slicer *slicer, struct session *session, struct nadir_batch *batch,
                      const struct backlog *backlog, uint64_t generation,
                      struct nadir_outcome *outcome) {
    const uint32_t granule = session->shared.granule;
    if (slicer->size == 0)
        slicer->size = granule;
    *outcome = (struct nadir_outcome){.size = sizeof *outcome, .hits = slicer->hits};
    uint32_t done = 0;
    do {
        const uint32_t left = batch->count - done;
        const uint32_t count = left < slicer->size ? left : slicer->size;
        const double since = seconds_now();
        struct nadir_outcome slice;
        slicer->crossings++;
        const bool searched = session_search(session, batch->work, batch->first_nonce + done, count,
                                             batch->bound, &slice);
        slicer->crossings++;
        if (!searched)
            return false;
        pace(slicer, granule, count, seconds_now() - since);
        merge(slicer, outcome, &slice, done);
        done += count;
    } while (done < batch->count && backlog->generation == generation);
    batch->count = done;
    return true;
}
