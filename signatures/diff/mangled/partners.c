#include "signatures/diff/mangled/exports.h"

/* Keeps the search linear when a name has thousands of overloads. */
enum { MOST_OVERLOADS = 64 };

void index_exports(ExportVec *exports, Str (*key)(const Export *), Map *index) {
    for (size_t i = exports->count; i-- > 0;) {
        Export *export = &exports->items[i];
        if (export->partner)
            continue;
        MapValue *head = map_slot(index, (uintptr_t)key(export));
        export->next = head->pointer;
        head->pointer = export;
    }
}

static Str whole_key(const Export *export) {
    return export->key;
}

static bool may_pair(const Export *old, const Export *new) {
    if (old->partner || new->partner || old->library != new->library ||
        old->demangled.role != new->demangled.role || HAS(old->symbol, OLD_VERSION))
        return false;
    /* Thunks that differ in their offsets alone have the same signature. */
    return old->demangled.text != new->demangled.text ||
           demangle_with_abi(old->symbol->name) != demangle_with_abi(new->symbol->name);
}

static void link_exports(Export *old, Export *new) {
    old->partner = new;
    new->partner = old;
}

/* Two lists of parameter types, and how many are the same at each end. */
typedef struct Alignment {
    StrVec old, new;
    size_t head, tail;
} Alignment;

static void alignment_free(Alignment *alignment) {
    VEC_FREE(&alignment->old);
    VEC_FREE(&alignment->new);
}

static Alignment align(const Demangled *before, const Demangled *after) {
    StrVec old = {0}, new = {0};
    demangled_parameters(before, &old);
    demangled_parameters(after, &new);
    size_t head = 0, tail = 0, shorter = old.count < new.count ? old.count : new.count;
    while (head < shorter && old.items[head] == new.items[head])
        head++;
    while (head + tail < shorter &&
           old.items[old.count - 1 - tail] == new.items[new.count - 1 - tail])
        tail++;
    return (Alignment){old, new, head, tail};
}

static size_t distance(const Demangled *old, const Demangled *new) {
    AUTO(alignment_free) Alignment lists = align(old, new);
    size_t unmatched = lists.old.count + lists.new.count - 2 * (lists.head + lists.tail);
    return 2 * unmatched + (old->qualifiers != new->qualifiers);
}

typedef struct Candidate {
    Export *old, *new;
    size_t distance;
} Candidate;

static int compare_candidates(const void *left_slot, const void *right_slot) {
    const Candidate *left = left_slot, *right = right_slot;
    int order = ORDER_OF(left->distance, right->distance);
    order = order ? order : ORDER_OF(left->old, right->old);
    return order ? order : ORDER_OF(left->new, right->new);
}

/* Among the overloads of a name, the closest pair up first. */
static void pair_overloads(ExportVec *olds, ExportVec *news) {
    AUTO(map_free) Map index = {0};
    AUTO_VEC VEC(Candidate) candidates = {0};
    index_exports(news, export_name_key, &index);
    FOR_EACH (old, *olds) {
        Export *new = old->partner ? NULL : map_get(&index, old->name_key);
        if (!new || !old->demangled.parameters)
            continue;
        Demangled expected = demangled_from_text(old->key);
        for (size_t i = 0; new &&i < MOST_OVERLOADS; new = new->next, i++)
            if (new->demangled.parameters && may_pair(old, new) &&
                HAS(old->symbol, INLINE) == HAS(new->symbol, INLINE))
                VEC_PUSH(&candidates, (Candidate){old, new, distance(&expected, &new->demangled)});
    }
    VEC_SORT(&candidates, compare_candidates);
    FOR_EACH (candidate, candidates)
        if (!candidate->old->partner && !candidate->new->partner)
            link_exports(candidate->old, candidate->new);
}

void pair_exports(ExportVec *olds, ExportVec *news) {
    AUTO(map_free) Map index = {0};
    index_exports(news, whole_key, &index);
    FOR_EACH (old, *olds)
        for (Export *new = map_get(&index, old->key); new; new = new->next)
            if (may_pair(old, new))
                link_exports(old, new);
    pair_overloads(olds, news);
}

void detail_parameters(Comparison *comparison, Change *change, const Export *old) {
    bool as_expected = old->key == old->partner->key;
    Demangled before = as_expected ? old->demangled : demangled_from_text(old->key);
    AUTO(alignment_free) Alignment lists = align(&before, &old->partner->demangled);
    for (size_t i = lists.head;; i++) {
        Str was = i + lists.tail < lists.old.count ? lists.old.items[i] : NULL;
        Str now = i + lists.tail < lists.new.count ? lists.new.items[i] : NULL;
        if (!was && !now)
            return;
        if (was != now)
            comparison_add_detail(comparison, change,
                                  (Detail){DETAIL_PARAMETER, str_format("%zu", i + 1), was, now});
    }
}
