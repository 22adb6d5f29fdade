/* Shared libraries: the modules, and those of the NVIDIA driver. None is ever unloaded. */
#ifndef NADIR_COMPAT_LIBRARY_H
#define NADIR_COMPAT_LIBRARY_H

#include <stdbool.h>

#define LIBRARY_SUFFIX ".so"
#define CHAIN_LIBRARY "libnadir-chain.so.1"
#define CUDA_DRIVER_LIBRARY "libcuda.so.1"
#define NVML_LIBRARY "libnvidia-ml.so.1"

/* Returns NULL and sets `why` if the library, or any symbol that it needs, cannot be loaded. */
void *library_open(const char *path, const char **why);

/* Stores the symbol's address in `pointer`, which may point to a function pointer. If there is no
 * such symbol, it stores NULL and returns false. */
bool library_find(void *library, const char *name, void *pointer);

/* Returns the file that the library was loaded from, or NULL. */
const char *library_path(void *library);

#endif
