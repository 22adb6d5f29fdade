/* Whether two strided arrays share a byte. Arrays whose bounds overlap may not, as with two columns
 * of one table, so the test is exact. Counted from one's first byte and the other's last, a shared
 * byte is a way to make the distance between those from whole steps of their strides. */
#include <stdlib.h>

#include "planner.h"

/* Layouts that slicing makes take a few tries. Past this many, the arrays are taken to overlap. */
enum { MOST_TRIES = 1 << 16 };

struct step {
    uint64_t size, most; /* it may be taken 0 to `most` times */
    uint64_t reach;      /* of this step and all smaller ones */
    uint64_t divisor;    /* their greatest common one */
};

struct puzzle {
    struct step steps[2 * (NADIR_MAX_RANK + 1)]; /* largest first */
    int count;
    uint64_t slack; /* bytes within the two elements, which may make up the rest */
    int tries;
};

static void add_step(struct puzzle *puzzle, uint64_t size, uint64_t most) {
    int at = 0;
    while (at < puzzle->count && puzzle->steps[at].size > size)
        at++;
    struct step *step = &puzzle->steps[at];
    if (at == puzzle->count || step->size != size) {
        memmove(step + 1, step, (size_t)(puzzle->count++ - at) * sizeof *step);
        *step = (struct step){.size = size};
    }
    step->most += most;
}

static void add_array(struct puzzle *puzzle, const struct task *task, const struct strides *strides,
                      int array) {
    uint64_t unexplained = task->bounds[array].end - task->bounds[array].first - 1;
    const bool strided = array <= IN_Y || (array >= OUT_VALUE && array < OPERAND_COUNT);
    for (int number = 0; strided && number <= strides->rank; number++) {
        const struct axis *axis = &strides->axes[number];
        const uint64_t size = (uint64_t)llabs(axis->stride[array]);
        if (size)
            add_step(puzzle, size, (uint64_t)axis->extent - 1);
        unexplained -= size * ((uint64_t)axis->extent - 1);
    }
    puzzle->slack += unexplained;
}

static uint64_t common_divisor(uint64_t a, uint64_t b) { return b ? common_divisor(b, a % b) : a; }

static bool can_make(struct puzzle *puzzle, int first, uint64_t distance) {
    if (distance <= puzzle->slack || first == puzzle->count)
        return distance <= puzzle->slack;
    const struct step *step = &puzzle->steps[first];
    if (distance % step->divisor > puzzle->slack)
        return false;
    const uint64_t rest = puzzle->slack + (first + 1 < puzzle->count ? step[1].reach : 0);
    const uint64_t fewest = distance > rest ? (distance - rest - 1) / step->size + 1 : 0;
    for (uint64_t times = fewest; times <= step->most && times <= distance / step->size; times++)
        if (++puzzle->tries > MOST_TRIES ||
            can_make(puzzle, first + 1, distance - times * step->size))
            return true;
    return false;
}

static bool share_a_byte(const struct task *task, const struct strides *strides, int a, int b) {
    struct puzzle puzzle = {0};
    add_array(&puzzle, task, strides, a);
    add_array(&puzzle, task, strides, b);
    uint64_t reach = 0;
    uint64_t divisor = 0;
    for (struct step *step = puzzle.steps + puzzle.count; step-- > puzzle.steps;) {
        step->reach = reach += step->size * step->most;
        step->divisor = divisor = common_divisor(step->size, divisor);
    }
    return can_make(&puzzle, 0, task->bounds[b].end - 1 - task->bounds[a].first);
}

bool nadir_impl_outputs_overlap(const struct task *task, const struct strides *strides) {
    const struct bounds *bounds = task->bounds;
    for (int out = OUT_VALUE; out < OPERAND_COUNT; out++) {
        if (!bounds[out].end)
            continue;
        LANES_UNROLL
        for (int other = 0; other < ARRAY_COUNT; other++)
            if (bounds[out].first < bounds[other].end && bounds[other].first < bounds[out].end &&
                other != out && share_a_byte(task, strides, out, other))
                return true;
    }
    return false;
}
