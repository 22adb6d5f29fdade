#include "src/pool/outbox.h"

#include <inttypes.h>
#include <stdlib.h>

#include "compat/clock.h"
#include "src/pool/delivery.h"

struct recipient {
    struct outbox *outbox; /* NULL for a free place */
    const struct upstream *node;
    struct sink *sink;
    struct rpc_client client;
    bool has_sent;
    verdict_handler *on_verdict;
    void *owner;
};

/* One block, on its way to any of the nodes. */
struct parcel {
    struct found_block block;
    struct recipient *finder; /* that counts it as a share; NULL for an earlier run's */
    struct share_summary summary;
    struct route {
        struct delivery delivery; /* first, so that a delivery is also its route */
        struct parcel *parcel;
        struct recipient *recipient; /* NULL unless it is being sent there */
        bool was_refused;
    } routes[MAX_POOLS]; /* in the order of the recipients */
    struct parcel *next;
};

struct outbox {
    uv_loop_t *loop;
    struct recipient recipients[MAX_POOLS];
    struct parcel *parcels; /* oldest first */
};

#define FOR_EACH_PARCEL(each, outbox) \
    for (struct parcel * (each) = (outbox)->parcels; (each); (each) = (each)->next)

struct block_name {
    char text[48];
};

static struct block_name name_of(const struct found_block *block) {
    struct block_name name = {"a block"};
    if (block->height > 0)
        snprintf(name.text, sizeof name.text, "the block of height %" PRIu64, block->height);
    return name;
}

static struct route *route_to(struct parcel *parcel, const struct recipient *recipient) {
    return &parcel->routes[recipient - recipient->outbox->recipients];
}

static bool is_on_its_way(const struct parcel *parcel) {
    for (size_t i = 0; i < MAX_POOLS; i++)
        if (parcel->routes[i].recipient)
            return true;
    return false;
}

static struct parcel *add_parcel(struct outbox *outbox, struct found_block block) {
    struct parcel **end = &outbox->parcels;
    while (*end)
        end = &(*end)->next;
    *end = allocated(calloc(1, sizeof **end));
    (*end)->block = block;
    return *end;
}

static void stop_route(struct route *route) {
    if (route->recipient)
        delivery_stop(&route->delivery);
    route->recipient = NULL;
}

static void remove_parcel(struct outbox *outbox, struct parcel *parcel) {
    struct parcel **link = &outbox->parcels;
    while (*link != parcel)
        link = &(*link)->next;
    *link = parcel->next;
    for (size_t i = 0; i < MAX_POOLS; i++)
        stop_route(&parcel->routes[i]);
    found_block_free(&parcel->block);
    free(parcel);
}

static void tell_verdict(const struct parcel *parcel, const struct recipient *judge,
                         const char *rejection) {
    if (parcel->finder)
        parcel->finder->sink->verdict(parcel->finder->sink, parcel->summary, rejection);
    else
        log_line(rejection ? LOG_WARNING : LOG_SUCCESS, "%s has %s %s that was saved earlier%s%s",
                 judge->node->endpoint.url, rejection ? "rejected" : "accepted",
                 name_of(&parcel->block).text, rejection && *rejection ? ": " : "",
                 rejection ? rejection : "");
}

static void on_verdict(struct delivery *delivery, const char *rejection) {
    struct route *route = (struct route *)delivery;
    struct parcel *parcel = route->parcel;
    struct recipient *judge = route->recipient;
    struct problem reason; /* outlives the parcel */
    fail(&reason, "%s", rejection ? rejection : "");
    const bool is_own = parcel->finder == judge;
    if (rejection && !found_block_is_for(&parcel->block, &judge->node->endpoint)) {
        log_line(LOG_WARNING, "%s has rejected %s (%s), which still waits for its own node",
                 judge->node->endpoint.url, name_of(&parcel->block).text, rejection);
        stop_route(route);
        route->was_refused = true;
    } else {
        found_block_delete_file(&parcel->block);
        tell_verdict(parcel, judge, rejection);
        remove_parcel(judge->outbox, parcel);
    }
    if (judge->on_verdict)
        judge->on_verdict(judge->owner, rejection && is_own ? reason.text : NULL);
}

static void start_route(struct parcel *parcel, struct recipient *recipient, bool is_repeat) {
    struct route *route = route_to(parcel, recipient);
    recipient->client.version = parcel->block.mode->rpc_version;
    if (!recipient->has_sent)
        recipient->client.holds_login_back =
            parcel->block.mode->may_be_pool && recipient->node->endpoint.password_is_inherited;
    recipient->has_sent = true;
    recipient->client.access_setting = parcel->block.mode->access_setting;
    *route = (struct route){.delivery = {.block = &parcel->block,
                                         .client = &recipient->client,
                                         .address = recipient->node->address,
                                         .is_repeat = is_repeat,
                                         .on_verdict = on_verdict},
                            .parcel = parcel,
                            .recipient = recipient};
    delivery_start(&route->delivery, recipient->outbox->loop);
}

static void send_again(struct parcel *parcel, struct recipient *recipient) {
    log_line(LOG_NOTICE, "Sending %s, which has had no verdict, to %s",
             name_of(&parcel->block).text, recipient->node->endpoint.url);
    start_route(parcel, recipient, true);
}

static void take_saved(void *owner, struct found_block block) { add_parcel(owner, block); }

struct outbox *outbox_open(uv_loop_t *loop) {
    struct outbox *outbox = allocated(calloc(1, sizeof *outbox));
    outbox->loop = loop;
    found_blocks_load(take_saved, outbox);
    return outbox;
}

void outbox_close(struct outbox *outbox) {
    while (outbox->parcels)
        remove_parcel(outbox, outbox->parcels);
    free(outbox);
}

bool outbox_has_block_for(const struct outbox *outbox, const struct endpoint *node) {
    FOR_EACH_PARCEL (parcel, outbox)
        if (found_block_is_for(&parcel->block, node))
            return true;
    return false;
}

void outbox_log_orphans(const struct outbox *outbox) {
    FOR_EACH_PARCEL (parcel, outbox)
        if (!is_on_its_way(parcel))
            log_line(LOG_WARNING, "%s has given no verdict on %s, which waits for it in %s",
                     parcel->block.node, name_of(&parcel->block).text, parcel->block.path);
}

bool outbox_awaits_verdict(const struct outbox *outbox) {
    FOR_EACH_PARCEL (parcel, outbox)
        if (is_on_its_way(parcel))
            return true;
    return false;
}

struct recipient *outbox_add_node(struct outbox *outbox, const struct upstream *node,
                                  struct sink *sink) {
    struct recipient *recipient = outbox->recipients;
    while (recipient->outbox)
        recipient++;
    *recipient = (struct recipient){.outbox = outbox, .node = node, .sink = sink};
    transfers_open(&recipient->client.transfers, outbox->loop, &node->options, &node->endpoint);
    FOR_EACH_PARCEL (parcel, outbox)
        if (found_block_is_for(&parcel->block, &node->endpoint))
            send_again(parcel, recipient);
    return recipient;
}

void outbox_remove_node(struct recipient *recipient) {
    if (!recipient)
        return;
    FOR_EACH_PARCEL (parcel, recipient->outbox) {
        struct route *route = route_to(parcel, recipient);
        if (route->recipient && parcel->block.path)
            log_line(LOG_WARNING, "The node has not answered %s; the next start sends it, from %s",
                     name_of(&parcel->block).text, parcel->block.path);
        stop_route(route);
        route->was_refused = false;
        if (parcel->finder == recipient) {
            recipient->sink->write_off(recipient->sink, SHARE_UNANSWERED, 1);
            parcel->finder = NULL;
        }
    }
    transfers_close(&recipient->client.transfers);
    recipient->outbox = NULL;
}

void recipient_listen(struct recipient *recipient, verdict_handler *handler, void *owner) {
    recipient->on_verdict = handler;
    recipient->owner = owner;
}

void recipient_send(struct recipient *recipient, const struct solo_mode *mode,
                    const struct job *job, const struct share *share, bool is_block) {
    const struct upstream *node = recipient->node;
    struct parcel *parcel = add_parcel(
        recipient->outbox, found_block_new(mode, &node->endpoint, node->algo, job, share));
    parcel->finder = recipient;
    parcel->summary = summarize_share(job, share);
    if (is_block)
        found_block_save(&parcel->block);
    else
        parcel->block.tip.known = false;
    if (parcel->block.path)
        log_line(LOG_INFO, "Found %s, and saved it as %s", name_of(&parcel->block).text,
                 parcel->block.path);
    start_route(parcel, recipient, false);
}

void recipient_note_tip(struct recipient *recipient, struct chain_tip tip) {
    FOR_EACH_PARCEL (parcel, recipient->outbox)
        if (parcel->block.mode->sends_whole_block && is_same_tip(parcel->block.tip, tip) &&
            !route_to(parcel, recipient)->recipient && !route_to(parcel, recipient)->was_refused)
            send_again(parcel, recipient);
}

double recipient_wait_on(const struct recipient *recipient, struct chain_tip tip) {
    double seconds = -1;
    FOR_EACH_PARCEL (parcel, recipient->outbox) {
        const struct route *route = route_to(parcel, recipient);
        if (route->recipient && is_same_tip(parcel->block.tip, tip))
            seconds = seconds_now() - route->delivery.began;
    }
    return seconds;
}

bool recipient_has_block(const struct recipient *recipient) {
    FOR_EACH_PARCEL (parcel, recipient->outbox)
        if (parcel->finder == recipient && parcel->block.tip.known)
            return true;
    return false;
}
