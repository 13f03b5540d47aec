#include "signatures/diff/conditions.h"

#include "signatures/diff/cxx/passes.h"
#include "signatures/model/conditions.h"

#include <inttypes.h>

/* Members and enumerators follow their class or enum. */
static void fold_under_holder(Comparison *comparison, const Change *change) {
    if (change->owner)
        fold_under_name(comparison, change,
                        (CauseName){SPACE_SOURCE, change->owner, .same_kind = true});
}

/* The condition, unless all who could use the declaration meet it anyway. */
static Str hurdle(const Snapshot *release, const Entity *entity, const Entity *old) {
    Str condition = entity->condition;
    if (!condition || condition_is_feature(condition))
        return condition;
    if (str_equal(condition, CONDITION_CXX)) {
        const Entity *header = snapshot_find(release, SPACE_HEADER, old->file, NULL);
        return header && HAS(header, READ_AS_C) ? condition : NULL;
    }
    bool needs_nvcc = is_device_only(old) || HAS(old, KERNEL) || ends_with(old->file, ".cuh");
    return needs_nvcc && !starts_with(condition, CONDITION_CXX) ? NULL : condition;
}

/* Which features a parse turns on depends on the whole release, so one in common is enough. */
static bool share_a_feature(Str old, Str new) {
    for (const char *at = old; *at; at += *at ? 1 : 0) {
        size_t length = identifier_length(at);
        if (length && word_in(str_intern_n(at, length), new))
            return true;
        at += length;
    }
    return false;
}

static void compare_condition(Comparison *comparison, Pair pair) {
    Str old = hurdle(comparison->old, pair.old, pair.old);
    Str new = hurdle(comparison->old, pair.new, pair.old);
    bool are_features = condition_is_feature(old) && condition_is_feature(new);
    if (old == new || str_equal(old, CONDITION_UNNAMED) || str_equal(new, CONDITION_UNNAMED) ||
        (are_features && share_a_feature(old, new)))
        return;
    bool is_met = !new || (str_equal(old, CONDITION_DEVICE) && str_equal(new, CONDITION_NVCC)) ||
                  (old && !condition_is_feature(old) && str_equal(new, CONDITION_CXX));
    pair.given = is_met ? GIVEN(STILL_COMPILES) : 0;
    Change *change = comparison_record(comparison, CHANGE_CONDITION_CHANGED, pair);
    change->before = old ? str_format("%s, with %s", change->name, old) : NULL;
    change->after = new ? str_format("%s, with %s", change->name, new) : NULL;
    fold_under_holder(comparison, change);
}

static Str spell_least_gpu(const Entity *entity) {
    return entity->least_gpu ? str_format("__CUDA_ARCH__ >= %" PRIu32, entity->least_gpu)
                             : str_intern("any GPU");
}

static void compare_least_gpu(Comparison *comparison, Pair pair) {
    if (pair.old->least_gpu == pair.new->least_gpu)
        return;
    pair.given = pair.new->least_gpu < pair.old->least_gpu ? GIVEN(STILL_COMPILES) : 0;
    Change *change = comparison_record(comparison, CHANGE_LEAST_GPU_CHANGED, pair);
    change->before = spell_least_gpu(pair.old);
    change->after = spell_least_gpu(pair.new);
    change->details = (DetailList){0};
    fold_under_holder(comparison, change);
}

enum { ON_HOST = 1, ON_DEVICE = 2, DEVICE_WRITES = 4, LAUNCH = 8, PER_BLOCK = 16, PER_GPU = 32 };

/* What users can do with a function or variable in its space. */
static unsigned abilities_of(const Entity *entity) {
    if (HAS(entity, KERNEL))
        return LAUNCH;
    if (HAS(entity, MANAGED))
        return ON_HOST | ON_DEVICE | DEVICE_WRITES | PER_GPU;
    if (HAS(entity, CONSTANT_MEMORY))
        return ON_DEVICE | PER_GPU;
    if (HAS(entity, SHARED_MEMORY))
        return ON_DEVICE | DEVICE_WRITES | PER_BLOCK;
    if (!HAS(entity, DEVICE))
        return ON_HOST;
    bool is_const = entity->type && (entity->type->qualifiers & QUALIFIER_CONST);
    return ON_DEVICE | (HAS(entity, HOST) ? ON_HOST : 0) |
           (entity->kind != ENTITY_VARIABLE ? 0
            : is_const                      ? PER_GPU
                                            : PER_GPU | DEVICE_WRITES);
}

static void compare_spaces(Comparison *comparison, Pair pair) {
    const Entity *old = pair.old, *new = pair.new;
    Flags spaces = cuda_space_flags();
    /* Either side can read a constant, and nobody can call a deleted function. */
    Flags undecided = FLAGS(FLAG_UNKNOWN_SPACE, FLAG_CONSTANT, FLAG_DELETED);
    if (flags_equal(flags_among(old->flags, spaces), flags_among(new->flags, spaces)) ||
        flags_overlap(FLAGS_UNION(old->flags, new->flags), undecided))
        return;
    pair.given = abilities_of(old) & ~abilities_of(new) ? 0 : GIVEN(STILL_COMPILES);
    comparison_record(comparison,
                      old->kind == ENTITY_FUNCTION ? CHANGE_EXECUTION_SPACE_CHANGED
                                                   : CHANGE_MEMORY_SPACE_CHANGED,
                      pair);
}

/* The declaration of a C function that C++ users now get with C++ linkage, or NULL. */
static const Entity *mangled_successor(const Comparison *comparison, const Entity *old) {
    if (old->kind != ENTITY_FUNCTION || old->overload || !has_symbol(old) || HAS(old, UNEXPORTED) ||
        HAS(old, MANGLED_IN_CXX))
        return NULL;
    const Entity *header = snapshot_find(comparison->old, SPACE_HEADER, old->file, NULL);
    if (header && HAS(header, READ_AS_C) && !HAS(old, EXTERN_C))
        return NULL;
    EntityList now = snapshot_named(comparison->new, SPACE_SOURCE, old->name);
    if (now.count != 1 || !has_symbol(now.items))
        return NULL;
    /* Where the library follows suit, its symbols tell of that. */
    bool keeps_symbol = snapshot_named(comparison->new, SPACE_SYMBOL, entity_symbol(old)).count;
    if (now.items->overload)
        return HAS(now.items, UNEXPORTED) && keeps_symbol ? now.items : NULL;
    return HAS(now.items, MANGLED_IN_CXX) ? now.items : NULL;
}

/* One finding for each header, which lists its functions. */
static void compare_linkage(Comparison *comparison) {
    AUTO_VEC VEC(Pair) lost = {0};
    FOR_EACH (old, comparison->old->spaces[SPACE_SOURCE]) {
        const Entity *new = HAS(old, PRIVATE) ? NULL : mangled_successor(comparison, old);
        if (new)
            VEC_PUSH(&lost, (Pair){old, new, 0});
    }
    AUTO(map_free) Map reported = {0};
    FOR_EACH (first, lost) {
        if (!map_add(&reported, first->new->file))
            continue;
        AUTO_VEC StrVec others = {0};
        FOR_EACH (other, lost)
            if (other != first && other->new->file == first->new->file)
                VEC_PUSH(&others, other->old->name);
        Change *change = comparison_record(comparison, CHANGE_LINKAGE_CHANGED, *first);
        change->before = str_format("extern \"C\" %s", change->before);
        change->affects = comparison_keep_names(comparison, &others);
    }
}

void compare_conditions_of(Comparison *comparison, Pair pair) {
    const Entity *old = pair.old, *new = pair.new;
    if (!old->file || !new->file || old->kind != new->kind || entity_equal(old, new) ||
        flags_overlap(FLAGS_UNION(old->flags, new->flags), FLAGS(FLAG_UNREADABLE, FLAG_OPAQUE)))
        return;
    pair.given = 0;
    compare_condition(comparison, pair);
    compare_least_gpu(comparison, pair);
    compare_spaces(comparison, pair);
    compare_constraints(comparison, pair);
}

void compare_conditions(Comparison *comparison) {
    FOR_EACH (old, comparison->old->spaces[SPACE_SOURCE]) {
        const Entity *new = snapshot_find(comparison->new, SPACE_SOURCE, old->name, old->scope);
        if (new)
            compare_conditions_of(comparison, (Pair){.old = old, .new = new});
    }
    compare_linkage(comparison);
}
