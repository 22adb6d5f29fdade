libhost_a_SOURCES += \
	src/work/builtin.c \
	src/work/dag_job.c \
	src/work/eth_work.c \
	src/work/factor_search.c \
	src/work/job.c \
	src/work/layout.c \
	src/work/ledger.c \
	src/work/rejection.c \
	src/work/source.c \
	src/work/standing.c \
	src/work/target.c \
	src/work/upstream.c
