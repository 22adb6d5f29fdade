# Builds the fuzz targets in the current folder, for `run`. ROOT is the source tree.
CLANG ?= clang
PACKAGES := jansson libcurl libcrypto libssl libuv libmicrohttpd
FLAGS := -std=c11 -O1 -gline-tables-only -pthread -I$(ROOT) -Wa,-I$(ROOT) -D_GNU_SOURCE -DNADIR_ASSERTIONS -DPACKAGE_VERSION='"0"' -MMD -MP \
	-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all \
	$(shell pkg-config --cflags $(PACKAGES))
# No target needs the other folders.
FOLDERS := compat src/base src/cli/options src/devices src/job src/module src/monitor src/pool src/pool/* \
	src/protocol src/protocol/*
SOURCES := $(patsubst $(ROOT)/%,%,$(wildcard $(FOLDERS:%=$(ROOT)/%/*.c)))
TARGETS := $(basename $(notdir $(wildcard $(ROOT)/tests/fuzz/*.c)))

$(TARGETS): %: tests/fuzz/%.o libhost.a
	$(CLANG) -fsanitize=address,undefined,fuzzer -o $@ $^ $(shell pkg-config --libs $(PACKAGES)) -lm

libhost.a: $(SOURCES:.c=.o)
	rm -f $@
	ar cr $@ $^

vpath %.c $(ROOT)
%.o: %.c
	mkdir -p $(@D)
	$(CLANG) $(FLAGS) -c -o $@ $<

-include $(wildcard */*.d */*/*.d */*/*/*.d)
