/* States what must hold if nadir's own code is right; input from outside is never checked this
 * way. Test builds (./configure --enable-assertions) abort if it does not. Other builds mine on. */
#ifndef NADIR_BASE_INVARIANT_H
#define NADIR_BASE_INVARIANT_H

#ifdef NADIR_ASSERTIONS
#include <assert.h>
#define INVARIANT(condition) assert(condition)
#else
#define INVARIANT(condition) ((void)sizeof(condition))
#endif

#endif
