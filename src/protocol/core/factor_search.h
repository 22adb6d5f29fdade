/* Finds which of an algorithm's known difficulty factors a pool uses. With too high a factor nearly
 * every share is rejected. With too low a one all are accepted, and credited with a fraction of
 * their work, which only a probe shows: one share that is too easy for the factor in use. */
#ifndef NADIR_PROTOCOL_CORE_FACTOR_SEARCH_H
#define NADIR_PROTOCOL_CORE_FACTOR_SEARCH_H

#include "miner.h"
#include "src/job/share_stats.h"

struct factor_search {
    const struct nadir_algo *module;
    bool is_on;
    double factor;  /* the one in use */
    double refused; /* the lowest factor for which a probe has failed; infinite at first */
    bool confirmed; /* the pool has taken a share that is too easy for any lower one */
    bool probe_is_out, just_lowered, gave_up;
    unsigned too_low; /* rejections in a row that a lower factor would explain */
    unsigned probes, rejected_probes, steps_down;
};

/* Without `is_on` the factor stays the module's. */
struct factor_search factor_search_start(const struct nadir_algo *module, bool is_on);
/* Call it for each new connection, since no probe is under way there. */
void factor_search_resume(struct factor_search *search);

/* Returns how many times easier than a share a probe may be, or 1 if no probe is wanted now. */
double factor_search_probe_reach(const struct factor_search *search);
/* Whether a hit that misses its target would serve as a probe. */
bool factor_search_wants_probe(const struct factor_search *search, struct share_summary hit);
void factor_search_note_probe(struct factor_search *search);
/* Whether a lower factor may yet be the pool's, so that shares should go one at a time. */
bool factor_search_is_in_doubt(const struct factor_search *search);

/* May change the factor, and logs that. */
void factor_search_note_verdict(struct factor_search *search, struct share_summary share,
                                const char *rejection);

#endif
