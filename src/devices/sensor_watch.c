#include "src/devices/sensor_watch.h"

#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include "compat/clock.h"
#include "compat/process.h"
#include "src/base/memory.h"

enum { READING_NANOSECONDS = 1000 * 1000 * 1000 };
#define OUTDATED_SECONDS 5.0

struct card {
    struct sensor_watch *watch;
    struct gpu_info gpu;
    struct sensor_reading reading;
    double asked_at; /* 0 unless a query is under way */
};

struct sensor_watch {
    uv_mutex_t lock; /* over everything that changes; never held during a query */
    uv_cond_t stopped;
    unsigned users; /* the owner and the threads; the last one frees it */
    bool stopping;
    const char *why_none;
    char driver_version[SENSOR_TEXT_BYTES];
    struct card cards[MAX_DEVICES];
};

static void unlock_and_leave(struct sensor_watch *watch) {
    const bool is_last = --watch->users == 0;
    uv_mutex_unlock(&watch->lock);
    if (!is_last)
        return;
    uv_cond_destroy(&watch->stopped);
    uv_mutex_destroy(&watch->lock);
    free(watch);
}

/* Called, and returns, with the lock held. */
static void read_and_rest(struct card *card) {
    struct sensor_watch *watch = card->watch;
    card->asked_at = seconds_now();
    struct sensor_reading reading = card->reading;
    uv_mutex_unlock(&watch->lock);
    sensors_read(card->gpu.pci_address, &reading);
    uv_mutex_lock(&watch->lock);
    card->reading = reading;
    card->asked_at = 0;
    if (!watch->stopping)
        uv_cond_timedwait(&watch->stopped, &watch->lock, READING_NANOSECONDS);
}

static void watch_card(void *argument) {
    struct card *card = argument;
    struct sensor_watch *watch = card->watch;
    char version[SENSOR_TEXT_BYTES] = "";
    const char *why_none = sensors_load();
    if (!why_none)
        sensors_driver_version(version);
    uv_mutex_lock(&watch->lock);
    memcpy(watch->driver_version, version, sizeof version);
    card->asked_at = 0;
    if (why_none)
        watch->why_none = why_none;
    while (!why_none && !watch->stopping)
        read_and_rest(card);
    unlock_and_leave(watch);
}

static void start_thread(struct card *card) {
    card->asked_at = seconds_now(); /* so that it counts as lost if the thread cannot start */
    if (thread_start(watch_card, card) == 0)
        card->watch->users++;
}

struct sensor_watch *sensor_watch_start(const struct device_plan *plan) {
    struct sensor_watch *watch = allocated(calloc(1, sizeof *watch));
    uv_cond_init(&watch->stopped);
    uv_mutex_init(&watch->lock);

    uv_mutex_lock(&watch->lock);
    watch->users = 1;
    for (unsigned i = 0; i < plan->count; i++) {
        watch->cards[i] = (struct card){watch, plan->devices[i].gpu, sensors_unknown(), 0};
        if (plan->devices[i].backend == NADIR_BACKEND_CUDA)
            start_thread(&watch->cards[i]);
        else
            watch->why_none = "only NVIDIA's cards are read";
    }
    uv_mutex_unlock(&watch->lock);
    return watch;
}

void sensor_watch_stop(struct sensor_watch *watch) {
    uv_mutex_lock(&watch->lock);
    watch->stopping = true;
    uv_cond_broadcast(&watch->stopped);
    unlock_and_leave(watch);
}

struct sensor_reading sensor_watch_latest(struct sensor_watch *watch, unsigned index) {
    uv_mutex_lock(&watch->lock);
    const struct card *card = &watch->cards[index];
    struct sensor_reading reading = card->reading;
    if (card->asked_at > 0 && seconds_now() - card->asked_at > OUTDATED_SECONDS) {
        reading = sensors_unknown();
        reading.lost = true;
    }
    uv_mutex_unlock(&watch->lock);
    return reading;
}

const char *sensor_watch_why_none(struct sensor_watch *watch) {
    uv_mutex_lock(&watch->lock);
    const char *why_none = watch->why_none;
    uv_mutex_unlock(&watch->lock);
    return why_none;
}

void sensor_watch_driver(struct sensor_watch *watch, char version[SENSOR_TEXT_BYTES]) {
    uv_mutex_lock(&watch->lock);
    memcpy(version, watch->driver_version, SENSOR_TEXT_BYTES);
    uv_mutex_unlock(&watch->lock);
}
