/* Looks for what replaces a removed name. */
#include "signatures/diff/passes.h"
#include "signatures/model/cxx/names.h"
#include "support/similarity.h"
#include "support/text.h"

#include <string.h>

/* Keeps the search linear when thousands of new names share a signature. */
enum { MOST_CANDIDATES = 32 };

typedef struct Candidate {
    Str name;
    const struct Candidate *next;
    size_t count;
} Candidate;

struct Replacements {
    Map by_signature; /* signature_key -> the new names that have it, as Candidates */
};

/* Equal for entities with the same kind, types, value and class. */
static Str signature_key(const Entity *entity) {
    AUTO(text_free) Text key = {0};
    text_printf(&key, "%d %s %s", entity->kind, entity->type ? entity->type->notation : "",
                entity->value ? entity->value : "");
    if (HAS(entity, CLASS_MEMBER))
        text_printf(&key, " in %.*s", (int)(cxx_leaf(entity->name) - entity->name), entity->name);
    FOR_EACH (member, entity->members)
        text_printf(&key, " %s", member->type ? member->type->notation : "");
    return text_intern(&key);
}

static void index_additions(Comparison *comparison) {
    FOR_EACH (new, comparison->new->spaces[comparison->space]) {
        if (HAS(new, FOREIGN) || HAS(new, PRIVATE) ||
            snapshot_named(comparison->old, new->space, new->name).count)
            continue;
        MapValue *list =
            map_slot(&comparison->replacements->by_signature, (uintptr_t)signature_key(new));
        const Candidate *head = list->constant;
        Candidate candidate = {new->name, head, head ? head->count + 1 : 1};
        if (candidate.count <= MOST_CANDIDATES)
            list->constant = arena_copy(&comparison->scratch, &candidate, sizeof candidate);
    }
}

static Str most_similar_addition(const Comparison *comparison, const Entity *old) {
    Str best = NULL;
    size_t limit = strlen(cxx_leaf(old->name)) * 2 / 5;
    const Candidate *candidate =
        map_get(&comparison->replacements->by_signature, signature_key(old));
    for (; candidate; candidate = candidate->next) {
        size_t distance = edit_distance(old->name, candidate->name, limit);
        if (distance <= limit) {
            best = candidate->name;
            limit = distance;
        }
    }
    return best;
}

/* For "name_v2", returns "name" if the new release has it; else NULL. */
static Str unversioned_name(const Comparison *comparison, const Entity *old) {
    size_t length = str_length(old->name);
    while (length && is_digit(old->name[length - 1]))
        length--;
    if (length < 3 || length == str_length(old->name) || !starts_with(old->name + length - 2, "_v"))
        return NULL;
    Str name = str_find(old->name, length - 2);
    return snapshot_named(comparison->new, old->space, name).count ? name : NULL;
}

Hint hint_for_removal(const Comparison *comparison, const Entity *old) {
    if (old->kind == ENTITY_MACRO && old->target &&
        snapshot_named(comparison->new, old->space, old->target).count)
        return (Hint){HINT_USE, old->target};
    if (old->note)
        return (Hint){HINT_NOTE, old->note};
    Str name = unversioned_name(comparison, old);
    if (name)
        return (Hint){HINT_USE, name};
    if (old->kind == ENTITY_TYPEDEF && old->type && old->type->kind == TYPE_TYPEDEF &&
        snapshot_find_type(comparison->new, old->space, old->type))
        return (Hint){HINT_USE, old->type->name};
    name = most_similar_addition(comparison, old);
    return (Hint){name ? HINT_SIMILAR : HINT_NONE, name};
}

void hints_open(Comparison *comparison) {
    comparison->replacements = memory_zeroed(1, sizeof *comparison->replacements);
    index_additions(comparison);
}

void hints_close(Comparison *comparison) {
    map_free(&comparison->replacements->by_signature);
    memory_release(&comparison->replacements);
}
