#include "db/history/typed_names.h"

#include "db/history/python/names.h"
#include "db/names.h"
#include "signatures/model/cxx/names.h"
#include "signatures/model/library_name.h"

#include <string.h>

Subject split_member(Str text) {
    const char *end = text + str_length(text), *open = strrchr(text, '(');
    if (open && end[-1] == ')') {
        Str member = str_trimmed(open + 1, end - 1);
        return (Subject){
            .name = str_trimmed(text, open), .member = *member ? member : NULL, .is_call = *member};
    }
    const char *leaf = name_leaf(text);
    if (leaf == text || leaf[-1] == '/')
        return (Subject){.name = text};
    return (Subject){.name = str_trimmed(text, leaf - (leaf[-1] == ':' ? 2 : 1)),
                     .member = str_trimmed(leaf, end)};
}

/* "Enum.enumerator" stands for the enumerator, if it ever belongs to that enum. */
static void follow_enumerator(Lookup *lookup, Subject subject, TrailVec *trails) {
    AUTO_VEC TrailVec candidates = {0};
    trails_follow(lookup, (Subject){.name = subject.member}, &candidates);
    FOR_EACH (trail, candidates) {
        bool belongs = false;
        for (size_t i = 0; i <= trail->latest && !belongs; i++) {
            const StoredRelease *release = trail->history->releases.items[i];
            const Entity *entity = trail->states[i].holder;
            if (!entity || entity->kind != ENTITY_ENUMERATOR)
                continue;
            const Entity *alias = lookup_find(lookup, release, entity->space, subject.name, NULL);
            belongs = entity->owner == subject.name ||
                      (alias && lookup_resolve(lookup, release, alias)->name == entity->owner);
        }
        if (belongs)
            VEC_PUSH(trails, *trail);
    }
}

static void follow_exact(Lookup *lookup, Subject subject, TrailVec *trails) {
    trails_follow(lookup, subject, trails);
    if (subject.member)
        follow_enumerator(lookup, subject, trails);
}

static bool is_file(const Trail *trail) {
    Space space = trail->states[trail->latest].entity->space;
    return space == SPACE_HEADER || space == SPACE_LIBRARY;
}

/* Follows the stored names that have the subject's name as a suffix. */
static void follow_suffix(Lookup *lookup, Subject subject, TrailVec *trails) {
    AUTO_VEC TrailVec found = {0};
    AUTO_VEC StrVec names = {0};
    lookup_by_leaf(lookup, name_leaf(subject.name), &names);
    size_t length = str_length(subject.name);
    FOR_EACH (slot, names) {
        Str name = *slot;
        if (strlen(name) <= length || !ends_with(name, subject.name))
            continue;
        char separator = name[strlen(name) - length - 1];
        AUTO_VEC TrailVec named = {0};
        Subject full = subject;
        full.name = name;
        if (strchr("./:", separator))
            follow_exact(lookup, full, &named);
        FOR_EACH (trail, named)
            if (is_file(trail) == (separator == '/'))
                VEC_PUSH(&found, *trail);
    }
    trails_prefer_public(lookup, &found, trails);
}

static void follow_versioned_symbol(Lookup *lookup, Str text, TrailVec *trails) {
    const char *mark = strchr(text, '@');
    if (mark)
        trails_follow(lookup,
                      (Subject){.name = str_trimmed(text, mark),
                                .node = str_intern(mark + strspn(mark, "@"))},
                      trails);
}

/* Text as a demangler or linker prints it: a signature, an instance, "vtable for ns::Class". */
static void follow_demangled(Lookup *lookup, Str text, TrailVec *trails) {
    Demangled typed = demangled_from_text(text);
    Subject subject = {.name = cxx_without_arguments(typed.name)};
    if (subject.name == text)
        return;
    if (typed.parameters)
        subject.signature = arena_copy(&lookup->answer->arena, &typed, sizeof typed);
    trails_follow(lookup, subject, trails);
    if (!trails->count)
        follow_suffix(lookup, subject, trails);
}

/* A kernel is stored under its name in source, but profilers and cuobjdump print its symbol. */
static void follow_kernel_symbol(Lookup *lookup, Str symbol, TrailVec *trails) {
    Demangled demangled;
    demangle(symbol, &demangled);
    AUTO_VEC TrailVec found = {0};
    follow_demangled(lookup, demangled.text, &found);
    FOR_EACH (trail, found)
        if (trail->states[trail->latest].entity->space == SPACE_KERNEL)
            VEC_PUSH(trails, *trail);
}

/* Libraries are stored without their version, but typed with or without it. */
static void follow_library(Lookup *lookup, Str text, TrailVec *trails) {
    Str name = library_name(strstr(text, ".so") ? text : str_format("%s.so", text));
    AUTO_VEC TrailVec found = {0};
    trails_follow(lookup, (Subject){.name = name}, &found);
    FOR_EACH (trail, found)
        if (is_file(trail))
            VEC_PUSH(trails, *trail);
}

static void follow_python(Lookup *lookup, Subject subject, TrailVec *trails) {
    python_follow_path(lookup, subject, trails);
    if (!trails->count)
        python_follow_suffix(lookup, subject, trails);
}

void resolve_name(Lookup *lookup, TrailVec *trails) {
    Str typed = lookup->query->text;
    const char *end = typed + str_length(typed);
    Str text = str_trimmed(typed, end);
    size_t first_word = strcspn(text, " ");
    bool tag_only =
        text[first_word] && word_in(str_intern_n(text, first_word), "struct union enum");
    if (tag_only)
        text = str_trimmed(text + first_word, text + str_length(text));
    Subject whole = {.name = text, .tag_only = tag_only}, split = split_member(text);
    split.tag_only = tag_only;
    AUTO_VEC TrailVec python = {0};

    follow_exact(lookup, whole, trails);
    if (!trails->count && split.name != text)
        follow_exact(lookup, split, trails);
    if (!trails->count)
        follow_versioned_symbol(lookup, text, trails);
    if (!tag_only)
        follow_python(lookup, ends_with(text, ")") ? split : whole, &python);
    /* If Python has the dotted name, skip the scan for names with that suffix. */
    bool is_settled = trails->count || (python.count && strchr(text, '.'));
    if (!is_settled)
        follow_suffix(lookup, whole, trails);
    if (!is_settled && !trails->count && split.name != text)
        follow_suffix(lookup, split, trails);
    FOR_EACH (trail, python)
        VEC_PUSH(trails, *trail);
    if (!trails->count && !tag_only)
        follow_demangled(lookup, text, trails);
    if (!trails->count && is_mangled(text))
        follow_kernel_symbol(lookup, text, trails);
    if (!trails->count)
        follow_library(lookup, text, trails);
    if (!trails->count && !tag_only && !lookup->query->without_bare_members)
        python_follow_member(lookup, text, trails);
}
