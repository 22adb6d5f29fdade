libhost_a_SOURCES += \
	src/pools/detect.c \
	src/pools/diagnosis.c \
	src/pools/failover.c \
	src/pools/flag_check.c \
	src/pools/member.c \
	src/pools/passwords.c \
	src/pools/roster.c
