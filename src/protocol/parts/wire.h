/* Bitcoin's serialisation. */
#ifndef NADIR_PROTOCOL_PARTS_WIRE_H
#define NADIR_PROTOCOL_PARTS_WIRE_H

#include "src/base/memory.h"

static inline void put_number(struct bytes *out, uint64_t number, size_t width) {
    bytes_append(out, &number, width);
}

static inline void put_compact_size(struct bytes *out, uint64_t size) {
    const size_t width = size < 0xfd ? 1 : size <= UINT16_MAX ? 2 : 4;
    if (width > 1)
        put_number(out, width == 2 ? 0xfd : 0xfe, 1);
    put_number(out, size, width);
}

static inline void put_sized(struct bytes *out, const struct bytes *content) {
    put_compact_size(out, content->length);
    bytes_append(out, content->data, content->length);
}

#endif
