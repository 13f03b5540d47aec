/* The kinds of change and what each breaks. A pass records a kind and the circumstances that it
 * saw, and rules_classify turns them into an impact. The tables are in rules.def. */
#pragma once

#include <stdbool.h>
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
#include "signatures/diff/rules.def"
    CHANGE_KIND_COUNT
} ChangeKind;

enum {
#define CIRCUMSTANCE(id, ...) CIRCUMSTANCE_BIT_##id,
#include "signatures/diff/rules.def"
    CIRCUMSTANCE_COUNT
};

typedef uint64_t Circumstances;
#define GIVEN(id) ((Circumstances)1 << CIRCUMSTANCE_BIT_##id)

/* What a change does to the name or member that it concerns. */
typedef enum Effect {
    EFFECT_ALTERS, /* it exists before and after */
    EFFECT_ADDS,
    EFFECT_REMOVES,
    EFFECT_RENAMES,  /* it has another name or path now */
    EFFECT_OBSCURES, /* it is gone from the source, but may be made at run time */
} Effect;

typedef enum RuleTrait {
    RULE_OFFERS_MORE = 1 << 0,    /* adds to the interface, so needs a minor version */
    RULE_ON_FIELD = 1 << 1,       /* the member is a field of a struct or a dataclass */
    RULE_ON_ATTRIBUTE = 1 << 2,   /* the member, if there is one, is an attribute of a class */
    RULE_ON_EXPORT = 1 << 3,      /* concerns an exported function or variable as a whole */
    RULE_RESHAPES_TYPE = 1 << 4,  /* alters a struct, union or enum, and so its users */
    RULE_LAYOUT_ONLY = 1 << 5,    /* reports only a different size or offset */
    RULE_SAME_CODE = 1 << 6,      /* a compiler emits the same code as before */
    RULE_COMPILED_IN = 1 << 7,    /* a binary may depend on it without importing a symbol */
    RULE_BY_LOADER = 1 << 8,      /* simulated loading decides if a binary breaks */
    RULE_BY_BINDING = 1 << 9,     /* argument binding decides if a Python call breaks */
    RULE_ON_SUBCLASSES = 1 << 10, /* breaks subclasses that never name the method */
    RULE_HIDES_NAME = 1 << 11,    /* a compiler may not find the name, though it is declared */
} RuleTrait;

typedef struct Rule {
    const char *kind;
    Impact impact; /* unless a circumstance says otherwise */
    Effect effect;
    unsigned traits; /* RuleTrait bits */
    const char *explanation;
    const char *advice; /* for maintainers: how to avoid the change, or what to check */
} Rule;

typedef struct Circumstance {
    const char *name;
    Impact clears, adds;
    const char *explanation;
} Circumstance;

extern const Rule rules[CHANGE_KIND_COUNT];
extern const Circumstance circumstances[CIRCUMSTANCE_COUNT];
extern const char *const severity_names[SEVERITY_COUNT];

static inline bool rule_has(ChangeKind kind, RuleTrait trait) {
    return (rules[kind].traits & trait) != 0;
}

/* Impact bits. The circumstances apply in the table's order. */
unsigned rules_classify(ChangeKind kind, Circumstances given);

Severity severity_of(unsigned impact);

/* The heading under which the kind is listed. */
const char *rule_topic(ChangeKind kind);

/* Table indexes by stored name; -1 if the name is unknown. */
int rule_index(const char *kind);
int circumstance_index(const char *name);
