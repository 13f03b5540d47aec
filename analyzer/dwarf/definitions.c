#include "analyzer/dwarf/definitions.h"

#include "analyzer/dwarf/template_names.h"
#include "signatures/model/cxx/names.h"

static Str qualified(Definitions *definitions, Str scope, const Die *die) {
    const char *name = template_full_name(definitions->info, &definitions->scopes, die);
    return *scope ? str_format("%s%s", scope, name) : str_intern(name);
}

void definitions_note(Definitions *definitions, const Die *tag, Str scope) {
    Die die = declaration_complete(definitions->info, *tag);
    if (!die.name)
        return;
    if (die.specification)
        scope = declaration_place(definitions->info, &definitions->scopes, &die).scope;
    Str name = qualified(definitions, scope, &die);
    if (!die.declaration && !map_has(&definitions->first, name))
        *map_counter(&definitions->first, name) = tag->ref;
    if (tag_is_record(die.tag) && !declaration_is_c(definitions->info, tag->ref)) {
        size_t *last = map_counter(&definitions->unsearched, name);
        VEC_PUSH(&definitions->occurrences, (Occurrence){tag->ref, *last});
        *last = definitions->occurrences.count;
    }
}

/* Any unit's copy of a class may be the one that defines a nested type. */
static void search_within(Definitions *definitions, Str name, unsigned depth) {
    if (!name || !debug_info_may_descend(definitions->info, depth))
        return;
    search_within(definitions, cxx_parent(name), depth + 1);
    size_t next = map_number(&definitions->unsearched, name);
    *map_counter(&definitions->unsearched, name) = 0;
    Str scope = str_format("%s::", name);
    while (next) {
        Occurrence occurrence = definitions->occurrences.items[next - 1];
        next = occurrence.previous;
        FOR_EACH_CHILD (child, definitions->info, occurrence.die) {
            if (tag_is_record(child.tag) || child.tag == DW_TAG_enumeration_type) {
                Die nested = die_skim(&child, TAG_ATTRIBUTES);
                definitions_note(definitions, &nested, scope);
            }
        }
    }
}

static bool is_class(unsigned tag) {
    return tag == DW_TAG_structure_type || tag == DW_TAG_class_type;
}

Die definitions_find(Definitions *definitions, Die die) {
    if (!die.declaration || !die.name)
        return die;
    Place place = declaration_place(definitions->info, &definitions->scopes, &die);
    Str name = qualified(definitions, place.scope, &die);
    if (place.record && !map_has(&definitions->first, name))
        search_within(definitions, cxx_parent(name), 0);
    Die other = die_read(definitions->info, map_number(&definitions->first, name));
    return other.tag == die.tag || (is_class(other.tag) && is_class(die.tag)) ? other : die;
}

void definitions_free(Definitions *definitions) {
    scopes_free(&definitions->scopes);
    map_free(&definitions->first);
    map_free(&definitions->unsearched);
    VEC_FREE(&definitions->occurrences);
}
