#include "src/devices/gpus.h"

#include <stdlib.h>
#include <string.h>

/* The driver's own bound is 1 GiB or more, and ProgPoW compiles hundreds of programs a day that
 * never return. This leaves room for the PTX of a card that is newer than the build. */
#define PROGRAM_CACHE_BYTES "67108864"

void gpus_bound_program_cache(void) { setenv("CUDA_CACHE_MAXSIZE", PROGRAM_CACHE_BYTES, false); }

/* An engine gives only text, in which a driver call's status stands in brackets. */
bool gpu_lacks_code(const struct gpu_info *gpu, const char *failure, struct problem *advice) {
    const bool no_image = strstr(failure, "(209)");      /* CUDA_ERROR_NO_BINARY_FOR_GPU */
    const bool no_compiler = strstr(failure, "(221)") || /* ..._JIT_COMPILER_NOT_FOUND */
                             strstr(failure, "(222)") || /* ..._UNSUPPORTED_PTX_VERSION */
                             strstr(failure, "(223)");   /* ..._JIT_COMPILATION_DISABLED */
    if (!no_image && !no_compiler)
        return false;
    fail(advice,
         "%s; this build has no code that runs on the %s (sm_%d%d): %sbuild with ./configure "
         "--with-cuda-arch=%d%d",
         failure, gpu->name, gpu->major, gpu->minor, no_image ? "" : "update the driver, or ",
         gpu->major, gpu->minor);
    return true;
}

#ifdef NADIR_HAVE_CUDA

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cuda/gpu.h"
#include "src/base/memory.h"

enum { PROBE_SECONDS = 300 }; /* a driver takes some seconds a card to start */

static bool describe(struct nadir_gpu *gpu, int ordinal, struct gpu_info *info) {
    int pci_domain;
    int pci_slot;
    const struct {
        int *value;
        CUdevice_attribute attribute;
    } facts[] = {
        {&info->major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR},
        {&info->minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR},
        {&info->sm_count, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT},
        {&info->clock_khz, CU_DEVICE_ATTRIBUTE_CLOCK_RATE},
        {&info->memory_clock_khz, CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE},
        {&pci_domain, CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID},
        {&info->pci_bus, CU_DEVICE_ATTRIBUTE_PCI_BUS_ID},
        {&pci_slot, CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID},
    };
    CUdevice device;
    bool known = NADIR_GPU_CALL(gpu, cuDeviceGet, &device, ordinal) &&
                 NADIR_GPU_CALL(gpu, cuDeviceGetName, info->name, sizeof info->name, device);
    for (size_t i = 0; known && i < COUNT_OF(facts); i++)
        known =
            NADIR_GPU_CALL(gpu, cuDeviceGetAttribute, facts[i].value, facts[i].attribute, device);
    if (!known)
        return false;
    snprintf(info->pci_address, sizeof info->pci_address, "%04X:%02X:%02X.0", (unsigned)pci_domain,
             (uint8_t)info->pci_bus, (uint8_t)pci_slot);
    return true;
}

/* The driver's API tells only its CUDA version, which many releases share. */
static void identify_driver(struct gpu_list *list) {
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
    struct link_map *map;
    struct stat file;
    if (!library || dlinfo(library, RTLD_DI_LINKMAP, &map) != 0 || stat(map->l_name, &file) != 0)
        return;
    for (int i = 0; i < list->count; i++) {
        list->gpus[i].driver_bytes = file.st_size;
        list->gpus[i].driver_time = file.st_mtime;
    }
}

/* Kernels load on any driver of their toolkit's major version. The call needs no cuInit, and every
 * driver has it. */
static void check_driver_version(struct gpu_list *list) {
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    void *address = library ? dlsym(library, "cuDriverGetVersion") : NULL;
    __typeof__(cuDriverGetVersion) *get_version;
    memcpy(&get_version, &address, sizeof address);
    int version = 0;
    if (address && get_version(&version) == CUDA_SUCCESS && version > 0 &&
        version / 1000 < CUDA_VERSION / 1000)
        fail(&list->old_driver,
             "the NVIDIA driver is too old: it supports CUDA %d.%d, and this nadir was built with "
             "CUDA %d.%d. Update the driver, or build nadir with CUDA %d",
             version / 1000, version % 1000 / 10, CUDA_VERSION / 1000, CUDA_VERSION % 1000 / 10,
             version / 1000);
}

static void ask_driver(struct gpu_list *list) {
    struct nadir_gpu gpu;
    int count = 0;
    check_driver_version(list);
    if (!nadir_gpu_load_driver(&gpu) || !NADIR_GPU_CALL(&gpu, cuDeviceGetCount, &count)) {
        fail(&list->why_none, "%s", *list->old_driver.text ? list->old_driver.text : gpu.error);
        return;
    }
    fail(&list->why_none, "the driver lists no card");
    count = count < MAX_GPU_WORKERS ? count : MAX_GPU_WORKERS;
    /* A card that will not answer keeps its number; its worker will give the reason. */
    for (int i = 0; i < count; i++)
        if (!describe(&gpu, i, &list->gpus[i]))
            list->gpus[i] = (struct gpu_info){.name = "unknown card", .pci_address = "unknown"};
    list->count = count;
    identify_driver(list);
}

void gpus_probe(struct gpu_list *list) {
    struct gpu_list *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    allocated(shared == MAP_FAILED ? NULL : shared);
    fail(&shared->why_none, "the NVIDIA driver crashed or hung");
    const pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        alarm(PROBE_SECONDS);
        ask_driver(shared);
        _exit(0);
    }
    if (child < 0)
        fail(&shared->why_none, "cannot start a process: %s", strerror(errno));
    else
        waitpid(child, NULL, 0);
    *list = *shared;
    munmap(shared, sizeof *shared);
}

#else

void gpus_probe(struct gpu_list *list) {
    memset(list, 0, sizeof *list);
    fail(&list->why_none, "this nadir was built without the CUDA Toolkit");
}

#endif
