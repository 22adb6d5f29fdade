/* The kernels, and what the host passes to them. */
#ifndef NADIR_REDUCE_GPU_LAUNCH_H
#define NADIR_REDUCE_GPU_LAUNCH_H

#include "../plan.h"

/* Each combiner has a kernel for rows and one for columns, in the image of a .cu file. */
/* clang-format off */
#define EACH_IMAGE(X)                                                                       \
    X(SUM_INT, integer_sums) X(SUM_REAL, real_sums) X(SUM_F32, float_sums) X(SUMS, ratios)  \
    X(PRODUCT, products) X(EXTREME, extremes) X(MATCHES, matches) X(SPAN_INT, integer_spans) \
    X(SPAN_REAL, real_spans) X(MOMENTS, moments) X(LOG_SUM, log_sums)
/* clang-format on */

/* A kernel has a fold for each kind and width of element. Folds of reals that are 8 bytes wide also
 * take any other type, which they convert. */
enum fold_kind { OF_INTEGERS, OF_REALS, BY_TREE };

enum {
    WARP = 32,
    PACKET_BYTES = 16, /* one load */

    ROW_WARPS = 8,
    ROW_THREADS = WARP * ROW_WARPS,
    ROW_BLOCKS = 2,                   /* on a multiprocessor */
    ROW_RUN = 16,                     /* packets that a thread folds before its team's are joined */
    MOST_ROW_PARTS = 2 * ROW_THREADS, /* blocks that share a result */
    SEGMENT_COST = 32,                /* a segment's own work, in elements */

    COLUMN_THREADS = 128,
    COLUMN_RUN = 64,
    COLUMN_GROUP = 16, /* partial results that one block joins */

    PREPARE_THREADS = 256,
    POSITION_BITS = 13, /* a team's or a block's threads hold no more elements of a result */
};

/* Neighbouring threads read neighbouring packets of a leaf. The leaves' totals are joined in pairs,
 * level by level, so warps and blocks can divide them at any power of two. */
struct row_grid {
    int64_t leaves;       /* of a result */
    int64_t row_leaves;   /* of one run along the first axis, which a leaf does not leave... */
    bool flattens;        /* ...unless the summation tree says so */
    uint8_t team_log2;    /* threads to a leaf */
    uint8_t share_log2;   /* leaves to a warp */
    uint8_t results_log2; /* to a warp */
    uint8_t warps_log2;   /* of a block, to a result */
    unsigned parts;       /* blocks to a result */
};

/* Segments are laid end to end by their work, which is cut into a range for each warp. A warp folds
 * the segments that start in its range and are no longer than that; blocks share the others. */
struct segment_grid {
    int64_t count;
    int64_t rows;      /* each is all the segments of up to `columns` neighbouring results */
    int64_t row_tiles; /* rows that lie side by side */
    unsigned columns;
    unsigned warps; /* to a row: 1, or whole blocks */
    uint8_t range_log2;
    uint64_t firsts;  /* device address of each warp's first segment, and one more */
    uint64_t verdict; /* device address of a word that is not 0 if the offsets are bad */
};

/* Neighbouring threads read packets of neighbouring results. A block has `strips` runs of those,
 * and `depth` threads to each packet, which take a round of rows between them. */
struct column_grid {
    int64_t row_strips, strip_count;
    int64_t run_chunks; /* with several reduced axes, a thread takes a chunk of the first */
    int64_t rounds, part_rounds;
    unsigned strips, strip_results, strip_packets;
    unsigned copies; /* narrow rows that are taken as one */
    unsigned depth, run;
    unsigned parts; /* blocks that share the results */
};

/* A scale as two floats, the first of which has bits to spare for a product with a byte. */
struct split_scale {
    float high, low;
};

struct launch {
    uint64_t partials; /* device address of states */
    uint64_t tickets;  /* device address of pairs of words, zero between launches */
    uint64_t fault;    /* device address of a status for nadir_reducer_wait */
    int fold_kind, width, stored_width;
    int widest_team_log2;
    int takes_pairs, converts, has_truths;
    int is_packed[2];             /* a packet's elements are neighbours */
    int packet_log2, thread_log2; /* elements in a packet, and in a thread's share of a leaf */
    struct {
        uintptr_t first, count;
    } roomy[2]; /* the addresses of packets whose neighbours are in the array too */
    struct split_scale scales[2];
    float tolerance_f32, p_high, p_low;
    struct axis packet_axis; /* from element to element of a packet */
    struct segment_grid segments;
    union {
        struct row_grid rows;
        struct column_grid columns;
    };
};

struct arguments {
    struct launch launch;
    struct plan plan;
    struct axis axes[NEAR_AXES];
};

/* For the kernel that runs first where there are segments, or more than NEAR_AXES. */
struct preparation {
    struct arguments arguments;
    struct axis axes[MAX_AXES];
};

#endif
