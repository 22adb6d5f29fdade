# Ethash and its relatives. Each name is a table in algos/NAME.c, which becomes modules/NAME.so.
DAG_ALGOS =
DAG_ALGOS += etchash
DAG_ALGOS += ethash
DAG_ALGOS += firopow
DAG_ALGOS += kawpow

noinst_LIBRARIES += libdag.a
libdag_a_SOURCES = \
	algos/dag/cache.c \
	algos/dag/cache_store.c \
	algos/dag/cpu_engine.c \
	algos/dag/engine.c \
	algos/dag/epoch.c \
	algos/dag/ethash_light.c \
	algos/dag/keccak_original.c \
	algos/dag/light.c \
	algos/dag/progpow_light.c \
	algos/dag/program.c

# Objects that algos/dag/rules.mk makes.
DAG_KERNEL_OBJECTS =
if CUDA
libdag_a_SOURCES += \
	algos/dag/cuda_dataset.c \
	algos/dag/cuda_engine.c \
	algos/dag/cuda_programs.c \
	algos/dag/cuda_search.c \
	algos/dag/program_ptx.c \
	algos/dag/shapes.c
DAG_KERNEL_OBJECTS += \
	algos/dag/build_kernel.fatbin.o \
	algos/dag/ethash_kernel.fatbin.o \
	algos/dag/progpow_kernel.ptx.o
endif
libdag_a_LIBADD = $(DAG_KERNEL_OBJECTS)

CLEANFILES += $(DAG_KERNEL_OBJECTS) algos/dag/*.d algos/dag/*.fatbin algos/dag/*.fatbin.inc \
	algos/dag/*.ptx algos/dag/*.ptx.c
EXTRA_DIST += $(srcdir)/algos/dag/*.cu $(srcdir)/algos/dag/*.cuh algos/dag/rules.mk
