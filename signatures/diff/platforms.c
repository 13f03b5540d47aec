/* Compares what a library asks of the system before it can load: versions of the C and C++
 * runtimes, and the needs of model/load_needs.h. */
#include "signatures/diff/binaries.h"
#include "signatures/model/load_needs.h"
#include "signatures/versions/version.h"
#include "support/word_table.h"

#include <stdlib.h>
#include <string.h>

static Change *record(Comparison *comparison, ChangeKind kind, Pair pair, Str member, Str before,
                      Str after) {
    Change *change = record_library_fact(comparison, kind, pair, member, before, after);
    change->is_public = true; /* even for a private library, which must also load */
    return change;
}

/* The newest version of one family that a library requires. */
typedef struct Floor {
    const char *version; /* "2.17"; NULL if it requires none */
    Str spelling;        /* "GLIBC_2.17", or a feature with the version that brought it */
} Floor;

static Floor floor_of(const Entity *library, Str family) {
    Floor floor = {0};
    size_t skip = str_length(family) + 1;
    FOR_EACH (member, library->members) {
        if (member->kind != MEMBER_REQUIREMENT && member->kind != MEMBER_LOAD_NEED)
            continue;
        const WordRow *feature = word_table_row("platforms.txt", member->name);
        Str node = feature ? feature->words.items[0] : member->name;
        if (!starts_with(node, family) || node[skip - 1] != '_' || !is_digit(node[skip]))
            continue;
        int order = floor.version ? version_compare(node + skip, floor.version) : 1;
        if (order > 0 || (order == 0 && !feature))
            floor =
                (Floor){node + skip, feature ? str_format("%s (%s)", member->name, node) : node};
    }
    return floor;
}

static void compare_floors(Comparison *comparison, Pair pair) {
    FOR_EACH (ancient, word_table_row("platforms.txt", "floors")->words) {
        Str family = str_before(*ancient, "_");
        Floor before = floor_of(pair.old, family), after = floor_of(pair.new, family);
        if (str_equal(before.version, after.version))
            continue;
        bool raised = !before.version ||
                      (after.version && version_compare(after.version, before.version) > 0);
        /* Requirements this old vary with optimisation, and exclude no system. */
        if (version_compare((raised ? after : before).version, strchr(*ancient, '_') + 1) > 0)
            record(comparison,
                   raised ? CHANGE_PLATFORM_FLOOR_RAISED : CHANGE_PLATFORM_FLOOR_LOWERED, pair,
                   family, before.spelling, after.spelling);
    }
}

typedef struct Need {
    const char *name;
    ChangeKind kind;
    int direction;               /* 1 if a greater value asks for more, -1 if a smaller one does */
    const char *prefix, *suffix; /* around its value, if it has one */
} Need;

static const Need needs[] = {
    {NEED_EXECUTABLE_STACK, CHANGE_EXECUTABLE_STACK_REQUIRED, 1, "an executable stack", ""},
    {NEED_STATIC_TLS, CHANGE_STATIC_TLS_REQUIRED, 1, "", " bytes of static TLS"},
    {NEED_ISA_LEVEL, CHANGE_ISA_LEVEL_RAISED, 1, "", ""},
    {NEED_PAGE_SIZE, CHANGE_PAGE_SIZE_LIMITED, -1, "pages of at most ", " bytes"},
    {NEED_NO_DLOPEN, CHANGE_DLOPEN_REFUSED, 1, "loading at start-up only", ""},
};

static const char *value_of(const Member *member) {
    return member && member->value ? member->value : "";
}

static Str spell_need(const Need *need, const Member *member) {
    return member ? str_format("%s%s%s", need->prefix, value_of(member), need->suffix) : NULL;
}

/* glibc reserves this much static TLS for a library that is loaded late. */
static bool fits_tls_reserve(const Member *old, const Member *new) {
    enum { RESERVE = 144 };
    return strtoull(value_of(new), NULL, 10) - strtoull(value_of(old), NULL, 10) <= RESERVE;
}

static void compare_need(Comparison *comparison, Pair pair, const Need *need) {
    Str name = str_intern(need->name);
    const Member *old = pair.old ? entity_member(pair.old, MEMBER_LOAD_NEED, name) : NULL;
    const Member *new = entity_member(pair.new, MEMBER_LOAD_NEED, name);
    int growth =
        old && new ? need->direction *strverscmp(value_of(new), value_of(old)) : !old - !new;
    if (!growth)
        return;
    if (growth > 0 && need->kind == CHANGE_STATIC_TLS_REQUIRED && fits_tls_reserve(old, new))
        pair.given |= GIVEN(FITS_RESERVE);
    record(comparison, growth > 0 ? need->kind : CHANGE_LOAD_NEED_RELAXED, pair,
           growth > 0 ? NULL : name, spell_need(need, old), spell_need(need, new));
}

void compare_platform_needs(Comparison *comparison, Pair pair) {
    if (pair.old)
        compare_floors(comparison, pair);
    for (size_t i = 0; i < COUNT_OF(needs); i++)
        compare_need(comparison, pair, &needs[i]);
}
