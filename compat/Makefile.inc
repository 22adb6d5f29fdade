libhost_a_SOURCES += \
	compat/cpu.c \
	compat/files.c \
	compat/process.c \
	compat/system_log.c
