/* The values of flags that are network addresses. */
#ifndef NADIR_CLI_OPTIONS_ADDRESSES_H
#define NADIR_CLI_OPTIONS_ADDRESSES_H

#include "src/cli/options/flag.h"

value_parser parse_api_bind, parse_http_bind, parse_api_rules;

#endif
