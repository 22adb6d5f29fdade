/* Holding the plain code, and an engine, to a row or to a sweep. */
#ifndef NADIR_CHECK_ANSWERS_H
#define NADIR_CHECK_ANSWERS_H

#include "devkit/check/rows.h"
#include "src/module/sweep.h"

bool reference_holds(struct subject *subject, const struct row *row);
/* For a header or a scan. */
bool engine_holds(struct subject *subject, const struct row *row);

/* Scores as many nonces as the reference can in a moment. One that an engine skips, repeats or
 * scores wrongly changes the number of hits under some bound. */
bool score_long_sweep(struct sweep *sweep, struct subject *subject);
bool sweep_holds(const struct sweep *sweep, struct subject *subject);

#endif
