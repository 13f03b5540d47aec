#include "signatures/diff/folding.h"

#include <stdlib.h>

/* The first limit keeps the pass linear for thousands of overloads; the second ends cycles. */
enum { MOST_NAMESAKES = 64, LONGEST_CHAIN = 32 };

typedef enum Treatment { LISTED, FOLDED, HISTORY_ONLY, DROPPED } Treatment;

typedef struct Placement {
    Treatment treatment;
    size_t cause; /* 1 + its index; 0 until `name` is looked up */
    const CauseName *name;
} Placement;

struct Folding {
    VEC(Placement) placements; /* by index of the change; those past the end are LISTED */
    Arena arena;
};

void folding_open(Comparison *comparison) {
    comparison->folding = memory_zeroed(1, sizeof *comparison->folding);
}

void folding_close(Comparison *comparison) {
    VEC_FREE(&comparison->folding->placements);
    arena_free(&comparison->folding->arena);
    free(comparison->folding);
}

static size_t index_of(const Comparison *comparison, const Change *change) {
    return (size_t)(change - comparison->diff->changes.items);
}

static Placement *placement_at(Folding *folding, size_t index) {
    while (folding->placements.count <= index)
        VEC_PUSH(&folding->placements, (Placement){0});
    return &folding->placements.items[index];
}

bool is_explained(const Comparison *comparison, const Change *change) {
    return placement_at(comparison->folding, index_of(comparison, change))->treatment != LISTED;
}

static void place(Comparison *comparison, const Change *change, Placement placement) {
    Placement *known = placement_at(comparison->folding, index_of(comparison, change));
    bool may_stay_listed = known->treatment == FOLDED && !known->cause;
    if (known->treatment == LISTED || placement.treatment == DROPPED)
        *known = placement;
    else if (may_stay_listed && !placement.name) /* the fallback, if its name finds no cause */
        *known = (Placement){placement.treatment, placement.cause, known->name};
}

static const CauseName *keep(Comparison *comparison, CauseName name) {
    return arena_copy(&comparison->folding->arena, &name, sizeof name);
}

void fold_under(Comparison *comparison, const Change *effect, const Change *cause) {
    place(comparison, effect, (Placement){FOLDED, 1 + index_of(comparison, cause), NULL});
}

void fold_under_name(Comparison *comparison, const Change *effect, CauseName cause) {
    place(comparison, effect, (Placement){FOLDED, 0, keep(comparison, cause)});
}

void keep_for_history(Comparison *comparison, const Change *change) {
    place(comparison, change, (Placement){HISTORY_ONLY, 0, NULL});
}

void drop_as_repeat(Comparison *comparison, const Change *change, CauseName original) {
    place(comparison, change, (Placement){DROPPED, 0, keep(comparison, original)});
}

typedef struct ChangeChain {
    const Change *change;
    const struct ChangeChain *next;
} ChangeChain;

/* Maps each name that a placement refers to, to the list of changes with that name. */
static Map index_by_name(Comparison *comparison) {
    Folding *folding = comparison->folding;
    Map chains = {0};
    FOR_EACH (placement, folding->placements)
        if (placement->name && placement->name->name)
            map_add(&chains, placement->name->name);
    FOR_EACH (change, comparison->diff->changes) {
        Str names[] = {change->name, change->space == SPACE_PYTHON ? change->owner : NULL};
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            MapValue *chain = names[i] ? map_find(&chains, (uintptr_t)names[i]) : NULL;
            if (chain)
                chain->constant = arena_copy(
                    &folding->arena, &(ChangeChain){change, chain->constant}, sizeof(ChangeChain));
        }
    }
    return chains;
}

static bool fits(const Change *candidate, const Change *effect, const CauseName *wanted) {
    return candidate != effect && candidate->space == wanted->space &&
           (!wanted->member || candidate->member == wanted->member) &&
           (!wanted->same_kind ||
            (candidate->kind == effect->kind && candidate->member == effect->member));
}

/* Ranks candidate causes: listed before folded, then by severity. */
static int merit_of(const Comparison *comparison, const Change *cause) {
    return (is_explained(comparison, cause) ? 0 : SEVERITY_COUNT) + (int)change_severity(cause);
}

static void find_named_causes(Comparison *comparison) {
    AUTO(map_free) Map chains = index_by_name(comparison);
    FOR_EACH (effect, comparison->diff->changes) {
        Placement *placement = placement_at(comparison->folding, index_of(comparison, effect));
        const ChangeChain *it = placement->name ? map_get(&chains, placement->name->name) : NULL;
        const Change *best = NULL;
        for (size_t tried = 0; it && (!best || tried < MOST_NAMESAKES); it = it->next, tried++)
            if (fits(it->change, effect, placement->name) &&
                (!best || merit_of(comparison, it->change) >= merit_of(comparison, best)))
                best = it->change;
        if (best)
            placement->cause = 1 + index_of(comparison, best);
    }
}

/* The index of the change that a chain of causes ends in; `index` itself for a cycle. */
static size_t root_of(const Folding *folding, size_t index) {
    size_t root = index;
    for (int step = 0; step < LONGEST_CHAIN; step++) {
        size_t cause = folding->placements.items[root].cause;
        if (!cause)
            return root;
        root = cause - 1;
    }
    return index;
}

void fold_changes(Comparison *comparison) {
    Folding *folding = comparison->folding;
    ChangeVec *changes = &comparison->diff->changes;
    placement_at(folding, changes->count); /* grow the vector now, so that pointers stay valid */
    find_named_causes(comparison);
    /* Causes are copied, because callers sort and filter the list. */
    AUTO(map_free) Map copies = {0};
    for (size_t i = 0; i < changes->count; i++) {
        size_t root = root_of(folding, i);
        Treatment ending = folding->placements.items[root].treatment;
        Change *change = &changes->items[i];
        bool has_listed_root = ending == LISTED || ending == FOLDED;
        change->folded = root != i || !has_listed_root;
        if (root == i || !has_listed_root)
            continue;
        MapValue *copy = map_slot(&copies, root + 1);
        if (!copy->constant)
            copy->constant =
                arena_copy(&comparison->diff->arena, &changes->items[root], sizeof(Change));
        change->cause = copy->constant;
    }
    size_t kept = 0;
    for (size_t i = 0; i < changes->count; i++)
        if (folding->placements.items[i].treatment != DROPPED)
            changes->items[kept++] = changes->items[i];
    changes->count = kept;
}
