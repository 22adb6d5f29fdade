/* eth-proxy: a login, and then a node's eth_getWork and eth_submitWork over one connection. */
#include <string.h>

#include "src/base/log.h"
#include "src/protocol/core/dialect.h"
#include "src/protocol/core/message.h"
#include "src/protocol/parts/eth_work.h"

/* In WALLET.WORKER the worker travels beside the parameters. A login with a slash or an e-mail
 * address, such as Nanopool's WALLET/WORKER/EMAIL, is for the pool to take apart. */
static size_t wallet_length(const char *user) {
    return strpbrk(user, "/@") ? strlen(user) : strcspn(user, ".");
}

static json_t *with_worker(const struct conversation *talk, json_t *request) {
    const char *dot = talk->endpoint->user + wallet_length(talk->endpoint->user);
    if (*dot)
        json_object_set_new(request, "worker", json_string(dot + 1));
    return request;
}

static void greet(struct conversation *talk) {
    const char *user = talk->endpoint->user;
    json_t *login = json_pack("[s%, s]", user, wallet_length(user), talk->endpoint->password);
    conversation_send(talk,
                      with_worker(talk, conversation_request(LOGIN_ID, "eth_submitLogin", login)));
}

static void ask_for_work(struct conversation *talk) {
    talk->polling.asked = true;
    talk->polling.quiet_ticks = 0;
    conversation_send(talk, conversation_request(AFTER_LOGIN_ID, "eth_getWork", json_array()));
}

/* Not every pool pushes its jobs, so one is asked at each tick until it has shown that it does. */
static void tick(struct conversation *talk) {
    struct polling *polling = &talk->polling;
    const bool overdue =
        ++polling->quiet_ticks >= talk->options->scan_time * STRATUM_TICKS_PER_SECOND;
    if (talk->authorized && (overdue || !(polling->asked || polling->pool_pushes)))
        ask_for_work(talk);
}

static bool take_job(struct conversation *talk, json_t *work) {
    struct polling *polling = &talk->polling;
    const bool is_new = !json_equal(work, polling->last_work);
    /* Ids tell nothing here: some pools answer with id 0, and some push with the last one. */
    polling->pool_pushes |= is_new && !polling->asked;
    polling->asked = polling->refusal_logged = false;
    polling->quiet_ticks = 0;
    if (!is_new)
        return true;
    struct job *job = eth_work_read_job(talk->algo, work, talk->random, &talk->ending);
    if (!job)
        return false;
    json_decref(polling->last_work);
    polling->last_work = json_incref(work);
    conversation_note_difficulty(talk, job_difficulty(job, job->target));
    /* With no clean flag, only another height says that earlier jobs have ended. */
    conversation_start_job(talk, job, job->height != talk->tip.height);
    return true;
}

/* A pool may have no work for a while, as when its node is syncing. */
static void on_no_work(struct conversation *talk, const json_t *answer) {
    const char *refusal = refusal_in(answer);
    if (!talk->polling.refusal_logged)
        log_line(LOG_WARNING, "No work from the pool: %s",
                 refusal && *refusal ? refusal : "no reason given");
    talk->polling.refusal_logged = true;
    talk->polling.asked = false;
}

static bool on_answer(struct conversation *talk, json_t *answer) {
    json_t *result = json_object_get(answer, "result");
    if (json_is_array(result))
        return conversation_offer_job(talk, result);
    if (id_of(answer) == LOGIN_ID && !talk->authorized) {
        if (!conversation_check_login(talk, answer))
            return false;
        talk->understood = true;
        ask_for_work(talk);
    } else if (id_of(answer) == AFTER_LOGIN_ID) {
        on_no_work(talk, answer);
    } else {
        conversation_verdict(talk, answer);
    }
    return true;
}

static json_t *write_share(const struct conversation *talk, json_int_t id, const struct job *job,
                           const struct share *share) {
    return with_worker(
        talk, conversation_request(id, "eth_submitWork", eth_work_write_share(job, share)));
}

const struct dialect eth_proxy_dialect = {
    .name = ETH_PROXY,
    .greet = greet,
    .on_answer = on_answer,
    .take_job = take_job,
    .write_share = write_share,
    .tick = tick,
};
