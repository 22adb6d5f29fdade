# Builds libnadir-reduce from this folder alone: `make -j`. The libraries land in $(OUT).
#
#   NVCC=            builds for the CPU only, as happens when there is no toolkit
#   CUDA_ARCH="86 90"  the cards to build for; the first also as PTX, which serves any later card
#   make install PREFIX=DIR, or LIBDIR= and INCLUDEDIR=

HERE := $(patsubst %/,%,$(dir $(lastword $(MAKEFILE_LIST))))
OUT ?= out
PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
VERSION ?= 0.1.0
CFLAGS ?= -O2
NVCC ?= $(firstword $(shell command -v nvcc) $(wildcard /usr/local/cuda/bin/nvcc))
CUDA_ARCH ?= 90
GENCODE ?= -gencode arch=compute_$(firstword $(CUDA_ARCH)),code=compute_$(firstword $(CUDA_ARCH)) \
	$(foreach arch,$(CUDA_ARCH),-gencode arch=compute_$(arch),code=sm_$(arch)) \
	-Wno-deprecated-gpu-targets
SONAME = libnadir-reduce.so.1

MACHINE := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine)))
ISAS = baseline $(if $(filter x86_64,$(MACHINE)),avx2 avx512)
FLAGS_avx2 = -mavx2
FLAGS_avx512 = -mavx512f -mavx512vl -mavx512bw -mavx512dq
# Without this, gcc moves each load to where it is used, and memory is no longer read in order.
IN_ORDER := $(if $(findstring clang,$(shell $(CC) --version)),,-fno-tree-ter)
# A sanitizer's checks stop loops being vectorised, so there -O3 would only slow the build.
VECTORISE = $(if $(findstring -fsanitize,$(CFLAGS)),,-O3)

SOURCES = $(addprefix reduce/,api.c arithmetic.c cpu_backend.c cpu_converting.c cpu_pool.c \
	gpu_backend.c layout.c operations.c outline.c)

ifneq ($(NVCC),)
CUDA_BIN := $(shell $(HERE)/toolkit-bin $(NVCC))
BIN2C ?= $(firstword $(wildcard $(CUDA_BIN)/bin2c) bin2c)
CUDA_CPPFLAGS ?= -idirafter $(CUDA_BIN)/../include \
	-idirafter $(CUDA_BIN)/../targets/$(MACHINE)-linux/include
CUDA_FLAGS = -DNADIR_HAVE_CUDA $(CUDA_CPPFLAGS)
SOURCES += gpu.c search_queue.c
IMAGES = wide converting
endif

# The slowest first, for a parallel build.
OBJECTS = $(IMAGES:%=$(OUT)/%_image.o) $(ISAS:%=$(OUT)/cpu_wide_%.o) $(SOURCES:%.c=$(OUT)/%.o)

# Results must not depend on the compiler's choice of fused or reordered arithmetic, so those flags
# come after the user's.
COMPILE = $(CC) -std=c11 -D_GNU_SOURCE -Wall -Wextra $(WERROR) -fPIC -fvisibility=hidden -pthread \
	$(CUDA_FLAGS) $(CPPFLAGS) $(CFLAGS) -fno-fast-math -ffp-contract=off -fno-math-errno \
	-fno-strict-aliasing

.PHONY: all install uninstall clean
.DELETE_ON_ERROR:
all: $(OUT)/libnadir-reduce.a $(OUT)/libnadir-reduce.so

$(OUT)/libnadir-reduce.a: $(OBJECTS)
	rm -f $@ && $(AR) crs $@ $^

$(OUT)/libnadir-reduce.so: $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(SONAME) -o $(OUT)/$(SONAME) $^ -pthread -ldl -lm
	ln -sf $(SONAME) $@

$(SOURCES:%.c=$(OUT)/%.o): $(OUT)/%.o: $(HERE)/%.c
	@mkdir -p $(@D)
	$(COMPILE) -c -o $@ $<

$(ISAS:%=$(OUT)/cpu_wide_%.o): $(OUT)/cpu_wide_%.o: $(HERE)/reduce/cpu_wide.c
	@mkdir -p $(@D)
	$(COMPILE) $(VECTORISE) -g1 $(IN_ORDER) $(FLAGS_$*) -DWIDE_TABLE=nadir_impl_wide_$* -c -o $@ $<

$(IMAGES:%=$(OUT)/%.fatbin): $(OUT)/%.fatbin: $(HERE)/reduce/gpu_kernels.cu
	@mkdir -p $(@D)
	$(NVCC) -std=c++17 $(GENCODE) $(NVCCFLAGS) -fmad=false $(if $(filter wide,$*),-DWIDE_KERNELS) \
		-fatbin -o $@ $<

$(IMAGES:%=$(OUT)/%_image.o): $(OUT)/%_image.o: $(OUT)/%.fatbin
	$(BIN2C) --const --type longlong --name nadir_impl_$*_image $< >$<.c
	$(COMPILE) -c -o $@ $<.c

# Not the compiler's lists, whose paths would hold only in the folder that make last ran in.
$(OBJECTS) $(IMAGES:%=$(OUT)/%.fatbin): $(wildcard $(HERE)/*.h $(HERE)/reduce/*.h)
$(IMAGES:%=$(OUT)/%.fatbin): $(wildcard $(HERE)/reduce/*.cuh)

HEADERS = $(notdir $(wildcard $(HERE)/*.h $(HERE)/*.cuh))
DESCRIPTIONS = pkgconfig/nadir-reduce.pc cmake/nadir-reduce/nadir-reduce-config.cmake \
	cmake/nadir-reduce/nadir-reduce-config-version.cmake

install: all
	install -d "$(DESTDIR)$(INCLUDEDIR)/nadir" "$(DESTDIR)$(LIBDIR)/pkgconfig" \
		"$(DESTDIR)$(LIBDIR)/cmake/nadir-reduce"
	install -m 644 $(OUT)/libnadir-reduce.a $(OUT)/$(SONAME) "$(DESTDIR)$(LIBDIR)"
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/libnadir-reduce.so"
	install -m 644 $(HEADERS:%=$(HERE)/%) "$(DESTDIR)$(INCLUDEDIR)/nadir"
	for file in $(DESCRIPTIONS); do \
		sed 's|@libdir@|$(LIBDIR)|; s|@includedir@|$(INCLUDEDIR)|; s|@VERSION@|$(VERSION)|' \
			$(HERE)/install/$${file##*/}.in >"$(DESTDIR)$(LIBDIR)/$$file" && \
		chmod 644 "$(DESTDIR)$(LIBDIR)/$$file" || exit; \
	done

uninstall:
	rm -f $(HEADERS:%="$(DESTDIR)$(INCLUDEDIR)/nadir/%") $(patsubst %,"$(DESTDIR)$(LIBDIR)/%",\
		$(DESCRIPTIONS) $(SONAME) libnadir-reduce.so libnadir-reduce.a)

clean:
	rm -f $(OUT)/*.o $(OUT)/*.fatbin* $(OUT)/libnadir-reduce.* $(OUT)/reduce/*.o
