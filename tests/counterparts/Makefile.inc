EXTRA_DIST += $(srcdir)/tests/counterparts/*.py $(srcdir)/tests/counterparts/*.js \
	tests/counterparts/install
