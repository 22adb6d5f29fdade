# Every C file in these folders is part of the host, so a new one needs no line here.
HOST_FOLDERS = compat src/base src/cli/commands src/cli/options src/devices src/job src/module \
	src/monitor src/pool src/pool/transport src/protocol src/protocol/core src/protocol/parts \
	src/supervisor src/worker
HOST_OBJECTS = $(patsubst $(srcdir)/%.c,%.host.o,$(wildcard $(HOST_FOLDERS:%=$(srcdir)/%/*.c)))

noinst_LIBRARIES += libhost.a
libhost_a_SOURCES =
libhost_a_LIBADD = $(HOST_OBJECTS)
libhost_a_DEPENDENCIES = $(HOST_OBJECTS)
include src/cli/manual/Makefile.inc
include src/selftest/Makefile.inc

# Objects that algos/variants.mk makes.
SELFTEST_OBJECTS = $(patsubst %,src/selftest/core_lanes.%.o,$(CPU_VARIANTS) $(AES_VARIANTS))
if CUDA
SELFTEST_OBJECTS += src/selftest/core_kernels.fatbin.o
endif

AM_CPPFLAGS += $(HOST_CFLAGS)
HOST_LDADD = libhost.a libkit.a $(REDUCE_LIBRARY) $(HOST_LIBS) -lm

bin_PROGRAMS = nadir
nadir_SOURCES = src/main.c
nadir_LDADD = $(SELFTEST_OBJECTS) $(HOST_LDADD)
nadir_DEPENDENCIES = $(SELFTEST_OBJECTS) libhost.a libkit.a $(REDUCE_LIBRARY)

CLEANFILES += $(HOST_FOLDERS:%=%/*.host.[od]) \
	src/selftest/*.o src/selftest/*.d src/selftest/*.fatbin src/selftest/*.fatbin.inc
EXTRA_DIST += $(wildcard $(HOST_FOLDERS:%=$(srcdir)/%/*.[ch])) $(srcdir)/src/selftest/*.h \
	src/monitor/page.html src/rules.mk src/selftest/core_kernels.cu src/selftest/core_lanes.c
