#include "src/supervisor/scoreboard.h"

#include "compat/clock.h"

double scoreboard_rate(const struct scoreboard *board) {
    double rate = 0;
    for (unsigned i = 0; i < board->plan->count; i++)
        rate += meter_recent_rate(&board->meters[i], seconds_now());
    return rate;
}
