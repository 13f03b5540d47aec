/* Tells version numbers, limits and counts from codes. A word in the name proposes the idiom. The
 * value, and the constants around it in both releases, must then bear it out. */
#include "signatures/diff/name_words.h"
#include "signatures/diff/passes.h"
#include "signatures/model/cxx/names.h"
#include "support/word_table.h"

#include <string.h>
#include <strings.h>

enum { SMALLEST_PACKED_VERSION = 10000, LARGEST_FAMILY = 1024 };

/* The constants of one file whose names begin alike. */
typedef struct Family {
    Map by_value; /* value_key -> the constant; NULL if several have the value */
    const Entity *constant;
    const char *idiom; /* the rows of words that the constant is suspected of */
    size_t prefix;     /* the length of what the names share */
    size_t plain;      /* the members whose names suggest no idiom */
} Family;

/* The unbroken sequence of values, 1 2 3 or 1 2 4, that a constant is part of. */
typedef struct Run {
    size_t below, above; /* the members on each side whose names suggest no idiom */
    bool is_last;
    Str other_holder;     /* what has here the value that the constant has in the other release */
    bool has_other_value; /* whether that is a code */
} Run;

static bool is_integer(const Entity *entity) {
    return is_constant(entity) && entity->value && !strpbrk(entity->value, "\".en");
}

static uintptr_t value_key(long long value) {
    return (uintptr_t)value * 2 + 1;
}

static bool is_plain(const Family *family, const Entity *other) {
    return !name_says(other->name + family->prefix, family->idiom);
}

/* Entities are sorted by name, so the family lies around the constant. */
static void gather(Family *family, EntityList all) {
    const Entity *constant = family->constant;
    for (ptrdiff_t step = -1; step <= 1; step += 2) {
        ptrdiff_t at = constant - all.items + (step > 0 ? 0 : step);
        for (size_t seen = 0; seen < LARGEST_FAMILY && at >= 0 && (size_t)at < all.count;
             seen++, at += step) {
            const Entity *other = &all.items[at];
            if (strncmp(other->name, constant->name, family->prefix) != 0)
                break;
            if (!is_integer(other) || other->file != constant->file || other->target ||
                (other->kind == ENTITY_ENUMERATOR && other->owner))
                continue;
            family->plain += is_plain(family, other);
            uintptr_t key = value_key(constant_value(other));
            bool is_taken = map_find(&family->by_value, key);
            map_slot(&family->by_value, key)->constant = is_taken ? NULL : other;
        }
    }
}

static const Entity *only_holder(const Family *family, long long value) {
    const MapValue *holder = map_find(&family->by_value, value_key(value));
    return holder ? holder->constant : NULL;
}

static Run counted_run(const Family *family, long long value) {
    Run run = {0};
    const Entity *other;
    for (long long at = value; at > INT64_MIN && (other = only_holder(family, --at));)
        run.below += is_plain(family, other);
    for (long long at = value; at < INT64_MAX && (other = only_holder(family, ++at));)
        run.above += is_plain(family, other);
    return run;
}

/* Flags start at the lowest bit. Sizes are powers of two as well, but do not. */
static Run doubled_run(const Family *family, long long value) {
    Run run = {0};
    const Entity *other;
    if (value < 1 || (value & (value - 1)))
        return run;
    for (long long at = value / 2; at; at /= 2) {
        if (!(other = only_holder(family, at)))
            return (Run){0};
        run.below += is_plain(family, other);
    }
    for (long long at = value; at <= INT64_MAX / 2 && (other = only_holder(family, at *= 2));)
        run.above += is_plain(family, other);
    return run;
}

static Run run_around(const Snapshot *release, Family family, long long other_value) {
    gather(&family, release->spaces[family.constant->space]);
    long long value = constant_value(family.constant);
    Run run = {0};
    if (only_holder(&family, value) == family.constant) {
        Run counted = counted_run(&family, value), doubled = doubled_run(&family, value);
        run = counted.below + counted.above >= doubled.below + doubled.above ? counted : doubled;
        run.is_last = value == INT64_MAX || !only_holder(&family, value + 1);
        const Entity *other = only_holder(&family, other_value);
        /* From 13.0.1 to 13.1.0, two parts of a version trade values by chance. */
        bool is_part = other && name_says(name_last_word(other->name), "version-part") &&
                       !is_plain(&family, other);
        run.other_holder = other && !is_part ? other->name : NULL;
        run.has_other_value = other && is_plain(&family, other);
    }
    map_free(&family.by_value);
    return run;
}

/* Whether the constant is one of a run of codes: it had codes on both sides, took one's value and
 * left its own to one, or was renumbered with its run. A count is, too, but stays the last. */
static bool is_in_run(const Comparison *comparison, Pair pair, const char *idiom,
                      bool may_be_count) {
    if (!is_integer(pair.old) || !is_integer(pair.new) || pair.old->name != pair.new->name)
        return false;
    const char *name = pair.old->name, *last = name_last_word(name);
    for (const char *at = name; name_next_word(&at) && at <= last;) {
        Family family = {.idiom = idiom, .prefix = (size_t)(at - name) + (*at == '_')};
        family.constant = pair.old;
        Run old = run_around(comparison->old, family, constant_value(pair.new));
        family.constant = pair.new;
        Run new = run_around(comparison->new, family, constant_value(pair.old));
        if (may_be_count && old.is_last && new.is_last && !old.above)
            continue;
        if ((old.below && old.above) || (old.has_other_value && new.has_other_value) ||
            (old.other_holder && old.other_holder == new.other_holder) ||
            (old.below + old.above > 0 && new.below + new.above > 1))
            return true;
    }
    return false;
}

/* FOO_PATCH is part of a version when FOO_MAJOR and FOO_MINOR exist; ROW_MAJOR is not. */
static bool has_major_and_minor(const Comparison *comparison, const Entity *constant) {
    const char *last = strrchr(constant->name, '_');
    int stem = last ? (int)(last - constant->name) : 0;
    Str major = str_format("%.*s_MAJOR", stem, constant->name);
    Str minor = str_format("%.*s_MINOR", stem, constant->name);
    return snapshot_named(comparison->old, constant->space, major).count &&
           snapshot_named(comparison->old, constant->space, minor).count;
}

/* Large enough to pack several numbers or a date, and no single bit. */
static bool is_packed(const Entity *constant) {
    long long value = is_integer(constant) ? constant_value(constant) : 0;
    return value >= SMALLEST_PACKED_VERSION && (value & (value - 1));
}

/* NUMVERSION and VERSIONHEX, but not CONVERSION. */
static bool has_joined_version(const char *name) {
    const WordRow *joined = word_table_row("native-idioms.txt", "version-joined");
    for (Str word; (word = name_next_word(&name));) {
        const char *at = strstr(word, "version"), *after = at ? at + strlen("version") : NULL;
        if (at && (at == word) != (*after == 0) &&
            word_row_has(joined,
                         *after ? str_intern(after) : str_intern_n(word, (size_t)(at - word))))
            return true;
    }
    return false;
}

/* A build's number or year. A small number may be a code, and a single bit a flag. */
static bool counts_builds(Pair pair) {
    enum { SMALLEST_COUNT = 32 };
    const char *name = cxx_leaf(pair.old->name), *last = name_last_word(name);
    if (!is_integer(pair.old) || !is_integer(pair.new) || name_says(name, "minimum maximum") ||
        constant_value(pair.new) <= constant_value(pair.old))
        return false;
    long long old = constant_value(pair.old);
    return name_says(last, "build-count")
               ? old >= SMALLEST_COUNT && (old & (old - 1))
               : name_has_word(name, "build") && name_has_word(last, "number num no id");
}

static bool has_version_form(const Comparison *comparison, const Entity *constant) {
    const char *name = cxx_leaf(constant->name), *last = name_last_word(name);
    bool is_text = constant->value && *constant->value == '"';
    if (name_says(name, "version") &&
        (!is_integer(constant) || name_says(last, "version version-form") ||
         has_major_and_minor(comparison, constant)))
        return true;
    if (has_joined_version(name) && (is_packed(constant) || !is_integer(constant)))
        return true;
    if (is_text && strpbrk(constant->value, "0123456789") && name_says(name, "build-text"))
        return true;
    if (name_says(name, "build-number") && (is_packed(constant) || !is_constant(constant)))
        return true;
    if (name_says(last, "version-part") && has_major_and_minor(comparison, constant))
        return true;
    return constant->kind == ENTITY_MACRO && HAS(constant, CONSTANT) &&
           (ends_with(name, "_API_LEVEL") || (ends_with(name, "_API") && is_packed(constant)));
}

/* Whether the words before the last one name the library: they start the name of its package, of
 * the constant's header, or of a function. */
static bool names_library(const Snapshot *release, const Entity *constant, size_t length) {
    const char *name = constant->name;
    const char *places[] = {release->release.package, constant->file};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (places[i] && strcasestr(places[i], str_intern_n(name, length)))
            return true;
    FOR_EACH (other, release->spaces[constant->space])
        if (other->kind == ENTITY_FUNCTION && !strncasecmp(other->name, name, length))
            return true;
    return false;
}

/* REQ_VERSION beside REQ_OPEN and REQ_CLOSE is a request, however the three are numbered. */
static bool is_among_codes(const Comparison *comparison, const Entity *constant) {
    enum { FEWEST_PEERS = 2 };
    const char *last = strrchr(constant->name, '_');
    if (!last || !is_integer(constant) || constant_value(constant) >= SMALLEST_PACKED_VERSION ||
        has_major_and_minor(comparison, constant))
        return false;
    size_t prefix = (size_t)(last - constant->name) + 1;
    if (name_says(str_intern_n(constant->name, prefix), "version"))
        return false;
    Family family = {.constant = constant, .idiom = "version version-part limit", .prefix = prefix};
    EntityList all = comparison->old->spaces[constant->space];
    gather(&family, all);
    bool is_distinct = only_holder(&family, constant_value(constant)) == constant;
    map_free(&family.by_value);
    return is_distinct && family.plain >= FEWEST_PEERS &&
           !names_library(comparison->old, constant, prefix - 1);
}

/* In GPG_ERROR_VERSION_NUMBER, the word for an error is part of the library's name. */
static bool is_number_of_version(const Entity *constant) {
    return is_packed(constant) &&
           (ends_with(constant->name, "_VERSION_NUMBER") ||
            ends_with(constant->name, "_VERSION_NUM") || ends_with(constant->name, "_VERSION_HEX"));
}

bool is_release_version(const Comparison *comparison, Pair pair) {
    const Entity *old = pair.old;
    return !(old->kind == ENTITY_ENUMERATOR && old->owner) &&
           (!name_says(old->name, "not-version") || is_number_of_version(old)) &&
           (counts_builds(pair) || has_version_form(comparison, old)) &&
           !is_among_codes(comparison, old) &&
           !is_in_run(comparison, pair, "version version-part", false);
}

/* Codes count up through values of several bits, and flags do not. */
static bool follows_a_code(const Snapshot *release, const Entity *constant) {
    uint64_t previous = (uint64_t)constant_value(constant) - 1;
    size_t prefix = strcspn(constant->name, "_");
    FOR_EACH (other, release->spaces[constant->space])
        if (other->file == constant->file && other->owner == constant->owner && is_integer(other) &&
            (uint64_t)constant_value(other) == previous &&
            (constant->owner || !strncmp(other->name, constant->name, prefix)))
            return (previous & (previous - 1)) != 0;
    return false;
}

bool is_mask_of_all(const Comparison *comparison, Pair pair) {
    if (!is_integer(pair.old) || !is_integer(pair.new) ||
        !name_says(cxx_leaf(pair.old->name), "every-bit"))
        return false;
    uint64_t old = (uint64_t)constant_value(pair.old), new = (uint64_t)constant_value(pair.new);
    return (old & (old - 1)) && (old & new) == old && !follows_a_code(comparison->old, pair.old) &&
           !follows_a_code(comparison->new, pair.new);
}

bool is_limit(const Comparison *comparison, Pair pair) {
    const char *name = cxx_leaf(pair.old->name);
    bool is_plural = ends_with(name, "S") || ends_with(name, "s");
    /* Errors are numbered below zero. Of the bounds only a minimum is, and -1 stands for none. */
    bool is_error = is_integer(pair.old) && is_integer(pair.new) && constant_value(pair.old) < -1 &&
                    constant_value(pair.new) < -1 && !name_says(name, "minimum");
    return name_says(name, "limit") && !is_error &&
           !is_in_run(comparison, pair, "limit", is_plural || is_named_as_count(pair.old));
}

/* The integer constant that the header defines last before `constant`, or NULL. */
static const Entity *defined_before(const Snapshot *release, const Entity *constant) {
    const Entity *found = NULL;
    FOR_EACH (other, release->spaces[SPACE_SOURCE])
        if (other->file == constant->file && other->line < constant->line && is_integer(other) &&
            (!found || other->line > found->line))
            found = other;
    return found;
}

static bool has_direction_beside(const Snapshot *release, const Entity *constant) {
    Family family = {.constant = constant,
                     .idiom = "end-marker",
                     .prefix = (size_t)(name_last_word(constant->name) - constant->name)};
    gather(&family, release->spaces[SPACE_SOURCE]);
    bool is_found = false;
    FOR_EACH (other, release->spaces[SPACE_SOURCE]) {
        if (strncmp(other->name, constant->name, family.prefix) != 0 || !is_integer(other))
            continue;
        const char *rest = other->name + family.prefix;
        is_found |=
            name_says(rest, "direction") || (name_says(rest, "near-position") &&
                                             only_holder(&family, constant_value(other)) == other);
    }
    map_free(&family.by_value);
    return is_found;
}

/* FOO_LAST, FOO_LAST_CODE and FOO_NEXT_FREE. */
static bool is_named_as_end(const char *name) {
    const char *last = name_last_word(name);
    Str before = str_intern_n(name, (size_t)(last - name));
    return name_says(last, "end-marker") || (name_says(last, "value-noun end-form") &&
                                             name_says(name_last_word(before), "end-marker"));
}

bool is_end_marker(const Comparison *comparison, Pair pair) {
    if (pair.old->space != SPACE_SOURCE || !is_integer(pair.old) || !is_integer(pair.new) ||
        !is_named_as_end(pair.old->name) || has_direction_beside(comparison->old, pair.old))
        return false;
    const Entity *old = defined_before(comparison->old, pair.old);
    const Entity *new = defined_before(comparison->new, pair.new);
    if (!old || !new || constant_value(old) > constant_value(pair.old))
        return false;
    /* It keeps its distance from the last value, which is another one now. */
    return old->name != new->name &&
           (uint64_t)constant_value(pair.old) - (uint64_t)constant_value(old) ==
               (uint64_t)constant_value(pair.new) - (uint64_t)constant_value(new) &&
           !is_in_run(comparison, pair, "end-marker", true);
}

/* Whether the header goes on to the next flag, 2, under a name that begins alike. */
static bool precedes_next_flag(const Snapshot *release, const Entity *constant) {
    const Entity *next = NULL;
    FOR_EACH (other, release->spaces[SPACE_SOURCE])
        if (other->file == constant->file && other->line > constant->line && is_integer(other) &&
            (!next || other->line < next->line))
            next = other;
    const char *name = constant->name, *next_name = next ? next->name : NULL;
    return next && constant_value(next) == 2 &&
           !name_says(next_name, "version version-part limit") &&
           name_next_word(&name) == name_next_word(&next_name);
}

/* USE_READ 0, USE_WRITE 1 and USE_BOTH 2 are codes. Switches share their values. */
bool is_numbered_like_a_code(const Comparison *comparison, const Entity *old) {
    if (precedes_next_flag(comparison->old, old))
        return true;
    const char *last = strrchr(old->name, '_');
    if (!last || !is_integer(old))
        return false;
    Family family = {.constant = old, .idiom = "limit", .prefix = (size_t)(last - old->name) + 1};
    gather(&family, comparison->old->spaces[old->space]);
    bool is_code =
        only_holder(&family, constant_value(old)) == old && only_holder(&family, 2) != NULL;
    map_free(&family.by_value);
    return is_code;
}

/* MAX_COLORS, and FOO_MAX_MODES in enum foo_mode, are counts; ATTR_MAX_THREADS is not. */
bool is_named_as_count(const Entity *constant) {
    const char *name = cxx_leaf(constant->name);
    if (name_says(name, "count"))
        return true;
    if (!name_says(name, "bound"))
        return false;
    const char *noun = name_last_word(name);
    Str singular = str_intern_n(noun, strlen(noun) - 1);
    return starts_with(name, "MAX") || (constant->owner && strcasestr(constant->owner, singular)) ||
           name_says(noun, "bound value-noun");
}

bool is_named_as_peer(const Entity *enumerator, const Entity *neighbour) {
    const char *name = cxx_leaf(enumerator->name), *other = cxx_leaf(neighbour->name);
    if (!enumerator->owner || !name_says(name_last_word(name), "count bound"))
        return false;
    const char *first = name, *other_first = other;
    if (name_next_word(&first) != name_next_word(&other_first))
        return false;
    return !name_says_only(name, "count bound value-noun",
                           str_format("%ss %s", enumerator->owner, other));
}
