stage_wants = $(call variants_named,STAGE_VARIANTS,algos/stages/$1.c)

# The arguments are a stage and the variants that it wants.
define stage_rules
OBJECTS_$1 = $(patsubst %,algos/stages/$1.%.o,$(if $(NVCC),fatbin) describe $(call native_of,$2))
EMULATED_$1 = $(patsubst %,algos/stages/$1.%.o,$(call emulated_of,$2))
algos/stages/$1.fatbin.o: IMAGE_NAME = stage_image_$1
tests/bin/check-stage-$1: $$(OBJECTS_$1)
tests/bin/check-stage-emulated-$1: $$(EMULATED_$1) $$(filter %.describe.o %.fatbin.o,$$(OBJECTS_$1))
endef
$(foreach stage,$(STAGES),$(eval $(call stage_rules,$(stage),$(call stage_wants,$(stage)))))

STAGE_OBJECTS = $(foreach stage,$(STAGES),$(OBJECTS_$(stage)))

algos/chain/routing.fatbin.o: IMAGE_NAME = routing_image
$(CHAIN_LIBRARY): $(STAGE_OBJECTS) $(CHAIN_PARTS:%=algos/chain/%.plain.o) \
		$(if $(NVCC),algos/chain/routing.fatbin.o) libstage.a libkit.a
	$(AM_V_at)$(link_module) -Wl,-soname,$(@F) -Wl,--version-script,$(srcdir)/algos/chain/exports.map

$(CHAINS:%=modules/%.so): modules/%.so: algos/chains/%.plain.o $(CHAIN_LIBRARY) libkit.a
	$(AM_V_at)$(link_module) -Wl,-rpath,'$$ORIGIN'

# The checker with every stage, or with one while it is being written.
STAGE_CHECKERS = tests/bin/check-stages tests/bin/check-stages-emulated \
	$(STAGES:%=tests/bin/check-stage-%) $(STAGES:%=tests/bin/check-stage-emulated-%)
tests/bin/check-stages: tests/support/library_stages.plain.o $(CHAIN_LIBRARY)
# From tests/bin, or from the bundle's tests.
tests/bin/check-stages: private FIND_LIBRARY = -Wl,-rpath,'$$ORIGIN/../../modules:$$ORIGIN/../modules'
tests/bin/check-stages-emulated: $(foreach stage,$(STAGES),$(EMULATED_$(stage))) \
	$(filter %.describe.o %.fatbin.o,$(STAGE_OBJECTS))
$(STAGE_CHECKERS): tests/check_stages.plain.o src/module/features.plain.o compat/cpu.plain.o \
		libstage.a libkit.a
	@$(MKDIR_P) $(@D)
	$(AM_V_CCLD)$(CC) $(AM_CFLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.o %.so.1,$^) \
		libstage.a libkit.a $(FIND_LIBRARY) $(LIBS)

bench/trace-stage: bench/trace_stage.plain.o tests/support/library_stages.plain.o \
		src/module/features.plain.o compat/cpu.plain.o $(CHAIN_LIBRARY) libstage.a libkit.a
	$(AM_V_CCLD)$(CC) $(AM_CFLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $^ -Wl,-rpath,'$$ORIGIN/../modules' $(LIBS)

-include $(wildcard bench/*.plain.d tests/*.d tests/support/*.d algos/chain/*.d \
	algos/chains/*.d)
