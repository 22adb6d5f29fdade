#include "src/protocol/parts/payments.h"

#include <string.h>

#include "src/base/hex.h"
#include "src/base/text.h"
#include "src/protocol/parts/wire.h"

/* Each holds an array of payments, or one, or is empty. `coinbasevalue` includes them. */
static const char *const payment_keys[] = {"masternode", "smartnode", "superblock", "founder",
                                           NULL};

/* These demand payments too, but chains differ in whether `coinbasevalue` includes them and in
 * where they must stand. A guess could forfeit the block, or a part of its reward. */
static const char *const other_demands[] = {
    "coinbasedevreward",
    "CommunityAutonomousAddress",
    "founderreward",
    "fundreward",
    "treasury",
    "incentive",
    "donation_payee",
    "payeeSN",
    "screfund",
    "masternodes",
    "systemnodes",
    "dynode",
    "znode",
    "bznode",
    "xnode",
    "indexnode",
    "fivegnode",
    "eternitynode",
    "goldminenode",
    NULL,
};

/* An object with one of these is a payment, whatever its own key. */
static const char *const recipient_keys[] = {
    "payee", "script", "scriptpubkey", "address", "addresses", "payoutscript", NULL};

struct payment {
    const char *key;
    const json_t *script, *payee, *amount;
};

static bool has_content(const json_t *value) {
    return json_array_size(value) || json_object_size(value) || json_string_length(value);
}

/* Some forks give a payment both at the top level and under its own key. */
static bool is_listed_too(const json_t *template, const json_t *payee) {
    for (size_t i = 0; payment_keys[i]; i++) {
        const json_t *field = json_object_get(template, payment_keys[i]);
        bool found = json_equal(json_object_get(field, "payee"), payee);
        for (size_t j = 0; j < json_array_size(field); j++)
            found |= json_equal(json_object_get(json_array_get(field, j), "payee"), payee);
        if (found)
            return true;
    }
    return false;
}

/* The template's payments in turn, for each `index` from 0. False past the last. Older forks have
 * one at the top level. */
static bool find_payment(const json_t *template, size_t index, struct payment *payment) {
    for (size_t i = 0; payment_keys[i]; i++) {
        const json_t *field = json_object_get(template, payment_keys[i]);
        const size_t count = json_is_array(field) ? json_array_size(field) : has_content(field);
        if (index < count) {
            const json_t *entry = json_is_array(field) ? json_array_get(field, index) : field;
            *payment =
                (struct payment){payment_keys[i], json_object_get(entry, "script"),
                                 json_object_get(entry, "payee"), json_object_get(entry, "amount")};
            return true;
        }
        index -= count;
    }
    *payment = (struct payment){"payee", NULL, json_object_get(template, "payee"),
                                json_object_get(template, "payee_amount")};
    return index == 0 && has_content(payment->payee) && !is_listed_too(template, payment->payee);
}

/* Forks with nobody to pay may still send the object, with blanks in it. */
static bool is_blank(const struct payment *payment) {
    return (payment->script || payment->payee) && !has_content(payment->script) &&
           !has_content(payment->payee);
}

const char *payments_unknown_payee(const json_t *scripts, const json_t *template) {
    struct payment payment;
    for (size_t i = 0; find_payment(template, i, &payment); i++)
        if (!has_content(payment.script) && json_string_length(payment.payee) > 0 &&
            !json_object_get(scripts, json_string_value(payment.payee)))
            return json_string_value(payment.payee);
    return NULL;
}

static bool add_output(struct payments *payments, const json_t *scripts,
                       const struct payment *payment, struct problem *problem) {
    const json_t *hex = has_content(payment->script)
                            ? payment->script
                            : json_object_get(scripts, json_string_value(payment->payee));
    const json_int_t amount = json_integer_value(payment->amount);
    struct bytes script = {0};
    const bool has_script = hex_append(&script, json_string_value(hex)) && script.length > 0;
    const bool has_amount = json_is_integer(payment->amount) && amount >= 0 &&
                            (uint64_t)amount <= INT64_MAX - payments->total;
    put_number(&payments->outputs, (uint64_t)amount, 8);
    put_sized(&payments->outputs, &script);
    bytes_free(&script);
    payments->count++;
    payments->total += (uint64_t)amount;
    return (has_script && has_amount) ||
           fail(problem, "the node gives no %s for the payment under '%s'; use a pool",
                has_script ? "amount" : "script", payment->key);
}

static bool names_recipient(json_t *value) {
    const char *key;
    json_t *member;
    json_object_foreach (value, key, member)
        if (text_index_in(key, recipient_keys) >= 0 && has_content(member))
            return true;
    return json_is_array(value) && names_recipient(json_array_get(value, 0));
}

/* eCash has its demands within `coinbasetxn`. */
static const char *find_other_demand(json_t *object) {
    const char *key;
    json_t *value;
    json_object_foreach (object, key, value) {
        const char *inner = strcmp(key, "coinbasetxn") == 0 ? find_other_demand(value) : NULL;
        if (inner)
            return inner;
        const bool is_known =
            text_index_in(key, other_demands) >= 0 || strcmp(key, "stakingrewards") == 0;
        const bool is_ours =
            text_index_in(key, payment_keys) >= 0 || strcmp(key, "transactions") == 0;
        if (is_known ? has_content(value) || json_number_value(value) > 0
                     : !is_ours && names_recipient(value))
            return key;
    }
    return NULL;
}

bool payments_read(struct payments *payments, const json_t *scripts, json_t *template,
                   struct problem *problem) {
    *payments = (struct payments){0};
    const char *demand = find_other_demand(template);
    if (demand)
        return fail(problem, "the node's coinbase needs '%s', which nadir cannot build; use a pool",
                    demand);
    struct payment payment;
    for (size_t i = 0; find_payment(template, i, &payment); i++)
        if (!is_blank(&payment) && !add_output(payments, scripts, &payment, problem))
            return false;
    return true;
}
