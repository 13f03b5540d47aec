/* Recognises the names that a header has for its own sake or its build's: include guards, switches,
 * export marks, version stamps and helpers. Each needs a shape as well as a word. */
#include "signatures/diff/name_words.h"
#include "signatures/diff/passes.h"
#include "support/path.h"
#include "support/word_table.h"

#include <string.h>

static bool is_plain_macro(const Entity *entity) {
    return entity->kind == ENTITY_MACRO && !HAS(entity, FUNCTION_LIKE) && !entity->target;
}

static bool is_on_or_off(const Entity *macro) {
    return !macro->value || word_in(macro->value, "0 1");
}

static bool is_include_guard(const Entity *macro) {
    if (!is_plain_macro(macro) || !macro->file || !name_says(macro->name, "include-guard") ||
        name_says(macro->name, "switch empty-switch"))
        return false;
    Str stem = path_stem(macro->file);
    return !macro->value || (is_on_or_off(macro) && strcasestr(macro->name, stem) &&
                             name_says(name_last_word(macro->name), "include-guard"));
}

static bool is_named_as_config(Str file) {
    FOR_EACH (word, word_table_row("native-idioms.txt", "config-header")->words)
        if (strcasestr(path_basename(file), *word))
            return true;
    return false;
}

/* fontconfig.h and openssl/conf.h declare functions, and what a build writes does not. */
static bool is_in_config_header(const Snapshot *release, const Entity *macro) {
    if (!macro->file || !is_named_as_config(macro->file))
        return false;
    FOR_EACH (entity, release->spaces[SPACE_SOURCE])
        if (entity->file == macro->file && entity->kind == ENTITY_FUNCTION && !HAS(entity, INLINE))
            return false;
    return true;
}

/* Whether both releases have another macro in the file that names the value, as a choice. */
static bool is_named_choice(const Comparison *comparison, const Entity *selector) {
    FOR_EACH (old, comparison->old->spaces[SPACE_SOURCE]) {
        if (old->file != selector->file || old->value != selector->value || !is_plain_macro(old))
            continue;
        const Entity *now = snapshot_find(comparison->new, SPACE_SOURCE, old->name, old->scope);
        if (now && now->value == old->value)
            return true;
    }
    return false;
}

bool is_build_switch(const Comparison *comparison, Pair pair) {
    const Entity *old = pair.old, *new = pair.new;
    if (!is_plain_macro(old) || (new && !is_plain_macro(new)))
        return false;
    if (new && !(is_on_or_off(old) && is_on_or_off(new)))
        return is_in_config_header(comparison->old, old) && is_named_choice(comparison, old) &&
               is_named_choice(comparison, new);
    if (!is_on_or_off(old))
        return is_plumbing(old)
                   ? name_says(old->name, "export-mark")
                   : name_says(old->name, "probe") && is_in_config_header(comparison->old, old);
    if (!old->value)
        return name_says(old->name, "switch empty-switch export-mark version") ||
               is_in_config_header(comparison->old, old);
    /* FOO_ENABLE is an argument, and FOO_ENABLE_ZLIB a switch. */
    bool is_named = name_says(old->name, "switch") && !name_says(old->name, "not-switch") &&
                    !name_has_word(name_last_word(old->name), "enable use");
    return (is_named || is_in_config_header(comparison->old, old)) &&
           !is_numbered_like_a_code(comparison, old);
}

static size_t count_numbers(const char *name) {
    size_t count = 0;
    for (const char *at = name; *at; at++)
        count += is_digit(*at) && (at == name || !is_digit(at[-1]));
    return count;
}

static bool names_type(const Type *type, Str name) {
    for (; type; type = type->inner)
        if (type->name == name)
            return true;
    return false;
}

static bool is_used(const Snapshot *release, Str type_name) {
    FOR_EACH (entity, release->spaces[SPACE_SOURCE]) {
        if (names_type(entity->type, type_name))
            return true;
        FOR_EACH (member, entity->members)
            if (names_type(member->type, type_name))
                return true;
    }
    return false;
}

/* A name such as foo_version_1_6_43 that nothing uses, and that gave way to foo_version_1_6_50. */
static bool is_version_stamp(const Comparison *comparison, const Entity *old) {
    if (!(old->kind == ENTITY_TYPEDEF || (is_plain_macro(old) && !old->value)) ||
        !name_says(old->name, "version") || count_numbers(old->name) < 2)
        return false;
    Str stem = name_without_numbers(old->name);
    FOR_EACH (next, comparison->new->spaces[SPACE_SOURCE])
        if (next->kind == old->kind && next->file == old->file &&
            name_without_numbers(next->name) == stem &&
            !snapshot_named(comparison->old, SPACE_SOURCE, next->name).count)
            return !is_used(comparison->old, old->name);
    return false;
}

/* _foo_check beside foo_open serves the header's own macros. Intrinsics such as _mm_add_ps and
 * __hadd have no such neighbours. */
static bool is_inline_helper(const Snapshot *release, const Entity *function) {
    const char *name = function->name;
    if (function->kind != ENTITY_FUNCTION || !HAS(function, INLINE) || name[0] != '_' ||
        !is_letter(name[1]) || !strchr(name + 1, '_'))
        return false;
    Str prefix = str_format("%s_", str_before(name + 1, "_"));
    FOR_EACH (other, release->spaces[SPACE_SOURCE])
        if (other->kind == ENTITY_FUNCTION && starts_with(other->name, prefix))
            return true;
    return false;
}

void soften_removal(const Comparison *comparison, Change *change, const Entity *old) {
    if (old->space != SPACE_SOURCE || !change->is_public)
        return;
    if (is_include_guard(old) || is_inline_helper(comparison->old, old) ||
        word_row_has(word_table_row("native-idioms.txt", "standard-names"), old->name))
        change->is_public = false;
    else if (is_version_stamp(comparison, old))
        change->circumstances |= GIVEN(VERSION_NUMBER);
    else if (is_build_switch(comparison, (Pair){.old = old}))
        change->circumstances |= GIVEN(BUILD_SWITCH);
}
