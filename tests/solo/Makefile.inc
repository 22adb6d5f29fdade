EXTRA_DIST += $(srcdir)/tests/solo/*.py
