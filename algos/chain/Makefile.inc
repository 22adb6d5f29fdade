# Each file algos/stages/NAME.c is a stage, and each algos/chains/NAME.c becomes modules/NAME.so.
STAGES = $(call names_in,algos/stages)
CHAINS = $(call names_in,algos/chains)

# One copy of every stage, which the chains find beside themselves.
CHAIN_LIBRARY = modules/libnadir-chain.so.1
CHAIN_PARTS = program reference cpu_engine $(if $(NVCC),cuda_engine)

noinst_LIBRARIES += libstage.a
libstage_a_SOURCES = algos/chain/stage.c algos/chain/stage_lists.c
if CUDA
libstage_a_SOURCES += algos/chain/card.c
endif

CLEANFILES += algos/stages/*.[od] algos/stages/*.fatbin* algos/chains/*.[od] algos/chain/*.[od] \
	algos/chain/*.fatbin* tests/*.[od] tests/support/*.[od] src/module/*.plain.[od] compat/*.plain.[od]
EXTRA_DIST += algos/chain/exports.map
EXTRA_DIST += algos/chain/rules.mk algos/chain/stage_kernel.cuh $(srcdir)/algos/stages/*.c \
	$(srcdir)/algos/chains/*.c $(srcdir)/algos/chain/*.c algos/chain/routing.cu
