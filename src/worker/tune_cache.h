/* Remembers which variant won the autotune, in a small file for each algorithm and card under
 * $XDG_CACHE_HOME/nadir. Anything but a whole file of this version, timed on the same card, driver
 * and module, counts as no file. */
#ifndef NADIR_WORKER_TUNE_CACHE_H
#define NADIR_WORKER_TUNE_CACHE_H

#include "src/devices/gpus.h"
#include "src/module/variant.h"

/* Leaves `variant` alone if there is no file. */
void tune_cache_read(const struct algo *algo, const struct gpu_info *gpu,
                     char variant[MAX_VARIANT_BYTES]);
/* The file is replaced at one stroke, so any number of workers may write and read at once. */
bool tune_cache_write(const struct algo *algo, const struct gpu_info *gpu, const char *variant,
                      struct problem *problem);

#endif
