// Loads: a thread reads a run of packets, 16 bytes of elements each, up to eight at a time.
#pragma once

#include <cuda/std/type_traits>

#include "../numbers.h"
#include "launch.h"

#define METHOD __device__ __forceinline__

template <bool CHOICE, class A, class B> using Either = cuda::std::conditional_t<CHOICE, A, B>;
template <int VALUE> using Constant = cuda::std::integral_constant<int, VALUE>;

using Arguments = struct arguments;

constexpr unsigned ALL_LANES = 0xffffffff;

// These hide from the compiler that a value is the same in each turn of a loop. It would otherwise
// work out beforehand what every branch of the loop needs, and run out of registers to keep that
// in.
INLINE int opaque(int value) {
    asm volatile("" : "+r"(value));
    return value;
}

INLINE const Arguments &reread(const Arguments &arguments) {
    return *reinterpret_cast<const Arguments *>(reinterpret_cast<const char *>(&arguments) +
                                                unsigned(opaque(0)));
}

// How far `a` is above `b`, or 0.
INLINE int excess(int a, int b) { return max(a, b) - b; }

struct Packet {
    uint32_t word[4];

    METHOD uint64_t pair(int i) const { return uint64_t(word[2 * i + 1]) << 32 | word[2 * i]; }
};

template <int COUNT> struct Packets { Packet of[COUNT]; };
using Quad = Packets<4>;

// A thread's packets. Channels matter only to folds that convert.
struct Run {
    int64_t offset[INPUT_OPERANDS]; // of the first
    int steps;                      // along the first reduced axis, from one to the next
    int packets;                    // whole ones
    int rest;                       // elements of a last, short packet
    int filled;                     // elements in each "whole" packet
    int position, position_step;

    METHOD int64_t step(const Arguments &arguments, int operand) const {
        return arguments.axes->stride[operand] * steps;
    }

    // `input` chooses between an operand of x and the one of y that follows it.
    METHOD int64_t offset_of(const Arguments &arguments, int operand, int input, int packet) const {
        return (input ? offset[operand + 1] : offset[operand]) +
               arguments.axes->stride[operand + input] * (packet * steps);
    }
};

INLINE Run run_at(const place &start, int steps) {
    return {
        {start.offset[IN_X], start.offset[IN_Y], start.offset[X_CHANNEL], start.offset[Y_CHANNEL]},
        steps};
}

INLINE Packet load_packet(const char *from) {
    const uint4 words = __ldg(reinterpret_cast<const uint4 *>(from));
    return {{words.x, words.y, words.z, words.w}};
}

// The packet that starts `shift` bytes, modulo 16, into `low`.
INLINE Packet join_packets(Packet low, Packet high, unsigned shift) {
    uint32_t words[8];
#pragma unroll
    for (int i = 0; i < 8; i++)
        words[i] = i < 4 ? low.word[i] : high.word[i - 4];
#pragma unroll
    for (int i = 0; i < 6; i++)
        words[i] = shift & 8 ? words[i + 2] : words[i];
#pragma unroll
    for (int i = 0; i < 5; i++)
        words[i] = shift & 4 ? words[i + 1] : words[i];
    Packet packet;
#pragma unroll
    for (int i = 0; i < 4; i++)
        packet.word[i] = __funnelshift_r(words[i], words[i + 1], 8 * shift);
    return packet;
}

// Drops a packet's first element, and gives it a new last one.
INLINE Packet push_element(Packet packet, int width, uint64_t bits) {
    if (width == 8)
        return {{packet.word[2], packet.word[3], uint32_t(bits), uint32_t(bits >> 32)}};
#pragma unroll
    for (int i = 0; i < 4; i++)
        packet.word[i] = __funnelshift_rc(
            packet.word[i], i < 3 ? packet.word[(i + 1) % 4] : uint32_t(bits), 8 * width);
    return packet;
}

// Up to four packets: `packets` that have `filled` elements, and then one that has `rest`.
struct Source {
    const char *from;
    int64_t step, stride; // from packet to packet, and from element to element
    int width, slot;      // bytes of an element in memory, and in a packet
    int packets, filled, rest;

    METHOD bool has(int packet, int element) const {
        return element < (packet < packets ? filled : packet == packets ? rest : 0);
    }

    METHOD uint64_t bits(int packet, int element) const {
        return has(packet, element) ? load_bits(width, from + packet * step + element * stride) : 0;
    }
};

// Packed elements, by 16-byte loads wherever they start. These reach up to 15 bytes either side.
// Past packet `last`, that one is loaded again.
INLINE Quad load_shifted(const char *from, int64_t step, int last) {
    auto load_around = [](const char *byte) {
        return load_packet(
            reinterpret_cast<const char *>(uintptr_t(byte) & ~uintptr_t(PACKET_BYTES - 1)));
    };
    Quad quad;
#pragma unroll
    for (int i = 0; i < 4; i++) {
        quad.of[i] = join_packets(load_around(from), load_around(from + PACKET_BYTES - 1),
                                  unsigned(uintptr_t(from)));
        from += i < last ? step : 0;
    }
    return quad;
}

INLINE Quad cleared_after(Quad quad, int packets, int rest_bytes) {
#pragma unroll
    for (int word = 0; word < 4; word++) {
        const uint32_t kept = __funnelshift_lc(~0U, 0, excess(8 * rest_bytes, 32 * word));
#pragma unroll
        for (int i = 0; i < 4; i++)
            quad.of[i].word[word] &= i < packets ? ~0U : i == packets ? kept : 0;
    }
    return quad;
}

// An element of each packet at a time, and then zeros. A broadcast one is loaded once.
INLINE Quad gather(Source source) {
    Quad quad{};
    const bool repeats =
        source.stride == 0 && source.filled * source.width == PACKET_BYTES && !source.rest;
#pragma unroll 1
    for (int element = 0; element * source.slot < (repeats ? 1 : PACKET_BYTES); element++) {
        uint64_t bits[4];
#pragma unroll
        for (int i = 0; i < 4; i++)
            bits[i] = source.bits(i, element);
#pragma unroll
        for (int i = 0; i < 4; i++) {
            const uint32_t low = uint32_t(bits[i]) * (source.width == 1   ? 0x01010101
                                                      : source.width == 2 ? 0x00010001
                                                                          : 1);
            const uint32_t high = source.width == 8 ? uint32_t(bits[i] >> 32) : low;
            quad.of[i] = repeats ? Packet{{low, high, low, high}}
                                 : push_element(quad.of[i], source.slot, bits[i]);
        }
    }
    return quad;
}

INLINE void check_scale(const input &in, int64_t channel, uint64_t fault) {
    if (in.scales && !is_channel_scale(in.scales[channel]))
        *reinterpret_cast<int *>(fault) = NADIR_ERROR_QUANTISATION;
}

// The bits of an element of any type, as a double's.
INLINE uint64_t converted(const Arguments &arguments, int input, uint64_t bits, int64_t channel) {
    const struct input &in = arguments.plan.in[input];
    const double value = real_value(in.type, bits);
    check_scale(in, channel, arguments.launch.fault);
    return f64_bits(arguments.plan.dequantises ? dequantised(&in, value, channel)
                    : in.zero_point            ? value - in.zero_point
                                               : value);
}

INLINE Quad convert_quad(const Arguments &arguments, int input, const Source &source,
                         const Run &run, int first, Quad quad) {
    uint64_t bits[8];
    memcpy(bits, &quad, sizeof quad);
#pragma unroll 1
    for (int i = 0; i < 8; i++) {
        const int64_t channel = run.offset_of(arguments, X_CHANNEL, input, first + i / 2) +
                                i % 2 * arguments.launch.packet_axis.stride[X_CHANNEL + input];
        const uint64_t real =
            source.has(i / 2, i % 2) ? converted(arguments, input, bits[0], channel) : 0;
#pragma unroll
        for (int j = 0; j < 8; j++)
            bits[j] = j < 7 ? bits[(j + 1) % 8] : real;
    }
    memcpy(&quad, bits, sizeof quad);
    return quad;
}

// The terms of a whole array are in one summation tree, across the ends of its axes.
template <bool CONVERTS>
INLINE Quad load_flattened(const Arguments &arguments, const Run &run, int input, int first) {
    const plan &plan = arguments.plan;
    const int packet_log2 = arguments.launch.packet_log2, slot = arguments.launch.width;
    Quad quad{};
#pragma unroll 1
    for (int item = 0; item < 4 << packet_log2; item++) {
        const int packet = first + (item >> packet_log2), element = item & ((1 << packet_log2) - 1);
        uint64_t bits = 0;
        if (packet < run.packets || (packet == run.packets && element < run.rest)) {
            int64_t offset = plan.origin[input], channel = plan.origin[X_CHANNEL + input];
            int64_t index = run.offset[IN_X] + run.position + packet * run.position_step + element;
#pragma unroll 1
            for (int number = 0; number < plan.reduced_rank; number++) {
                const axis along = axis_at(&plan, arguments.axes, number);
                const int64_t steps = take_digit(&index, along.extent);
                offset += steps * (input ? along.stride[IN_Y] : along.stride[IN_X]);
                channel += steps * (input ? along.stride[Y_CHANNEL] : along.stride[X_CHANNEL]);
            }
            bits = load_bits(type_bytes(plan.in->type), plan.in[input].data + offset);
            bits = CONVERTS && arguments.launch.converts
                       ? converted(arguments, input, bits, channel)
                       : bits;
        }
#pragma unroll
        for (int i = 0; i < 4; i++)
            quad.of[i] =
                push_element(quad.of[i], slot, i < 3 ? quad.of[(i + 1) % 4].pair(0) : bits);
    }
    return quad;
}

// The run's four packets from `first` on. Past its end, a tree gets zeros.
template <class Folds, bool ALONG>
INLINE Quad load_quad(const Arguments &arguments, const Run &run, int input, int first) {
    const launch &launch = arguments.launch;
    const char *from = arguments.plan.in[input].data + run.offset_of(arguments, IN_X, input, first);
    const int64_t step = run.step(arguments, input);
    const int packets = run.packets - first, rest = opaque(run.rest);
    if (packets + (rest > 0) <= 0)
        return {};
    const uintptr_t last = uintptr_t(from + min(packets - !rest, 3) * step);
    if (launch.is_packed[input] && run.filled == 1 << launch.packet_log2 &&
        uintptr_t(from) - launch.roomy[input].first < launch.roomy[input].count &&
        last - launch.roomy[input].first < launch.roomy[input].count) {
        const Quad quad = load_shifted(from, step, packets - !rest);
        return Folds::HAS_TREE && packets < 4 ? cleared_after(quad, packets, rest * launch.width)
                                              : quad;
    }
    if (ALONG && Folds::HAS_TREE && launch.rows.flattens)
        return load_flattened<Folds::CONVERTS>(arguments, run, input, first);
    const Source source{from,
                        step,
                        launch.packet_axis.stride[input],
                        launch.stored_width,
                        launch.width,
                        packets,
                        opaque(run.filled),
                        rest};
    const Quad quad = gather(source);
    return Folds::CONVERTS && launch.converts
               ? convert_quad(arguments, input, source, run, first, quad)
               : quad;
}

// Any byte but 0 becomes 1.
INLINE Quad as_truths(Quad quad) {
#pragma unroll
    for (int i = 0; i < 16; i++) {
        uint32_t &word = quad.of[i / 4].word[i % 4];
        word = (((word & 0x7f7f7f7f) + 0x7f7f7f7f) | word) >> 7 & 0x01010101;
    }
    return quad;
}

// Calls use(x, y, first) for each batch of a run: four packets of each input, or eight of one.
template <class Folds, bool ALONG, class Use>
INLINE void for_each_batch(const Arguments &given, const Run &run, Use use) {
    const bool pairs = Folds::TAKES_PAIRS && given.launch.takes_pairs;
    const int batch = pairs ? 4 : 8;
#pragma unroll 1
    for (int first = 0; first < run.packets + (opaque(run.rest) > 0); first += batch) {
        const Arguments &arguments = reread(given);
        const launch &launch = arguments.launch;
        const int64_t x_step = run.step(arguments, IN_X),
                      y_step = pairs ? run.step(arguments, IN_Y) : x_step;
        const char *x_at = arguments.plan.in[IN_X].data + run.offset[IN_X] + first * x_step;
        const char *y_at = pairs ? arguments.plan.in[IN_Y].data + run.offset[IN_Y] + first * y_step
                                 : x_at + 4 * x_step;
        const bool aligned =
            (unsigned(uintptr_t(x_at) | uintptr_t(y_at)) | unsigned(x_step | y_step)) %
                PACKET_BYTES ==
            0;
        const bool direct = aligned && launch.is_packed[IN_X] && launch.is_packed[IN_Y] &&
                            (ALONG || run.filled == 1 << launch.packet_log2);
        Quad x, y;
        const int left = run.packets - first;
        // Were the two kinds of direct load to diverge, one would wait for the other.
        if (__all_sync(__activemask(), direct && left >= batch)) {
#pragma unroll
            for (int i = 0; i < 4; i++)
                x.of[i] = load_packet(x_at + i * x_step);
#pragma unroll
            for (int i = 0; i < 4; i++)
                y.of[i] = load_packet(y_at + i * y_step);
        } else if (direct && (left >= batch || !run.rest)) {
#pragma unroll
            for (int i = 0; i < 4; i++) {
                x.of[i] = i < left ? load_packet(x_at + i * x_step) : Packet{};
                y.of[i] = i + batch - 4 < left ? load_packet(y_at + i * y_step) : Packet{};
            }
        } else {
            x = {};
#pragma unroll 1
            for (int second = 1; second >= 0; second--) {
                y = x;
                x = load_quad<Folds, ALONG>(reread(arguments), run, pairs ? second : IN_X,
                                            pairs ? first : first + 4 * second);
            }
        }
        if (Folds::TAKES_BYTES && launch.has_truths)
            x = as_truths(x), y = as_truths(y);
        use(x, y, first);
    }
}
