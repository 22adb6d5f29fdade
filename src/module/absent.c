#include "src/module/absent.h"

#include <string.h>

static const char *const absent[] = {
    "cryptolight",
    "cryptonight",
    "cryptonight-light",
    "cryptonight-lite",
    "equi",
    "equihash",
    "graft",
    "heavy",
    "mjollnir",
    "monero",
    "scrypt-jane",
    "stellite",
    "wildkeccak",
};

bool is_only_in_ccminer(const char *typed) {
    const size_t length = strcspn(typed, ":");
    for (size_t i = 0; i < sizeof absent / sizeof absent[0]; i++)
        if (strlen(absent[i]) == length && strncasecmp(typed, absent[i], length) == 0)
            return true;
    return false;
}
