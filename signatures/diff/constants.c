/* Compares enumerators, constants and macros, whose values are compiled into callers. */
#include "signatures/diff/name_words.h"
#include "signatures/diff/passes.h"
#include "signatures/model/cxx/names.h"
#include "support/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { SMALLEST_PACKED_VERSION = 10000 };

struct EnumIndex {
    Map facts[2]; /* by side; see enum_facts */
    Map peers;    /* see peers_of */
};

static long long value_of(const Entity *constant) {
    return constant->value ? strtoll(constant->value, NULL, 10) : 0;
}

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
        Str key = twin_key(entity->owner, entity->value);
        if (!map_has(facts, key) || !snapshot_named(opposite, entity->space, entity->name).count)
            map_put(facts, key, entity);
        /* Skip reserved values, and those that only force the enum to 32 bits. */
        const Entity *largest = map_get(facts, entity->owner);
        if (value_of(entity) < INT32_MAX && !name_has_word(entity->name, "reserved") &&
            (!largest || value_of(entity) > value_of(largest)))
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
            Str key = peer_key(other, (uint64_t)value_of(other));
            EnumeratorChain peer = {other, map_get(index, key)};
            map_put(index, key, arena_copy(&comparison->scratch, &peer, sizeof peer));
        }
    return map_get(index, peer_key(enumerator, value));
}

/* Whether the enumerator's value equals or directly follows another's, as a count's does. In {SUM,
 * MIN, MAX}, MAX is an ordinary value: a MIN that marks the start of a range would not be adjacent
 * to its MAX. */
static bool closes_a_run(Comparison *comparison, const Entity *enumerator) {
    bool follows = false;
    for (uint64_t step = 0; step <= 1; step++) {
        const EnumeratorChain *peer =
            peers_of(comparison, enumerator, (uint64_t)value_of(enumerator) - step);
        for (; peer; peer = peer->next) {
            const Entity *other = peer->enumerator;
            if (value_of(other) > 0 && str_length(other->name) == str_length(enumerator->name) &&
                other != enumerator && name_has_word(other->name, "min minimum") &&
                name_has_word(enumerator->name, "max maximum"))
                return false;
            follows |= other != enumerator;
        }
    }
    /* After a gap in the values, only a named enum's enumerator can be a count. */
    return follows || enumerator->owner;
}

/* MAX_COLORS, and FOO_MAX_MODES in enum foo_mode, are counts; ATTR_MAX_THREADS is not. */
static bool is_named_as_count(const Entity *enumerator) {
    const char *name = cxx_leaf(enumerator->name);
    if (name_has_word(name, "num number count cnt total sentinel n nb nr last"))
        return true;
    if (!name_has_word(name, "max maximum end size limit"))
        return false;
    const char *noun = name_last_word(name);
    Str singular = str_intern_n(noun, strlen(noun) - 1);
    return starts_with(name, "MAX") ||
           (enumerator->owner && strcasestr(enumerator->owner, singular)) ||
           name_has_word(noun, "max maximum end size limit enum val value values id type types");
}

static bool is_sentinel(Comparison *comparison, Pair pair) {
    if (pair.old->kind != ENTITY_ENUMERATOR)
        return false;
    /* These names always mark a sentinel, even if flag bits make other enumerators larger. */
    if (name_has_word(name_last_word(pair.old->name), "lastone lastentry"))
        return true;
    return is_named_as_count(pair.old) && tops_its_enum(comparison, SIDE_OLD, pair.old) &&
           tops_its_enum(comparison, SIDE_NEW, pair.new) && closes_a_run(comparison, pair.old);
}

/* FOO_PATCH is part of a version when FOO_MAJOR and FOO_MINOR exist; ROW_MAJOR is not. */
static bool is_version_part(const Comparison *comparison, const Entity *constant) {
    const char *last = strrchr(constant->name, '_');
    if (!last ||
        !name_has_word(last, "major minor patch micro build revision release suffix tweak"))
        return false;
    Str minor = str_format("%.*s_MINOR", (int)(last - constant->name), constant->name);
    return snapshot_named(comparison->old, constant->space, minor).count;
}

/* FOO_API is a version if it is large enough to pack several numbers; else it may be a code. */
static bool is_api_level(const Entity *constant) {
    return constant->kind == ENTITY_MACRO && HAS(constant, CONSTANT) &&
           (ends_with(constant->name, "_API_LEVEL") ||
            (ends_with(constant->name, "_API") && value_of(constant) >= SMALLEST_PACKED_VERSION));
}

static bool is_version(const Comparison *comparison, const Entity *constant) {
    if (constant->kind == ENTITY_ENUMERATOR && constant->owner)
        return false;
    if (name_has_word(constant->name, "error err invalid bad unsupported mismatch attr attribute "
                                      "flag flags status opt option get"))
        return false;
    bool is_text = constant->value && *constant->value == '"';
    return name_has_word(constant->name, "version ver vernum patchlevel commit git timestamp") ||
           (is_text && strpbrk(constant->value, "0123456789") &&
            name_has_word(constant->name, "date source build revision hash")) ||
           is_api_level(constant) || is_version_part(comparison, constant);
}

bool is_constant(const Entity *entity) {
    return entity->kind == ENTITY_ENUMERATOR || (HAS(entity, CONSTANT) && entity->value);
}

static Circumstances value_circumstances(Comparison *comparison, Pair pair) {
    if (is_version(comparison, pair.old))
        return GIVEN(VERSION_NUMBER);
    if (is_sentinel(comparison, pair))
        return GIVEN(SENTINEL);
    if (pair.old->kind == ENTITY_ENUMERATOR)
        return 0;
    if (strpbrk(pair.old->value, "\".en"))
        return GIVEN(NOT_A_CODE);
    return name_has_word(cxx_leaf(pair.old->name), "max min default limit num count") ? GIVEN(LIMIT)
                                                                                      : 0;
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

static bool is_plumbing(const Entity *macro) {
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
        if (is_version(comparison, old))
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
    map_free(&comparison->enums->peers);
    memory_release(&comparison->enums);
}
