#include "src/protocol/core/node_protocol.h"

#include <string.h>

#include "src/protocol/parts/dag_job.h"

const struct solo_mode *solo_mode_for(const struct algo *algo, const struct options *options,
                                      bool has_address) {
    const struct header_layout *layout = layout_of(algo);
    if (layout && layout->from_nodes)
        return has_address && !options->no_gbt ? &template_mode : &getwork_mode;
    if (has_dag_header(algo, "kawpow"))
        return &ravencoin_mode;
    if (has_dag_header(algo, "firo"))
        return &firo_mode;
    if (has_dag_header(algo, "ethereum"))
        return &ethereum_mode;
    return NULL;
}

const struct solo_mode *solo_mode_submitting(const char *method) {
    static const struct solo_mode *const modes[] = {&template_mode, &getwork_mode, &ethereum_mode,
                                                    &ravencoin_mode};
    for (size_t i = 0; method && i < COUNT_OF(modes); i++)
        if (strcmp(modes[i]->submit_method, method) == 0)
            return modes[i];
    return NULL;
}

bool error_is_verdict(const struct rpc_reply *reply) {
    return reply->answered &&
           (reply->code == RPC_DECODING_FAILED || reply->code == RPC_INVALID_PARAMETER ||
            reply->code == RPC_INVALID_PARAMS);
}
