/* The caches that a module's threads share. At most two exist at a time. */
#ifndef NADIR_TABLE_CACHE_STORE_H
#define NADIR_TABLE_CACHE_STORE_H

#include "algos/table/table.h"

/* Builds the cache if need be; NULL if memory runs out. While two others are held this waits, so a
 * thread must release one cache before it acquires another. */
const struct table_cache *table_cache_acquire(const struct table *table, uint64_t key);
/* Takes NULL too. */
void table_cache_release(const struct table_cache *cache);
/* Starts to build the next cache in the background, if there is room. Cheap to repeat. */
void table_cache_look_ahead(const struct table *table, uint64_t height);

/* Whether `held`, which may be NULL, is the cache for that height. */
bool table_cache_suits(const struct table_cache *held, uint64_t height);
/* Fails for a height above the limit of the session's table. */
bool table_key_of(struct nadir_session *session, uint64_t height, uint64_t *key);
/* Swaps the cache that a session holds, if any, for the key's. While it is held, checking the
 * session's results never waits for a cache. */
bool table_cache_hold(struct nadir_session *session, const struct table_cache **held, uint64_t key);

#endif
