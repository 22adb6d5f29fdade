#include "src/protocol/parts/bitcoin_rpc.h"

#include <string.h>

enum { ALGO_BITS_SHIFT = 8, ALGO_BITS_MASK = 15 };

/* What DigiByte and its forks have in those bits of a block's version, or -1. */
static int version_bits_of(const char *name) {
    static const char *const names[] = {"scrypt", "sha256d", "groestl", "skein", "qubit"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcasecmp(name, names[i]) == 0)
            return 2 * (int)i;
    return -1;
}

/* Their "groestl" is not Groestlcoin's, so a module's own name does not count for one of theirs. */
static bool is_name_of(const struct nadir_algo *module, const char *name) {
    if (module->multi_algo_name)
        return strcasecmp(name, module->multi_algo_name) == 0;
    bool found = strcasecmp(name, module->name) == 0;
    for (const char *const *alias = module->aliases; *alias; alias++)
        found |= strcasecmp(name, *alias) == 0;
    return found && version_bits_of(name) < 0;
}

static bool fail_other_algo(const struct solo_setting *setting, const char *nodes,
                            struct problem *problem) {
    return fail(problem,
                "The node's chain has several algorithms, and its work is for %.40s%s, not for %s. "
                "Check -a, or start the node with another -algo",
                nodes, strcasecmp(nodes, "groestl") == 0 ? " (which is -a myr-gr)" : "",
                setting->algo->module.name);
}

struct rpc_request mining_info_request(void) {
    return (struct rpc_request){"getmininginfo", json_array()};
}

static const char *other_algo_in(const struct solo_setting *setting, const json_t *object) {
    const char *name = json_string_value(json_object_get(object, "pow_algo"));
    return name && !is_name_of(&setting->algo->module, name) ? name : NULL;
}

bool mining_info_read_fixed(struct solo_setting *setting, const json_t *info,
                            struct problem *problem) {
    setting->network_rate = json_number_value(json_object_get(info, "networkhashps"));
    const char *other = other_algo_in(setting, info);
    return !other || fail_other_algo(setting, other, problem);
}

/* A name is given only where the version will show that the node understood it. */
bool mining_info_read(struct solo_setting *setting, const json_t *info, struct problem *problem) {
    const char *name = setting->algo->module.multi_algo_name;
    const bool is_nodes_own = mining_info_read_fixed(setting, info, problem);
    setting->algo_to_name = !is_nodes_own && name && version_bits_of(name) >= 0 ? name : NULL;
    return is_nodes_own || setting->algo_to_name;
}

bool template_is_for_algo(const struct solo_setting *setting, const json_t *template,
                          struct problem *problem) {
    const json_int_t version = json_integer_value(json_object_get(template, "version"));
    const char *other = other_algo_in(setting, template);
    if (!other && setting->algo_to_name &&
        (version >> ALGO_BITS_SHIFT & ALGO_BITS_MASK) != version_bits_of(setting->algo_to_name))
        other = "another one";
    return !other || fail_other_algo(setting, other, problem);
}
