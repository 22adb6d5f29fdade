/* What a pool or a node means by the words with which it rejects a share. */
#ifndef NADIR_PROTOCOL_CORE_REJECTION_H
#define NADIR_PROTOCOL_CORE_REJECTION_H

#include <stdbool.h>

bool means_stale(const char *reason); /* its job had ended */
bool means_too_low(const char *reason);
bool means_unknown_login(const char *reason);

/* Some pools say "low difficulty share of 0.0123". Returns that number, or 0. */
double rating_in(const char *reason);
/* How many times lower the pool rates a share than we do, if that is a power of two, as between
 * two difficulty factors. Otherwise 0: a share of another algorithm is rated at random. */
double factor_ratio(double own_rating, double pools_rating);

#endif
