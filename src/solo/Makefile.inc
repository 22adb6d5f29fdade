libhost_a_SOURCES += \
	src/solo/coinbase.c \
	src/solo/delivery.c \
	src/solo/ethereum.c \
	src/solo/found_block.c \
	src/solo/getwork.c \
	src/solo/mining_info.c \
	src/solo/mode.c \
	src/solo/node.c \
	src/solo/outbox.c \
	src/solo/payments.c \
	src/solo/ravencoin.c \
	src/solo/template.c
