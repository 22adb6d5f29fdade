/* Ethash, revision 23, as a kind of table. */
#include "algos/table/dag/dag.h"
#include "algos/table/dag/keccak_original.h"

enum { MIX_WORDS = ETHASH_ENTRY_ITEMS * DAG_ITEM_WORDS };

static bool fill_cache(struct table_cache *cache) {
    dag_fill_cache((struct dag_cache *)cache, ETHASH_ENTRY_ITEMS);
    return true;
}

static void hashimoto(const struct table_cache *base, const struct nadir_work *work, uint64_t nonce,
                      struct nadir_digest *digest, uint32_t *reads) {
    const struct dag_cache *cache = (const struct dag_cache *)base;
    uint32_t seed[DAG_ITEM_WORDS + DAG_HASH_WORDS]; /* with room for the mix hash after it */
    memcpy(seed, work->header, NADIR_HASH_BYTES);
    memcpy(seed + DAG_HASH_WORDS, &nonce, sizeof nonce);
    keccak_512(seed, NADIR_HASH_BYTES + sizeof nonce, seed);

    uint32_t mix[MIX_WORDS];
    for (int i = 0; i < MIX_WORDS; i++)
        mix[i] = seed[i % DAG_ITEM_WORDS];
    for (uint32_t read = 0; read < DAG_READS; read++) {
        const uint32_t entry =
            reduce_modulo(fnv1(read ^ seed[0], mix[read % MIX_WORDS]), cache->entry_count);
        struct dag_item items[ETHASH_ENTRY_ITEMS];
        dag_read_entry(cache, entry, items, &reads);
        for (int i = 0; i < MIX_WORDS; i++)
            mix[i] = fnv1(mix[i], items[i / DAG_ITEM_WORDS].words[i % DAG_ITEM_WORDS]);
    }

    uint32_t *mix_hash = seed + DAG_ITEM_WORDS;
    for (int i = 0; i < MIX_WORDS; i += 4)
        mix_hash[i / 4] = fnv1_of_four(mix[i], mix[i + 1], mix[i + 2], mix[i + 3]);
    uint32_t hash[DAG_HASH_WORDS];
    keccak_256(seed, sizeof seed, hash);
    dag_write_digest(hash, mix_hash, digest);
}

extern const unsigned long long ethash_kernel_image[];

#define LIST_SHAPE(name, at_once) {#name, "nadir_search_" #name, ETHASH_BLOCK_THREADS, 0, 0},

const struct table_kind ethash_kind = {
    DAG_KIND,
    .cache_struct_bytes = sizeof(struct dag_cache),
    .fill_cache = fill_cache,
    .hash = hashimoto,
    .reads_per_hash = DAG_READS * ETHASH_ENTRY_ITEMS,
#ifdef NADIR_HAVE_CUDA
    DAG_KIND_ON_CUDA,
    .shapes = (const struct table_shape[]){ETHASH_SHAPES(LIST_SHAPE){0}},
    .search_image = ethash_kernel_image,
#endif
};
