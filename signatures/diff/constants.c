/* Compares enumerators, constants and macros, whose values are compiled into callers. */
#include "signatures/diff/name_words.h"
#include "signatures/diff/passes.h"
#include "signatures/model/cxx/names.h"
#include "support/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct EnumIndex {
    Map facts[2]; /* by side; see enum_facts */
    Map peers;    /* see peers_of */
    Map sizes[2]; /* by side: an enum's name -> the number of its enumerators */
};

static Str twin_key(Str enum_name, Str value) {
    return str_format("%s=%s", enum_name ? enum_name : "", value ? value : "");
}

/* Maps each enum's name to its largest enumerator, and "enum=value" to an enumerator. */
static const Map *enum_facts(Comparison *comparison, Side side) {
    Map *facts = &comparison->enums->facts[side];
    if (facts->count)
        return facts;
    const Snapshot *opposite = comparison_side(comparison, !side);
    FOR_EACH (entity, comparison_side(comparison, side)->spaces[comparison->space]) {
        if (entity->kind != ENTITY_ENUMERATOR || !entity->owner)
            continue;
        ++*map_counter(&comparison->enums->sizes[side], entity->owner);
        Str key = twin_key(entity->owner, entity->value);
        if (!map_has(facts, key) || !snapshot_named(opposite, entity->space, entity->name).count)
            map_put(facts, key, entity);
        /* Skip reserved values, and those that only force the enum to 32 bits. */
        const Entity *largest = map_get(facts, entity->owner);
        if (constant_value(entity) < INT32_MAX && !name_says(entity->name, "unused-value") &&
            (!largest || constant_value(entity) > constant_value(largest)))
            map_put(facts, entity->owner, entity);
    }
    return facts;
}

const Entity *enumerator_twin(Comparison *comparison, Side side, const Entity *enumerator) {
    Str renamed = tag_on_other_side(comparison, !side, enumerator->owner);
    return map_get(enum_facts(comparison, side),
                   twin_key(renamed ? renamed : enumerator->owner, enumerator->value));
}

static bool tops_its_enum(Comparison *comparison, Side side, const Entity *enumerator) {
    if (!enumerator->owner)
        return true;
    const Entity *largest = map_get(enum_facts(comparison, side), enumerator->owner);
    return largest && largest->value == enumerator->value;
}

typedef struct EnumeratorChain {
    const Entity *enumerator;
    const struct EnumeratorChain *next;
} EnumeratorChain;

static Str peer_key(const Entity *enumerator, uint64_t value) {
    return twin_key(enumerator->owner,
                    str_format("%" PRIu64 " %s", value, enumerator->file ? enumerator->file : ""));
}

/* The old enumerators of the same enum and file that have the value. */
static const EnumeratorChain *peers_of(Comparison *comparison, const Entity *enumerator,
                                       uint64_t value) {
    Map *index = &comparison->enums->peers;
    if (map_needs_filling(index))
        FOR_EACH (other, comparison->old->spaces[comparison->space]) {
            if (other->kind != ENTITY_ENUMERATOR)
                continue;
            Str key = peer_key(other, (uint64_t)constant_value(other));
            EnumeratorChain peer = {other, map_get(index, key)};
            map_put(index, key, arena_copy(&comparison->scratch, &peer, sizeof peer));
        }
    return map_get(index, peer_key(enumerator, value));
}

static size_t size_of_its_enum(Comparison *comparison, Side side, const Entity *enumerator) {
    enum_facts(comparison, side);
    return map_number(&comparison->enums->sizes[side], enumerator->owner);
}

static bool enum_is_resized(Comparison *comparison, Pair pair) {
    return pair.old->owner && pair.new->owner &&size_of_its_enum(comparison, SIDE_OLD, pair.old) !=
                                  size_of_its_enum(comparison, SIDE_NEW, pair.new);
}

/* In {SUM, MIN, MAX}, MAX is an ordinary value: a MIN that marks the start of a range would not be
 * adjacent to its MAX. Likewise END in {START, MIDDLE, END}. */
static bool is_opposite(const Entity *enumerator, const Entity *other) {
    if (name_says(name_last_word(enumerator->name), "far-position") &&
        name_says(name_last_word(other->name), "middle-position"))
        return true;
    return constant_value(other) > 0 && str_length(other->name) == str_length(enumerator->name) &&
           name_says(other->name, "minimum") && name_says(enumerator->name, "maximum");
}

/* Whether a new enumerator comes directly after another, or equals the last one. */
static bool still_follows(const Comparison *comparison, const Entity *new) {
    FOR_EACH (other, comparison->new->spaces[comparison->space])
        if (other->kind == ENTITY_ENUMERATOR && other != new && other->owner == new->owner &&
            other->file == new->file &&
            (uint64_t)constant_value(new) - (uint64_t)constant_value(other) <= 1)
            return true;
    return false;
}

/* FOO_LAST = FOO_B, then FOO_LAST = FOO_C: another name for a value, which ends a range. */
static bool bounds_a_range(Comparison *comparison, Pair pair) {
    if (!name_says(name_last_word(pair.old->name), "range-end"))
        return false;
    bool had_twin = false, has_twin = false;
    FOR_EACH (other, comparison->new->spaces[comparison->space]) {
        if (other->kind != ENTITY_ENUMERATOR || other == pair.new ||
            other->owner != pair.new->owner || other->file != pair.new->file)
            continue;
        const Entity *was = snapshot_find(comparison->old, other->space, other->name, other->scope);
        had_twin |= was && was->value == pair.old->value;
        has_twin |= other->value == pair.new->value;
    }
    return had_twin && has_twin;
}

/* A count tops its enum on both sides. It equals or directly follows another value, or else moved
 * when the enum gained or lost one. Without either it is a bound of something else. */
static Circumstances sentinel_circumstances(Comparison *comparison, Pair pair) {
    const Entity *old = pair.old;
    if (name_says(name_last_word(old->name), "last-value") && enum_is_resized(comparison, pair))
        return GIVEN(SENTINEL);
    const Entity *largest =
        old->owner ? map_get(enum_facts(comparison, SIDE_OLD), old->owner) : NULL;
    if (name_says(old->name, "filler-value") && largest &&
        constant_value(old) > constant_value(largest))
        return GIVEN(SENTINEL);
    if (!is_named_as_count(old) || !tops_its_enum(comparison, SIDE_OLD, old) ||
        !tops_its_enum(comparison, SIDE_NEW, pair.new))
        return 0;
    bool follows = false;
    for (uint64_t step = 0; step <= 1; step++) {
        const EnumeratorChain *peer =
            peers_of(comparison, old, (uint64_t)constant_value(old) - step);
        for (; peer; peer = peer->next) {
            const Entity *other = peer->enumerator;
            if (other != old && (is_opposite(old, other) || (step && is_named_as_peer(old, other))))
                return 0;
            follows |= other != old;
        }
    }
    if (enum_is_resized(comparison, pair) || (follows && still_follows(comparison, pair.new)))
        return GIVEN(SENTINEL);
    return old->owner ? GIVEN(LIMIT) : 0;
}

long long constant_value(const Entity *constant) {
    return constant->value ? strtoll(constant->value, NULL, 10) : 0;
}

bool is_constant(const Entity *entity) {
    return entity->kind == ENTITY_ENUMERATOR || (HAS(entity, CONSTANT) && entity->value);
}

static Circumstances value_circumstances(Comparison *comparison, Pair pair) {
    if (is_release_version(comparison, pair))
        return GIVEN(VERSION_NUMBER);
    if (is_mask_of_all(comparison, pair))
        return GIVEN(LIMIT);
    if (pair.old->kind == ENTITY_ENUMERATOR) {
        Circumstances given = sentinel_circumstances(comparison, pair);
        return !given && bounds_a_range(comparison, pair) ? GIVEN(LIMIT) : given;
    }
    if (strpbrk(pair.old->value, "\".en"))
        return GIVEN(NOT_A_CODE);
    if (is_limit(comparison, pair) || is_end_marker(comparison, pair))
        return GIVEN(LIMIT);
    return is_build_switch(comparison, pair) ? GIVEN(BUILD_SWITCH) : 0;
}

void compare_constants(Comparison *comparison, Pair pair) {
    if (pair.old->value == pair.new->value)
        return;
    pair.given |= value_circumstances(comparison, pair);
    comparison_record(comparison,
                      pair.new->kind == ENTITY_ENUMERATOR ? CHANGE_ENUMERATOR_VALUE_CHANGED
                      : pair.new->kind == ENTITY_VARIABLE ? CHANGE_CONSTANT_VALUE_CHANGED
                                                          : CHANGE_MACRO_VALUE_CHANGED,
                      pair);
}

/* The definition with its parameters numbered, so that renaming one is no change. */
static Str neutral_body(const Entity *macro) {
    AUTO(text_free) Text body = {0};
    for (const char *at = macro->value ? macro->value : ""; *at;) {
        size_t length = identifier_length(at);
        const Member *parameter =
            length ? entity_member(macro, MEMBER_PARAMETER, str_intern_n(at, length)) : NULL;
        length = length ? length : 1;
        if (parameter)
            text_printf(&body, "$%td", parameter - macro->members.items);
        else
            text_add_n(&body, at, length);
        at += length;
    }
    return text_intern(&body);
}

bool is_plumbing(const Entity *macro) {
    const char *body = macro->value;
    return !body || *body == '{' || strstr(body, "){") || strstr(body, "__attribute") ||
           strstr(body, "__declspec") || strstr(body, "_Pragma") || starts_with(body, "[[");
}

void compare_macros(Comparison *comparison, Pair pair) {
    const Entity *old = pair.old, *new = pair.new;
    if (HAS(old, FUNCTION_LIKE) != HAS(new, FUNCTION_LIKE) ||
        HAS(old, VARIADIC) != HAS(new, VARIADIC) || old->members.count != new->members.count) {
        if (HAS(old, FUNCTION_LIKE) && HAS(new, VARIADIC) &&
            new->members.count <= old->members.count)
            pair.given |= GIVEN(STILL_COMPILES);
        comparison_record(comparison, CHANGE_MACRO_PARAMETERS_CHANGED, pair);
    } else if (neutral_body(old) != neutral_body(new)) {
        if (is_release_version(comparison, pair))
            pair.given |= GIVEN(VERSION_NUMBER);
        else if (is_plumbing(old) && is_plumbing(new))
            pair.given |= GIVEN(PLUMBING);
        comparison_record(comparison, CHANGE_MACRO_DEFINITION_CHANGED, pair);
    }
}

void constants_open(Comparison *comparison) {
    comparison->enums = memory_zeroed(1, sizeof *comparison->enums);
}

void constants_close(Comparison *comparison) {
    map_free(&comparison->enums->facts[SIDE_OLD]);
    map_free(&comparison->enums->facts[SIDE_NEW]);
    map_free(&comparison->enums->sizes[SIDE_OLD]);
    map_free(&comparison->enums->sizes[SIDE_NEW]);
    map_free(&comparison->enums->peers);
    memory_release(&comparison->enums);
}
