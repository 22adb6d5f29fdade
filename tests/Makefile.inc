ODDITIES = crashes future hashless instant miscounts older unexported
check_DATA = tests/bin/check-stages tests/modules/ties.so tests/modules/typed_chain.so \
	 $(ODDITIES:%=tests/modules/odd/%.so)
if SIMDE
check_DATA += $(ALGOS:%=tests/modules/emulated/%.so) tests/bin/check-stages-emulated
endif

if MINER
UNITS = $(basename $(notdir $(wildcard $(srcdir)/tests/unit/*.c)))
check_DATA += $(UNITS:%=tests/bin/%)

check-local: $(check_PROGRAMS) $(check_DATA)
	python3 $(srcdir)/tests/run.py $(ONLY)
endif

test-programs: all $(check_PROGRAMS) $(check_DATA)
PHONY_TARGETS += test-programs

CLEANFILES += $(check_DATA)
EXTRA_DIST += tests/rules.mk tests/run.py $(srcdir)/tests/support/*.[ch] tests/unit tests/vectors \
	$(srcdir)/tests/algos/*.c tests/check_stages.c $(srcdir)/tests/e2e/*.py

include tests/cards/Makefile.inc
include tests/counterparts/Makefile.inc
include tests/dag/Makefile.inc
include tests/devkit/Makefile.inc
include tests/dialects/Makefile.inc
include tests/interface/Makefile.inc
include tests/pools/Makefile.inc
include tests/solo/Makefile.inc
