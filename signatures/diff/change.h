/* One difference between two releases, as plain data. report/ presents it. */
#pragma once

#include "signatures/diff/rules.h"
#include "signatures/model/entity.h"

#define HINT_KINDS(X)                                                                              \
    X(HINT_NONE, "none")                                                                           \
    X(HINT_USE, "use")         /* subject: the replacement */                                      \
    X(HINT_SIMILAR, "similar") /* subject: a name that may be the replacement */                   \
    X(HINT_INCLUDE, "include") /* subject: the header that offers the name now */                  \
    X(HINT_LINK, "link")       /* subject: the library that exports it now */                      \
    X(HINT_IMPORT, "import")   /* subject: the path that has the name now */                       \
    X(HINT_IMPORT_MODULE, "import-module")                                                         \
    X(HINT_REBUILD, "rebuild")                                                                     \
    X(HINT_NOTE, "note")         /* subject: what the package's own deprecation says */            \
    X(HINT_OVERRIDE, "override") /* subject: a base's method, spelled; never stored */

#define DETAIL_KINDS(X)                                                                            \
    X(DETAIL_SIZE, "size")           /* in bytes */                                                \
    X(DETAIL_ALIGNMENT, "alignment") /* in bytes */                                                \
    X(DETAIL_OFFSET, "offset")       /* subject: a field; "BYTES" or "BYTES:BITS" */               \
    X(DETAIL_TYPE_SIZE, "type-size") /* subject: a struct; in bytes */                             \
    X(DETAIL_TARGET, "target")       /* what the name resolves to */                               \
    X(DETAIL_PARAMETER, "parameter") /* subject: its position, from 1 */                           \
    X(DETAIL_SYMBOL, "symbol")       /* the mangled names */                                       \
    X(DETAIL_CONDITION, "condition") /* subject: what users turn on to meet the change */          \
    X(DETAIL_CAUSE, "cause")         /* the replaced type or string ABI behind the change */

typedef enum HintKind { HINT_KINDS(AS_ENUMERATOR) HINT_KIND_COUNT } HintKind;
typedef enum DetailKind { DETAIL_KINDS(AS_ENUMERATOR) DETAIL_KIND_COUNT } DetailKind;

extern const char *const hint_kind_names[HINT_KIND_COUNT];
extern const char *const detail_kind_names[DETAIL_KIND_COUNT];

typedef struct Hint {
    HintKind kind;
    Str subject;
} Hint;

/* A consequence that is listed under its cause. Any string may be NULL. */
typedef struct Detail {
    DetailKind kind;
    Str subject, before, after;
} Detail;

typedef struct DetailList {
    const Detail *items;
    size_t count;
} DetailList;

typedef struct Acceptance Acceptance; /* see results/gate.h */

typedef struct Change {
    ChangeKind kind;
    Circumstances circumstances;
    unsigned impact; /* Impact bits, from change_classify */
    Space space;
    bool is_public;
    /* Left out of reports, but an event in this name's history. See folding.h. */
    bool folded;
    /* The listed finding that a folded change is a consequence of, or NULL. Not in the database. */
    const struct Change *cause;
    Str name;   /* what users write: a struct goes by its typedef, if it has one */
    Str member; /* a field or parameter */
    /* A second name whose history includes the change: the struct's tag, the enum or the
     * library. */
    Str owner;
    Str before, after; /* spelled as source, or a phrase where source cannot show the change */
    Hint hint;
    Str file; /* in the new release; in the old one for a removal */
    uint32_t line;
    StrList affects; /* sorted */
    DetailList details;
    const Acceptance *accepted; /* the accept entry that excludes it from the verdict, or NULL */
} Change;

typedef VEC(Change) ChangeVec;

/* Impact bits, from the circumstances recorded so far. */
static inline unsigned change_impact(const Change *change) {
    return rules_classify(change->kind, change->circumstances);
}

/* Sets `impact`, once all circumstances are known. */
void change_classify(Change *change);

static inline Severity change_severity(const Change *change) {
    return severity_of(change->impact);
}

/* The condition under which the change applies, as "USE_CUDA"; NULL if it always does. */
Str change_condition(const Change *change);

/* Twelve hex digits that identify the finding across runs, whatever its line and severity. */
Str change_id(const Change *change);

/* A total order: worst first, then by name. For VEC_SORT. */
int change_compare(const void *left, const void *right);
