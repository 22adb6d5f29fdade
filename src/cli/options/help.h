#ifndef NADIR_CLI_OPTIONS_HELP_H
#define NADIR_CLI_OPTIONS_HELP_H

#include <stdio.h>

/* Prints examples and the common flags. */
void help_print(FILE *stream);

#endif
