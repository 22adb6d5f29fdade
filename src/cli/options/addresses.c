#include "src/cli/options/addresses.h"

#include <stdlib.h>
#include <string.h>

static bool is_number(const char *text) { return *text && !text[strspn(text, "0123456789")]; }

static bool read_number(const char *text, int most, int *number) {
    const long value = strtol(text, NULL, 10);
    *number = (int)value;
    return is_number(text) && value <= most;
}

/* Takes IP:PORT, IP, PORT or :PORT. What is left out keeps its value. */
static bool read_address(char *text, struct listen_address *address) {
    if (is_number(text))
        return read_number(text, UINT16_MAX, &address->port);
    const bool is_ipv6 = *text == '[';
    text += is_ipv6;
    const char *host = text_split(&text, is_ipv6 ? "]" : ":");
    if (is_ipv6 && (!text || *text++ != ':'))
        return false;
    if (text && !read_number(text, UINT16_MAX, &address->port))
        return false;
    if (!*host || strcasecmp(host, "localhost") == 0)
        return true;
    struct in6_addr parsed;
    snprintf(address->host, sizeof address->host, "%s", host);
    return uv_inet_pton(is_ipv6 ? AF_INET6 : AF_INET, host, &parsed) == 0;
}

bool parse_api_bind(const struct flag *flag, char *text, void *field, struct problem *wanted) {
    (void)flag;
    struct listen_address *address = field;
    *address = (struct listen_address){"127.0.0.1", DEFAULT_API_PORT};
    return (*text != '[' && read_address(text, address)) ||
           fail(wanted, "IP:PORT, IP or PORT with an IPv4 address, or 0 for no API");
}

bool parse_http_bind(const struct flag *flag, char *text, void *field, struct problem *wanted) {
    (void)flag;
    struct listen_address *address = field;
    *address = (struct listen_address){"127.0.0.1", -1};
    return (read_address(text, address) && address->port >= 0) ||
           fail(wanted, "PORT, IP:PORT or [IPV6]:PORT");
}

/* Takes [GROUP:]IP[/BITS]. As in ccminer, missing parts of the address are zeros: 192.168/16. */
static bool read_rule(char *text, struct api_rule *rule) {
    *rule = (struct api_rule){0};
    if (*text && text[1] == ':') {
        rule->grants_control = *text == 'W' || *text == 'w';
        text += 2;
    }
    char *octets = text_split(&text, "/");
    int bits = 32;
    if (text && !read_number(text, 32, &bits))
        return false;
    for (int shift = 24, octet; octets; shift -= 8) {
        if (shift < 0 || !read_number(text_split(&octets, "."), UINT8_MAX, &octet))
            return false;
        rule->network |= (uint32_t)octet << shift;
    }
    rule->mask = bits ? UINT32_MAX << (32 - bits) : 0;
    rule->network &= rule->mask;
    return true;
}

bool parse_api_rules(const struct flag *flag, char *text, void *field, struct problem *wanted) {
    (void)flag;
    struct api_rules *list = field;
    *list = (struct api_rules){.opens_bind = strcmp(text, "0/0") == 0};
    for (char *item; (item = text_split(&text, ", "));)
        if (*item &&
            (list->count == MAX_API_RULES || !read_rule(item, &list->rules[list->count++])))
            return fail(wanted, "up to %d of [W:]IP[/BITS] with IPv4 addresses, and commas between",
                        MAX_API_RULES);
    return true;
}
