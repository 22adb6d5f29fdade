/* The secrets in a URL as an operator types it, which need not be a well-formed one. */
#ifndef NADIR_BASE_URL_H
#define NADIR_BASE_URL_H

#include <stdbool.h>
#include <stddef.h>

/* What follows "://", or all of the text if it has no scheme. */
const char *url_after_scheme(const char *url);

/* The login of [SCHEME://]USER[:PASSWORD]@HOST. As in ccminer it ends at the last @, so it may hold
 * others. The texts are percent-decoded, for free(), and NULL if absent. */
struct url_login {
    char *user, *password;
};
struct url_login url_read_login(const char *url);

/* False if / ? or # comes before the last @, which may then be in a password or in a path. */
bool url_has_plain_login(const char *url);

/* Overwrites all that may be secret: a password, a path, or what follows the port. */
void url_blank_secrets(char *url);

/* Overwrites each copy of `secret` in a server's text, unless it is too short to be one. */
void blank_copies(char *text, const char *secret);

#endif
