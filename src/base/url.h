/* URLs as operators type them: of pools, nodes and proxies. */
#ifndef NADIR_BASE_URL_H
#define NADIR_BASE_URL_H

#include <stdbool.h>

/* [SCHEME://][USER[:PASSWORD]@]HOST[:PORT][/PATH][?QUERY][#FRAGMENT]. A part that is absent is
 * empty, but for those of the login, which are NULL. */
struct url {
    char *scheme;          /* in lower case */
    char *login;           /* as it was typed; it ends at the last @, as in ccminer */
    char *user, *password; /* percent-decoded */
    char *address;         /* all that follows the login */
    char *host;            /* an IPv6 address is in brackets */
    char *port;
    char *path; /* with the query; at least "/" */
    char *fragment;
};

enum url_fault {
    URL_IS_SOUND,
    URL_LOGIN_IS_UNCLEAR, /* / ? or # comes before the last @, which may then be in a path */
    URL_IS_MALFORMED,
};

/* Even a faulty URL gets its scheme, login and address. Call url_free in either case. */
enum url_fault url_parse(struct url *url, const char *text);
void url_free(struct url *url);

/* Overwrites all that may be secret, even in a malformed URL: a password, a path, or what follows
 * the port. */
void url_blank_secrets(char *url);

/* Overwrites each copy of `secret` in a server's text, unless it is too short to be one. */
void blank_copies(char *text, const char *secret);

#endif
