/* Judges extension modules and operator libraries as libraries. Whether a build against something
 * else fails depends on what is installed beside it, so such a change is a risk at most. */
#include "signatures/diff/binaries.h"
#include "signatures/model/cxx/demangle.h"
#include "signatures/model/cxx/names.h"
#include "signatures/model/extension_abi.h"
#include "signatures/model/string_abi.h"
#include "support/path.h"
#include "support/text.h"

#include <string.h>

static Str value_of(const Entity *library, const char *trait) {
    const Member *member = entity_member(library, MEMBER_TRAIT, str_intern(trait));
    return member ? member->value : NULL;
}

static void record(Comparison *comparison, Pair pair, const char *trait, Str before, Str after) {
    /* These two had their kind before the others were read. */
    ChangeKind kind = word_in(trait, TRAIT_PYTHON_ABI " " TRAIT_PYBIND11_INTERNALS)
                          ? CHANGE_EXTENSION_ABI_CHANGED
                          : CHANGE_FRAMEWORK_ABI_CHANGED;
    record_library_fact(comparison, kind, pair, str_intern(trait), before, after);
}

/* A tag is equal or not. */
static void compare_tag(Comparison *comparison, Pair pair, const char *trait) {
    Str old = value_of(pair.old, trait), new = value_of(pair.new, trait);
    if (!old || !new || old == new)
        return;
    if (str_equal(new, STABLE_PYTHON_ABI) &&
        !str_equal(value_of(pair.new, TRAIT_LIMITED_API), LIMITED_API_EXCEEDED))
        pair.given = GIVEN(STABLE_ABI);
    record(comparison, pair, trait, old, new);
}

/* Higher for a value that works with more releases of the dependency; 0 for an unknown one. */
static size_t rank_of(Str trait, Str value) {
    const StrVec *values = &module_traits_row(trait)->words;
    for (size_t i = 0; i < values->count; i++)
        if (values->items[i] == value)
            return i + 1;
    return 0;
}

static Str spell_value(Str trait, Str value) {
    const WordRow *row = value ? module_traits_row(str_format("%s=%s", trait, value)) : NULL;
    if (!row)
        return value;
    AUTO(text_free) Text text = {0};
    FOR_EACH (word, row->words)
        text_printf(&text, "%s%s", text.length ? " " : "", *word);
    return text_intern(&text);
}

static bool any_library_has(const Snapshot *release, Str trait, Str value) {
    FOR_EACH (library, release->spaces[SPACE_LIBRARY])
        if (value_of(library, trait) == value)
            return true;
    return false;
}

static void compare_ranked(Comparison *comparison, Pair pair, Str trait) {
    Str old = value_of(pair.old, trait), new = value_of(pair.new, trait);
    if (!new || old == new)
        return;
    /* A first use of the dependency is news if it ties the release to few versions, where none of
     * its libraries did. */
    if (!old && (rank_of(trait, new) != 1 || any_library_has(comparison->old, trait, new)))
        return;
    if (old && rank_of(trait, new) > rank_of(trait, old))
        pair.given = GIVEN(WIDER_ABI);
    record(comparison, pair, trait, spell_value(trait, old), spell_value(trait, new));
}

bool is_only_module(Comparison *comparison, Side side, const Entity *library) {
    bool has_entry = false;
    const EntityChain *it = library_contents(comparison, side, SPACE_SYMBOL, library->name);
    for (; it; it = it->next) {
        if (module_of_entry_point(it->entity->name))
            has_entry = true;
        else if (!HAS(it->entity, PRIVATE))
            return false;
    }
    return has_entry && !HAS(library, ARCHIVE);
}

static bool is_extension(Comparison *comparison, const Entity *library) {
    FOR_EACH (member, library->members)
        if (member->kind == MEMBER_TRAIT && !str_equal(member->name, TRAIT_STRING_ABI))
            return true;
    return is_only_module(comparison, SIDE_NEW, library);
}

/* Whether a path from the input's top ends in a path from the package's top. */
static bool ends_in(Str path, Str tail) {
    return path == tail || ends_with(path, str_format(".%s", tail));
}

bool module_goes_unnoticed(Comparison *comparison, const Entity *old) {
    if (!(comparison->old->release.evidence & EVIDENCE_PYTHON))
        return false;
    if (*path_basename(old->name) == '_')
        return true;
    if (!old->file || !is_only_module(comparison, SIDE_OLD, old))
        return false;
    AUTO(text_free) Text dotted = {0};
    Str stem = path_join(path_dirname(old->file), path_stem(old->file));
    for (const char *at = stem; *at; at++)
        text_add_n(&dotted, *at == '/' ? "." : at, 1);
    FOR_EACH (module, comparison->old->spaces[SPACE_PYTHON])
        if (module->kind == ENTITY_MODULE && (ends_in(text_intern(&dotted), module->name) ||
                                              ends_in(module->name, text_intern(&dotted))))
            return true;
    return false;
}

/* What its own users lose is string-abi-changed. This is what it asks of other packages. */
static void compare_string_abi(Comparison *comparison, Pair pair) {
    Str old = library_string_abi(pair.old), new = library_string_abi(pair.new);
    if (!old || !new || old == new || !is_extension(comparison, pair.new))
        return;
    AUTO_VEC StrVec names = {0};
    const EntityChain *it = library_contents(comparison, SIDE_NEW, SPACE_IMPORT, pair.new->name);
    for (; it; it = it->next) {
        Str symbol = it->entity->name;
        bool is_instance;
        Str name = string_abi_of_symbol(symbol) ? demangle_name(symbol, &is_instance) : NULL;
        if (name && !cxx_is_standard(name) && !snapshot_export(comparison->new, symbol))
            VEC_PUSH(&names, name);
    }
    if (!names.count)
        return;
    record(comparison, pair, TRAIT_STRING_ABI,
           str_format("needs libraries with the %s string ABI", old),
           str_format("needs libraries with the %s string ABI", new));
    comparison_latest(comparison)->affects = comparison_keep_names(comparison, &names);
}

void compare_extension_modules(Comparison *comparison) {
    FOR_EACH (old, comparison->old->spaces[SPACE_LIBRARY]) {
        Pair pair = {.old = old, .new = library_successor(comparison, old->name)};
        if (!pair.new || HAS(old, UNREADABLE))
            continue;
        compare_tag(comparison, pair, TRAIT_PYTHON_ABI);
        compare_tag(comparison, pair, TRAIT_PYBIND11_INTERNALS);
        compare_tag(comparison, pair, TRAIT_NANOBIND_ABI);
        FOR_EACH (trait, module_traits_row("traits")->words)
            compare_ranked(comparison, pair, *trait);
        compare_string_abi(comparison, pair);
    }
}
