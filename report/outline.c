#include "report/outline.h"

#include "report/wording.h"
#include "signatures/resolve/python_names.h"

#include <limits.h>
#include <string.h>

/* Thresholds above which similar changes read better as a list of names. */
enum { SMALLEST_GROUP = 3, SMALLEST_GROUP_OF_EDITS = 9, MOST_HARMLESS_IN_FULL = 8 };

static bool concerns_member(const Change *change) {
    return change->member ||
           (change->before && change->after && change->kind != CHANGE_SYMBOL_MOVED);
}

/* Python changes are grouped by member name, as when one keyword is removed from many classes. */
static Str shared_name(const Change *change) {
    if (change->member)
        return change->member;
    bool is_method = change->kind == CHANGE_METHOD_REMOVED ||
                     change->kind == CHANGE_ATTRIBUTE_REMOVED ||
                     change->kind == CHANGE_NAME_OBSCURED;
    return is_method ? str_intern(python_leaf(change->name)) : NULL;
}

static Str place_of(const Change *change) {
    if (change->space == SPACE_PYTHON)
        return shared_name(change);
    if (change->space == SPACE_HEADER || change->space == SPACE_LIBRARY)
        return NULL;
    bool by_owner =
        change->space == SPACE_SYMBOL || change->kind == CHANGE_ENUMERATOR_VALUE_CHANGED;
    return by_owner ? change->owner : change->file;
}

/* Changes with equal keys may form a group. Compatible changes are grouped regardless of place. */
static Str group_key(const Change *change) {
    Str place = change->impact ? place_of(change) : NULL;
    return str_format("%d %p %u %d %d %s", change->is_public, (const void *)change->accepted,
                      change->impact, change->kind, change->space == SPACE_PYTHON,
                      place ? place : "");
}

static Str name_key(const Change *change) {
    return str_format("%d %p %s:%s", change->is_public, (const void *)change->accepted,
                      space_namespaces[change->space], change->name);
}

static void add_to_block(Outline *outline, Map *indexes, Str key, Block blank,
                         const Change *change) {
    size_t *number = map_counter(indexes, key);
    if (!*number || !outline->blocks.items) {
        VEC_PUSH(&outline->blocks, blank);
        *number = outline->blocks.count;
    }
    VEC_PUSH(&outline->blocks.items[*number - 1].changes, change);
}

/* Python names with shallow files and short paths affect the most users, so they sort first. */
static size_t depth_of(const Change *change) {
    if (change->space != SPACE_PYTHON)
        return 0;
    size_t depth =
        count_char(change->file ? change->file : "", '/') + count_char(change->name, '.');
    for (const char *at = change->name; (at = strchr(at, '.')); at++)
        depth -= starts_with(at, ".__init__");
    return depth;
}

typedef struct DeepChange {
    const Change *change;
    size_t depth;
} DeepChange;

static int compare_depths(const void *left_slot, const void *right_slot) {
    const DeepChange *left = left_slot, *right = right_slot;
    int order = ORDER_OF(left->depth, right->depth);
    return order ? order : ORDER_OF(left->change, right->change);
}

static void sort_by_depth(ChangeRefs *changes) {
    AUTO_VEC VEC(DeepChange) sorted = {0};
    FOR_EACH (change, *changes)
        VEC_PUSH(&sorted, (DeepChange){*change, depth_of(*change)});
    VEC_SORT(&sorted, compare_depths);
    for (size_t i = 0; i < sorted.count; i++)
        changes->items[i] = sorted.items[i].change;
}

/* A sort key: library-wide changes first, then edits, which are harder to spot than removals. */
static int prominence(const Block *block) {
    const Change *first = block->changes.items[0];
    if (first->space == SPACE_LIBRARY || block->is_group)
        return block->is_group ? INT_MAX : 0;
    return 2 * (int)depth_of(first) + (concerns_member(first) ? 1 : 2);
}

static int compare_blocks(const void *left_slot, const void *right_slot) {
    const Block *left = left_slot, *right = right_slot;
    int order = ORDER_OF(right->is_public, left->is_public);
    order = order ? order : ORDER_OF(left->is_accepted, right->is_accepted);
    order = order ? order : ORDER_OF(right->severity, left->severity);
    order = order ? order : ORDER_OF(prominence(left), prominence(right));
    order = order ? order : ORDER_OF(right->changes.count, left->changes.count);
    return order ? order : ORDER_OF(left->changes.items[0], right->changes.items[0]);
}

/* Counts the distinct names under each group's key. */
static void count_names(const ChangeRefs *changes, Map *sizes) {
    AUTO(map_free) Map latest = {0};
    FOR_EACH (change, *changes) {
        Str key = group_key(*change);
        if (map_get(&latest, key) != (*change)->name)
            ++*map_counter(sizes, key);
        map_put(&latest, key, (*change)->name);
    }
}

static bool belongs_in_group(const Change *change, size_t size, size_t of_severity) {
    if (!change->impact)
        return of_severity > MOST_HARMLESS_IN_FULL;
    bool is_edit = change->space == SPACE_PYTHON
                       ? !shared_name(change) || of_severity < SMALLEST_GROUP_OF_EDITS
                       : concerns_member(change) && change->kind != CHANGE_ENUMERATOR_VALUE_CHANGED;
    return size >= (is_edit ? SMALLEST_GROUP_OF_EDITS : SMALLEST_GROUP);
}

Outline outline_diff(const Diff *diff, bool with_private, bool grouped) {
    Outline outline = {0};
    AUTO_VEC ChangeRefs listed = {0};
    FOR_EACH (change, diff->changes) {
        if (change_is_listed(change, with_private))
            VEC_PUSH(&listed, change);
        if (change->accepted)
            continue;
        if (!change->folded)
            ++*(change->is_public ? &outline.counts[change_severity(change)]
                                  : &outline.private_count);
        if (change_is_listed(change, false))
            outline.kind_counts[change_severity(change)][change->kind]++;
    }
    AUTO(map_free) Map sizes = {0};
    AUTO(map_free) Map indexes = {0};
    count_names(&listed, &sizes);
    FOR_EACH (slot, listed) {
        const Change *change = *slot;
        Block blank = {.severity = change_severity(change),
                       .is_public = change->is_public,
                       .is_accepted = change->accepted != NULL};
        Str key = group_key(change);
        size_t of_severity =
            change->is_public ? outline.counts[blank.severity] : outline.private_count;
        /* The worst change to a name comes first, and its milder ones join that block. */
        bool joins = change->member && (change->impact || change->space != SPACE_PYTHON) &&
                     map_has(&indexes, name_key(change));
        blank.is_group =
            grouped && !joins && belongs_in_group(change, map_number(&sizes, key), of_severity);
        if (blank.is_group && change->impact)
            blank.place = place_of(change);
        add_to_block(&outline, &indexes, blank.is_group ? key : name_key(change), blank, change);
    }
    FOR_EACH (block, outline.blocks)
        if (block->is_group)
            sort_by_depth(&block->changes);
    VEC_SORT(&outline.blocks, compare_blocks);
    return outline;
}

void outline_free(Outline *outline) {
    FOR_EACH (block, outline->blocks)
        VEC_FREE(&block->changes);
    VEC_FREE(&outline->blocks);
}

BlockDigest block_digest(const Block *block) {
    BlockDigest digest = {.circumstances = ~(Circumstances)0};
    FOR_EACH (change, block->changes) {
        digest.impact |= (*change)->impact;
        digest.circumstances &= (*change)->circumstances;
        if ((*change)->affects.count > digest.affects.count)
            digest.affects = (*change)->affects;
    }
    return digest;
}

Str block_details(const Block *block) {
    AUTO_VEC VEC(Detail) details = {0};
    bool seen[DETAIL_KIND_COUNT] = {0};
    FOR_EACH (change, block->changes) {
        FOR_EACH (detail, (*change)->details) {
            /* The old and new declarations already show what the name resolves to. */
            if (detail->kind != DETAIL_TARGET && (detail->subject || !seen[detail->kind]))
                VEC_PUSH(&details, *detail);
            seen[detail->kind] = true;
        }
    }
    /* A size or alignment finding already states its only detail. */
    ChangeKind kind = block->changes.items[0]->kind;
    bool said =
        details.count == 1 && (kind == CHANGE_SIZE_CHANGED || kind == CHANGE_ALIGNMENT_CHANGED);
    return said ? NULL : word_details((DetailList){details.items, details.count});
}

StrVec outline_kinds(const Outline *outline, Severity severity) {
    size_t left[CHANGE_KIND_COUNT];
    memcpy(left, outline->kind_counts[severity], sizeof left);
    StrVec kinds = {0};
    for (;;) {
        size_t most = 0;
        for (size_t kind = 1; kind < CHANGE_KIND_COUNT; kind++)
            most = left[kind] > left[most] ? kind : most;
        if (!left[most])
            return kinds;
        VEC_PUSH(&kinds, str_format("%zu %s", left[most], rules[most].kind));
        left[most] = 0;
    }
}
