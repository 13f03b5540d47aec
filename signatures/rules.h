/*
 * The vocabulary of findings. Comparison records a kind and the circumstances that it saw;
 * rules_classify turns those facts into what breaks. The tables are in rules.def.
 */
#pragma once

#include <stdint.h>

typedef enum Severity {
    SEVERITY_NONE,
    SEVERITY_COMPATIBLE,
    SEVERITY_RISK,
    SEVERITY_API_BREAK,
    SEVERITY_ABI_BREAK,
    SEVERITY_COUNT,
} Severity;

typedef enum Impact {
    IMPACT_NONE = 0,
    IMPACT_BINARY = 1,
    IMPACT_SOURCE = 2,
    IMPACT_RISK = 4,
    IMPACT_BOTH = IMPACT_BINARY | IMPACT_SOURCE,
    IMPACT_ANY = IMPACT_BOTH | IMPACT_RISK,
} Impact;

typedef enum ChangeKind {
#define RULE(id, ...) CHANGE_##id,
#include "signatures/rules.def"
    CHANGE_KIND_COUNT
} ChangeKind;

enum {
#define CIRCUMSTANCE(id, ...) CIRCUMSTANCE_BIT_##id,
#include "signatures/rules.def"
    CIRCUMSTANCE_COUNT
};

typedef uint64_t Circumstances;
#define GIVEN(id) ((Circumstances)1 << CIRCUMSTANCE_BIT_##id)

typedef struct Rule {
    const char *kind;
    Impact impact; /* unless a circumstance says otherwise */
    const char *explanation;
    const char *advice; /* for the maintainer: how to avoid it, or what to mind */
} Rule;

typedef struct Circumstance {
    const char *name;
    Impact clears, adds;
    const char *explanation;
} Circumstance;

extern const Rule rules[CHANGE_KIND_COUNT];
extern const Circumstance circumstances[CIRCUMSTANCE_COUNT];
extern const char *const severity_names[SEVERITY_COUNT];

/* Impact bits. The circumstances apply in the table's order. */
unsigned rules_classify(ChangeKind kind, Circumstances given);

Severity severity_of(unsigned impact);

/* The heading under which the kind is listed. */
const char *rule_topic(ChangeKind kind);

/* By name; -1 if there is none. */
int rule_index(const char *kind);
int circumstance_index(const char *name);
