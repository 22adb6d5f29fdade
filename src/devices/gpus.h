/* The machine's GPUs. */
#ifndef NADIR_DEVICES_GPUS_H
#define NADIR_DEVICES_GPUS_H

#include "compat/files.h"
#include "src/base/problem.h"

enum { MAX_DEVICES = 64 };

struct gpu_info {
    char name[96];
    char pci_address[24]; /* as in "0000:01:00.0" */
    int pci_bus;
    int major, minor, sm_count;
    int clock_khz, memory_clock_khz;
    /* Of the driver's library. Its API tells only a CUDA version, which many releases share. */
    struct file_stamp driver;
};

struct gpu_list {
    int count;
    struct gpu_info gpus[MAX_DEVICES];
    struct problem why_none;
    struct problem old_driver; /* empty unless the driver is too old for this build's kernels */
};

/* Asks the driver from a child process, so that the caller never touches CUDA. */
void gpus_probe(struct gpu_list *list);

/* That child, which is this program with PROBE_ARGUMENT. */
#define PROBE_ARGUMENT "--internal-probe"
_Noreturn void gpus_probe_main(void);

/* Bounds the driver's cache of compiled programs, for the processes that start from here on. */
void gpus_bound_program_cache(void);

/* True if an engine's failure means that no kernel of the build suits the card. `advice` then says
 * so, with the remedy. */
bool gpu_lacks_code(const struct gpu_info *gpu, const char *failure, struct problem *advice);

#endif
