#include "signatures/diff/rules.h"

#include "support/str.h"

const Rule rules[] = {
#define RULE(id, kind, impact, effect, traits, explanation, advice)                                \
    {kind, IMPACT_##impact, EFFECT_##effect, traits, explanation, advice},
#include "signatures/diff/rules.def"
};

const Circumstance circumstances[] = {
#define CIRCUMSTANCE(id, name, clears, adds, explanation)                                          \
    {name, IMPACT_##clears, IMPACT_##adds, explanation},
#include "signatures/diff/rules.def"
};

_Static_assert(CIRCUMSTANCE_COUNT <= 64, "a set of circumstances is one word");

const char *const severity_names[] = {"none", "compatible", "risk", "api-break", "abi-break"};

unsigned rules_classify(ChangeKind kind, Circumstances given) {
    unsigned impact = rules[kind].impact;
    for (unsigned bit = 0; given; bit++, given >>= 1)
        if (given & 1)
            impact = (impact & ~circumstances[bit].clears) | circumstances[bit].adds;
    return impact;
}

Severity severity_of(unsigned impact) {
    if (impact & IMPACT_BINARY)
        return SEVERITY_ABI_BREAK;
    if (impact & IMPACT_SOURCE)
        return SEVERITY_API_BREAK;
    return impact ? SEVERITY_RISK : SEVERITY_COMPATIBLE;
}

const char *rule_topic(ChangeKind kind) {
    static const char *const titles[CHANGE_KIND_COUNT] = {
#define TOPIC(title, first) [CHANGE_##first] = title,
#include "signatures/diff/rules.def"
    };
    while (kind && !titles[kind])
        kind--;
    return titles[kind];
}

int rule_index(const char *kind) {
    for (int i = 0; i < CHANGE_KIND_COUNT; i++)
        if (str_equal(rules[i].kind, kind))
            return i;
    return -1;
}

int circumstance_index(const char *name) {
    for (int i = 0; i < CIRCUMSTANCE_COUNT; i++)
        if (str_equal(circumstances[i].name, name))
            return i;
    return -1;
}
