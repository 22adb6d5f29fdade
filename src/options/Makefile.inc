libhost_a_SOURCES += \
	src/options/addresses.c \
	src/options/command_line.c \
	src/options/config.c \
	src/options/defaults.c \
	src/options/flags.c \
	src/options/json_text.c \
	src/options/options.c \
	src/options/pasted.c \
	src/options/process.c \
	src/options/reading.c \
	src/options/spelling.c \
	src/options/values.c
