#include "signatures/diff/mangled/exports.h"

#include <inttypes.h>
#include <string.h>

Str variant_key(const Entity *symbol, const Demangled *demangled) {
    /* A library with both string ABIs has two functions for one text. */
    return str_format("%s %d %s", symbol->owner, mangled_string_abi(symbol->name),
                      demangled->subject);
}

static Str with_text(Str spelling, Str symbol, Str text) {
    const char *at = spelling ? strstr(spelling, symbol) : NULL;
    return at ? str_format("%.*s%s%s", (int)(at - spelling), spelling, text,
                           at + str_length(symbol))
              : spelling;
}

static const Entity *symbol_in(const Snapshot *release, Str name, Str library) {
    EntityList symbols = snapshot_named(release, SPACE_SYMBOL, name);
    FOR_EACH (symbol, symbols)
        if (symbol->owner == library)
            return symbol;
    return symbols.items;
}

static Str spell_vtable(const Snapshot *release, const Entity *vtable, Str text) {
    enum { HEADER_SLOTS = 2 }; /* the offset to the top, and the typeinfo */
    const Entity *library = snapshot_find(release, SPACE_LIBRARY, vtable->owner, NULL);
    uint64_t words = library && library->size ? vtable->size / library->size : 0;
    uint64_t slots = words > HEADER_SLOTS ? words - HEADER_SLOTS : 0;
    return str_format("%s (%" PRIu64 " slot%s)", text, slots, slots == 1 ? "" : "s");
}

void reword_mangled_changes(Comparison *comparison) {
    AUTO(map_free) Map said = {0};
    FOR_EACH (change, comparison->diff->changes) {
        if (change->space != SPACE_SYMBOL || !is_mangled(change->name))
            continue;
        Str name = change->name;
        const Entity *old = symbol_in(comparison->old, name, change->owner);
        const Entity *new = symbol_in(comparison->new, name, change->owner);
        if (!old || !new || !new->target)
            continue;
        Demangled demangled;
        demangle(name, &demangled);
        change->name = new->target;
        change->before = with_text(change->before, name, demangled.text);
        change->after = with_text(change->after, name, demangled.text);
        comparison_add_detail(comparison, change, (Detail){DETAIL_SYMBOL, NULL, name, name});
        if (change->kind == CHANGE_SYMBOL_SIZE_CHANGED && demangled.role == ROLE_VTABLE) {
            change->kind = CHANGE_VTABLE_SIZE_CHANGED;
            change->before = spell_vtable(comparison->old, old, demangled.text);
            change->after = spell_vtable(comparison->new, new, demangled.text);
        }
        if (!map_add(&said, str_format("%d %s", change->kind, variant_key(new, &demangled))))
            change->folded = true;
    }
}
