libhost_a_SOURCES += \
	src/base/hex.c \
	src/base/log.c \
	src/base/log_queue.c \
	src/base/memory.c \
	src/base/problem.c \
	src/base/url.c
