#include "src/protocol/core/factor_search.h"

#include <math.h>

#include "src/base/log.h"
#include "src/protocol/core/rejection.h"

enum {
    MAX_PROBES = 6,
    /* This many are needed to leave a factor that has worked, since a rise in difficulty also
     * brings such rejections. */
    TELLING_REJECTIONS = 5,
};

struct factor_search factor_search_start(const struct nadir_algo *module, bool is_on) {
    return (struct factor_search){.module = module,
                                  .is_on = is_on && *module->other_difficulty_factors != 0,
                                  .factor = module->difficulty_factor,
                                  .refused = INFINITY};
}

void factor_search_resume(struct factor_search *search) {
    search->probe_is_out = search->gave_up = false;
}

/* The next known factor above the one in use, or with a `direction` of -1 below it; 0 if none. */
static double next_factor(const struct factor_search *search, int direction) {
    double next = 0;
    const double *others = search->module->other_difficulty_factors;
    for (size_t i = 0; i == 0 || others[i - 1] != 0; i++) {
        const double known = i == 0 ? search->module->difficulty_factor : others[i - 1];
        if (direction * known > direction * search->factor &&
            (next == 0 || direction * known < direction * next))
            next = known;
    }
    return search->is_on && !search->gave_up ? next : 0;
}

double factor_search_probe_reach(const struct factor_search *search) {
    const double higher = next_factor(search, 1);
    const bool wanted = higher > 0 && higher < search->refused && !search->probe_is_out &&
                        !search->just_lowered && search->probes < MAX_PROBES;
    return wanted ? higher / search->factor : 1;
}

/* A probe must be clearly too easy, since pools round, and accept a share that falls just short. */
bool factor_search_wants_probe(const struct factor_search *search, struct share_summary hit) {
    const double reach = factor_search_probe_reach(search);
    const double shortfall = hit.target_difficulty / hit.difficulty;
    return hit.factor == search->factor && shortfall > sqrt(reach) && shortfall <= reach;
}

void factor_search_note_probe(struct factor_search *search) {
    search->probe_is_out = true;
    search->probes++;
    log_line(LOG_NOTICE,
             "Trying one easier share, to learn whether the pool's difficulty factor is %g or more",
             next_factor(search, 1));
}

bool factor_search_is_in_doubt(const struct factor_search *search) {
    return !search->confirmed && next_factor(search, -1) > 0;
}

static void use_factor(struct factor_search *search, double factor, const char *why) {
    log_line(LOG_NOTICE,
             "%s, so the difficulty factor for %s is now %g, not %g (-f 1 keeps it fixed)", why,
             search->module->name, factor, search->factor);
    search->factor = factor;
    search->confirmed = false;
    search->too_low = 0;
}

static void note_probe_verdict(struct factor_search *search, struct share_summary probe,
                               const char *rejection) {
    search->probe_is_out = false;
    search->rejected_probes += rejection != NULL;
    if (probe.factor != search->factor || next_factor(search, 1) == 0)
        return;
    if (!rejection) {
        use_factor(search, next_factor(search, 1), "The pool took the easier share");
    } else if (!means_stale(rejection) && !means_unknown_login(rejection)) {
        search->refused = next_factor(search, 1);
        log_line(LOG_NOTICE, "That reject was the trial: the pool's difficulty factor is not %g",
                 search->refused);
    }
}

static void note_too_low(struct factor_search *search, struct share_summary share,
                         const char *rejection) {
    const double lower = next_factor(search, -1);
    const double rating = rating_in(rejection);
    unsigned needed = TELLING_REJECTIONS;
    if (!search->confirmed && lower > 0 && !means_too_low(rejection))
        needed = 2;
    else if (!search->confirmed && lower > 0 &&
             (rating == 0 || factor_ratio(share.difficulty, rating) > 0))
        needed = 1;
    if (++search->too_low < needed)
        return;
    if (lower > 0) {
        /* The step may be a mistake, which would cost most of the credit. So once a share is
         * accepted, a probe checks it. */
        search->refused = nextafter(search->factor, INFINITY);
        search->just_lowered = true;
        search->steps_down++;
        use_factor(search, lower, "The pool finds the shares too easy");
    } else if (search->factor != search->module->difficulty_factor) {
        search->gave_up = true;
        use_factor(search, search->module->difficulty_factor, "No known factor suits the pool");
    }
}

void factor_search_note_verdict(struct factor_search *search, struct share_summary share,
                                const char *rejection) {
    if (share.is_probe) {
        note_probe_verdict(search, share, rejection);
        return;
    }
    /* A share that is hard enough for the lower factor too says nothing about either. */
    const double if_lower = share.difficulty * next_factor(search, -1) / search->factor;
    if (!search->is_on || search->gave_up || share.factor != search->factor ||
        if_lower >= share.target_difficulty)
        return;
    if (!rejection) {
        search->confirmed = true;
        search->just_lowered = false;
        search->too_low = 0;
    } else if (!means_stale(rejection) && !means_unknown_login(rejection)) {
        note_too_low(search, share, rejection);
    }
}
