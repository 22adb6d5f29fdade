#include "src/protocol/parts/bitcoin_rpc.h"

#include <math.h>
#include <string.h>

#include "src/base/hex.h"
#include "src/base/text.h"

enum { ALGO_BITS_SHIFT = 8, ALGO_BITS_MASK = 15 };

/* What DigiByte and its forks have in those bits of a block's version, or -1. */
static int version_bits_of(const char *name) {
    static const char *const names[] = {"scrypt", "sha256d", "groestl", "skein", "qubit", NULL};
    const int index = text_index_in(name, names);
    return index < 0 ? -1 : 2 * index;
}

/* Their "groestl" is not Groestlcoin's, so a module's own name does not count for one of theirs. */
static bool is_name_of(const struct algo *algo, const char *name) {
    if (algo->module.multi_algo_name)
        return strcasecmp(name, algo->module.multi_algo_name) == 0;
    return algo_answers_to(algo, name) && version_bits_of(name) < 0;
}

void bitcoin_node_free(void *state) { bytes_free(&((struct bitcoin_node *)state)->script); }

static bool fail_other_algo(struct node_session *session, const char *other) {
    return fail(&session->problem,
                "The node's chain has several algorithms, and its work is for %.40s%s, not for %s. "
                "Check -a, or start the node with another -algo",
                other, strcasecmp(other, "groestl") == 0 ? " (which is -a myr-gr)" : "",
                session->algo->module.name);
}

static const char *other_algo_in(const struct node_session *session, const json_t *object) {
    const char *name = text_of(object, "pow_algo");
    return name && !is_name_of(session->algo, name) ? name : NULL;
}

struct rpc_request mining_info_ask(void) {
    return (struct rpc_request){"getmininginfo", json_array()};
}

bool mining_info_read(struct node_session *session, const json_t *info) {
    const double rate = number_in(json_object_get(info, "networkhashps"));
    session->tells_network_rate = isfinite(rate);
    session->network_rate = isfinite(rate) ? rate : 0;
    const char *other = other_algo_in(session, info);
    return !other || fail_other_algo(session, other);
}

/* A name is given only where the block's version will show that the node understood it. */
bool mining_info_read_naming_algo(struct node_session *session, const json_t *info) {
    struct bitcoin_node *node = session->state;
    const char *name = session->algo->module.multi_algo_name;
    const bool is_nodes_own = mining_info_read(session, info);
    node->algo_to_name = !is_nodes_own && name && version_bits_of(name) >= 0 ? name : NULL;
    return is_nodes_own || node->algo_to_name;
}

bool template_is_for_algo(struct node_session *session, const json_t *template) {
    const struct bitcoin_node *node = session->state;
    const json_int_t version = json_integer_value(json_object_get(template, "version"));
    const char *other = other_algo_in(session, template);
    if (!other && node->algo_to_name &&
        (version >> ALGO_BITS_SHIFT & ALGO_BITS_MASK) != version_bits_of(node->algo_to_name))
        other = "another one";
    return !other || fail_other_algo(session, other);
}

struct rpc_request validation_of(const char *address) {
    return (struct rpc_request){"validateaddress", json_pack("[s]", address)};
}

static struct node_step on_address(struct node_session *session, const struct rpc_reply *reply) {
    struct bitcoin_node *node = session->state;
    if (reply->result && !json_is_true(json_object_get(reply->result, "isvalid"))) {
        fail(&session->problem,
             "The node says that --coinbase-addr '%s' is no address of its chain",
             session->address);
        return (struct node_step){.kind = STEP_WRONG_SETUP};
    }
    if (!hex_append(&node->script, text_of(reply->result, "scriptPubKey")))
        node->script.length = 0;
    node->address_checked = true;
    return (struct node_step){.kind = STEP_GET_WORK};
}

struct node_step check_address(struct node_session *session) {
    const struct bitcoin_node *node = session->state;
    if (!session->address || node->address_checked)
        return (struct node_step){.kind = STEP_GET_WORK};
    return (struct node_step){STEP_CALL, .request = validation_of(session->address),
                              .next = on_address};
}

bool is_still_checking(const struct rpc_reply *reply, enum block_copy copy) {
    const char *word = json_string_value(reply->result);
    return copy == PARALLEL_COPY && word && strcmp(word, "duplicate-inconclusive") == 0;
}
