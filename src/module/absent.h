/* ccminer's algorithms that nadir ships no module for. They are not typos, and are told so. */
#ifndef NADIR_MODULE_ABSENT_H
#define NADIR_MODULE_ABSENT_H

#include <stdbool.h>

/* In any letter case, and with any ":factor". */
bool is_only_in_ccminer(const char *typed);

#endif
