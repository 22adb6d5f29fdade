EXTRA_DIST += src/cli/manual/nadir.1.in src/cli/manual/nadir.bash.in

# They are written by a program of this build, which a cross build cannot run.
if NATIVE
noinst_PROGRAMS += src/cli/manual/fill
src_cli_manual_fill_SOURCES = src/cli/manual/fill.c
src_cli_manual_fill_LDADD = libhost.a libkit.a $(HOST_LIBS) -lm

completiondir = $(datadir)/bash-completion/completions
nodist_completion_DATA = manual/nadir
nodist_man1_MANS = manual/nadir.1
CLEANFILES += manual/nadir manual/nadir.1

fill_template = $(MKDIR_P) $(@D) && src/cli/manual/fill <$< >$@.tmp && mv $@.tmp $@
manual/nadir.1: src/cli/manual/nadir.1.in src/cli/manual/fill$(EXEEXT)
	$(AM_V_GEN)$(fill_template)
manual/nadir: src/cli/manual/nadir.bash.in src/cli/manual/fill$(EXEEXT)
	$(AM_V_GEN)$(fill_template)
endif
