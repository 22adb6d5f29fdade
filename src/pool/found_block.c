#include "src/pool/found_block.h"

#include <inttypes.h>
#include <openssl/sha.h>
#include <stdlib.h>
#include <string.h>

#include "compat/files.h"
#include "src/base/hex.h"
#include "src/base/log.h"
#include "src/base/text_file.h"

/* Another format gets another folder, so that releases can share a home. */
#define FOLDER "blocks-1"
#define SUFFIX ".json"

struct digest_text {
    char text[HEX_SIZE(SHA256_DIGEST_LENGTH)];
};

/* A hash, since the path may hold a key. */
static struct digest_text id_of_node(const struct endpoint *node) {
    char *place = format_text("%s:%d%s", node->host, node->port, node->path);
    uint8_t digest[SHA256_DIGEST_LENGTH];
    struct digest_text id;
    hex_encode(SHA256((uint8_t *)place, strlen(place), digest), sizeof digest, id.text);
    free(place);
    return id;
}

static const char *text_of(const struct found_block *block, const char *key) {
    return json_string_value(json_object_get(block->record, key));
}

/* Takes the record. False if it is not a block's. */
static bool read_record(struct found_block *block, json_t *record) {
    *block = (struct found_block){.record = record, .tip.known = true};
    block->mode = solo_mode_submitting(text_of(block, "method"));
    block->params = json_object_get(record, "params");
    block->node = text_of(block, "node");
    block->height = (uint64_t)json_integer_value(json_object_get(record, "height"));
    if (!hex_decode_reversed(text_of(block, "previous"), block->tip.previous_block,
                             NADIR_HASH_BYTES))
        block->tip.height = block->height;
    return block->mode && json_is_array(block->params) && block->node && text_of(block, "node_id");
}

struct found_block found_block_new(const struct solo_mode *mode, const struct endpoint *node,
                                   const struct algo *algo, const struct job *job,
                                   const struct share *share) {
    const struct chain_tip tip = chain_tip_of(job);
    char previous[HEX_SIZE(NADIR_HASH_BYTES)];
    char hash[HEX_SIZE(NADIR_HASH_BYTES)];
    hex_encode_reversed(tip.previous_block, NADIR_HASH_BYTES, previous);
    hex_encode_reversed(share->digest.hash, NADIR_HASH_BYTES, hash);
    struct found_block block;
    read_record(&block,
                json_pack("{s:o, s:s, s:o, s:I, s:s*, s:s, s:s*, s:i, s:s, s:o}", "node",
                          json_of_text(node->url), "node_id", id_of_node(node).text, "algo",
                          json_of_text(algo->module.name), "height",
                          (json_int_t)(job->height_is_epoch_start ? 0 : job->height), "previous",
                          job->layout ? previous : NULL, "pow_hash", hash, "jsonrpc",
                          mode->rpc_version, "id", 1, "method", mode->submit_method, "params",
                          mode->write_block(algo, job, share)));
    block.tip = tip;
    return block;
}

void found_block_save(struct found_block *block) {
    char *name =
        format_text(FOLDER "/%010" PRIu64 "-%s" SUFFIX, block->height, text_of(block, "pow_hash"));
    char path[PATH_MAX];
    const bool has_folder = user_path(path, FOLDER_STATE, name);
    const int error = has_folder ? save_json(path, block->record) : 0;
    free(name);
    if (has_folder && !error) {
        block->path = format_text("%s", path);
        return;
    }
    log_line(LOG_ERROR,
             "A found block cannot be saved (%s: %s), so here is the call that sends it:",
             has_folder ? path : "XDG_STATE_HOME", has_folder ? strerror(error) : "it is not set");
    log_whole(block->record);
}

void found_block_delete_file(const struct found_block *block) {
    if (block->path)
        remove(block->path);
}

void found_block_free(struct found_block *block) {
    json_decref(block->record);
    free(block->path);
}

/* A draft that was cut off by a kill has another suffix, and its block was never sent or logged.
 * One that is whole is a block like any other. */
static bool load(struct found_block *block, const char *folder, const char *name) {
    char *path = format_text("%s/%s", folder, name);
    const bool loaded = read_record(block, load_json(path));
    block->path = path;
    if (loaded)
        return true;
    const char *suffix = strrchr(name, '.');
    if (suffix && strcmp(suffix, SUFFIX) == 0)
        log_line(LOG_WARNING, "%s is not a saved block, and is left as it is", path);
    found_block_free(block);
    return false;
}

void found_blocks_load(void (*take)(void *owner, struct found_block block), void *owner) {
    char folder[PATH_MAX];
    uv_fs_t listing;
    if (!user_path(folder, FOLDER_STATE, FOLDER))
        return;
    const bool listed = uv_fs_scandir(NULL, &listing, folder, 0, NULL) >= 0;
    for (uv_dirent_t entry; listed && uv_fs_scandir_next(&listing, &entry) == 0;) {
        struct found_block block;
        if (load(&block, folder, entry.name))
            take(owner, block);
    }
    uv_fs_req_cleanup(&listing);
}

bool found_block_is_for(const struct found_block *block, const struct endpoint *node) {
    return strcmp(text_of(block, "node_id"), id_of_node(node).text) == 0;
}
