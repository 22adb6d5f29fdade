#include "src/monitor/page.h"

#include <openssl/evp.h>
#include <openssl/sha.h>
#include <stdio.h>
#include <string.h>

#include "compat/embed.h"

EMBED_TEXT_FILE(page_html, "src/monitor/page.html");

struct base64_hash {
    unsigned char text[(SHA256_DIGEST_LENGTH + 2) / 3 * 4 + 1];
};

static struct base64_hash hash_between(const char *opening, const char *closing) {
    const char *start = strstr(page_html, opening) + strlen(opening);
    unsigned char hash[SHA256_DIGEST_LENGTH];
    SHA256((const unsigned char *)start, (size_t)(strstr(start, closing) - start), hash);
    struct base64_hash encoded;
    EVP_EncodeBlock(encoded.text, hash, sizeof hash);
    return encoded;
}

struct page_policy page_policy(void) {
    struct page_policy policy;
    snprintf(policy.text, sizeof policy.text,
             "default-src 'none'; script-src 'sha256-%s'; style-src 'sha256-%s'; "
             "connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; "
             "frame-ancestors 'none'",
             hash_between("<script>", "</script>").text, hash_between("<style>", "</style>").text);
    return policy;
}
