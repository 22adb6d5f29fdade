%.host.o: %.c
	@$(MKDIR_P) $(@D)
	$(AM_V_CC)$(COMPILE) $(ASSERTIONS) -MMD -MP -c -o $@ $<

# The assembler includes the page, so the compiler does not list it.
src/monitor/page.host.o: src/monitor/page.html

-include $(wildcard $(HOST_OBJECTS:.o=.d))
