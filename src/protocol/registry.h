/* Every family of coins that nadir can mine on pools or nodes. The finders return NULL for none. */
#ifndef NADIR_PROTOCOL_REGISTRY_H
#define NADIR_PROTOCOL_REGISTRY_H

#include "src/protocol/core/dialect.h"
#include "src/protocol/core/family.h"
#include "src/protocol/core/node_protocol.h"

/* Finds the family that the module names, provided that the module's header suits it. */
const struct family *family_of(const struct algo *algo);

/* Finds the dialect that a URL names by that scheme, without its +tcp or +ssl. */
const struct dialect *dialect_of_scheme(const char *scheme);

/* Finds a protocol that can deliver a block which was saved as a call of that method. */
const struct node_protocol *protocol_submitting(const char *method);

#endif
