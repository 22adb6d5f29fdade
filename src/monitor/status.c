#include "src/monitor/status.h"

#include <math.h>

#include "src/base/log.h"

static json_t *known_text(const char *bytes) { return *bytes ? json_of_text(bytes) : json_null(); }

static json_t *real(double value) { return isfinite(value) ? json_real(value) : json_null(); }

static json_t *known_real(double value) { return value > 0 ? real(value) : json_null(); }

static json_t *count(uint64_t value) {
    return value <= INT64_MAX ? json_integer((json_int_t)value) : json_real((double)value);
}

static json_t *sensor(int value, double scale) {
    return value == SENSOR_UNKNOWN ? json_null() : json_real(value / scale);
}

struct member {
    const char *key;
    json_t *value;
};

static json_t *object_of(const struct member *members) {
    json_t *object = json_object();
    for (; members->key; members++)
        json_object_set_new(object, members->key, members->value);
    return object;
}

#define OBJECT(...) object_of((const struct member[]){__VA_ARGS__, {NULL, NULL}})

static json_t *implied(struct implied_rate estimate) {
    return OBJECT({"hashrate", known_real(estimate.rate)}, {"samples", count(estimate.samples)},
                  {"relative_error", real(sqrt(estimate.variance) / estimate.rate)});
}

static json_t *shares(const struct share_stats *counts) {
    return OBJECT({"found", count(counts->found)}, {"accepted", count(counts->accepted)},
                  {"rejected", count(counts->rejected)}, {"stale", count(counts->stale)},
                  {"unanswered", count(counts->unanswered)}, {"lost", count(counts->lost)},
                  {"in_flight", count(counts->in_flight)}, {"solved", count(counts->solved)},
                  {"accepted_hashes", real(counts->accepted_work)},
                  {"best_difficulty", known_real(counts->best_difficulty)});
}

static json_t *sensors(const struct sensor_reading *reading) {
    return OBJECT({"lost", json_boolean(reading->lost)}, {"celsius", sensor(reading->celsius, 1)},
                  {"watts", sensor(reading->milliwatts, 1000)},
                  {"limit_watts", sensor(reading->limit_milliwatts, 1000)},
                  {"fan_percent", sensor(reading->fan_percent, 1)},
                  {"clock_mhz", sensor(reading->clock_mhz, 1)},
                  {"memory_clock_mhz", sensor(reading->memory_clock_mhz, 1)});
}

static json_t *device(const struct device_status *status) {
    const struct device *device = &status->device;
    return OBJECT(
        {"label", json_of_text(device->label)}, {"name", json_of_text(device->name)},
        {"backend", json_of_text(backend_name(device->backend))},
        {"variant", known_text(status->variant)}, {"pci", known_text(device->gpu.pci_address)},
        {"state", json_of_text(device_state_name(status->state))}, {"hashrate", real(status->rate)},
        {"average_hashrate", real(status->average_rate)}, {"by_minima", implied(status->by_minima)},
        {"hashes", count(status->hashes)}, {"batch_size", count(status->batch_size)},
        {"found", count(status->found)}, {"checked", count(status->checked)},
        {"wrong", count(status->wrong)}, {"failures", count(status->failures)},
        {"last_failure", known_text(status->last_failure)},
        {"switch_seconds", real(status->switch_seconds)}, {"sensors", sensors(&status->sensors)});
}

static json_t *pool(const struct pool_status *status, bool is_current) {
    return OBJECT({"name", json_of_text(status->name)}, {"url", json_of_text(status->url)},
                  {"user", known_text(status->user)}, {"algo", json_of_text(status->algo)},
                  {"state", json_of_text(pool_state_name(status->state))},
                  {"current", json_boolean(is_current)}, {"job", known_text(status->job)},
                  {"height", status->height ? count(status->height) : json_null()},
                  {"difficulty", known_real(status->difficulty)},
                  {"network_difficulty", known_real(status->network_difficulty)},
                  {"latency_seconds", known_real(status->ping_seconds)},
                  {"disconnects", count(status->disconnects)}, {"shares", shares(&status->shares)});
}

json_t *status_json(const struct snapshot *snapshot) {
    json_t *devices = json_array();
    json_t *pools = json_array();
    json_t *history = json_array();
    for (unsigned i = 0; i < snapshot->device_count; i++)
        json_array_append_new(devices, device(&snapshot->devices[i]));
    for (unsigned i = 0; i < snapshot->pool_count; i++)
        json_array_append_new(pools, pool(&snapshot->pools[i], i == snapshot->current_pool));
    for (unsigned i = 0; i < snapshot->point_count; i++)
        json_array_append_new(history, json_pack("[I, o]", (json_int_t)snapshot->points[i].time,
                                                 real(snapshot->points[i].rate)));
    return OBJECT(
        {"version", json_of_text(PACKAGE_VERSION)}, {"algo", json_of_text(snapshot->algo)},
        {"driver", known_text(snapshot->driver_version)}, {"time", json_integer(snapshot->time)},
        {"uptime_seconds", real(snapshot->uptime)}, {"idle_seconds", real(snapshot->waited)},
        {"hashrate", real(snapshot->rate)}, {"average_hashrate", real(snapshot->average_rate)},
        {"by_minima", implied(snapshot->by_minima)}, {"by_shares", implied(snapshot->by_shares)},
        {"shares", shares(&snapshot->shares)}, {"devices", devices}, {"pools", pools},
        {"history", history});
}
