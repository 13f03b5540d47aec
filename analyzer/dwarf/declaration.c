#include "analyzer/dwarf/declaration.h"

typedef struct RefList {
    const DieRef *items;
    size_t count;
} RefList;

static void inherit(Die *die, const Die *origin) {
    die->name = die->name ? die->name : origin->name;
    die->linkage_name = die->linkage_name ? die->linkage_name : origin->linkage_name;
    die->type = die->type ? die->type : origin->type;
    die->line = die->line ? die->line : origin->line;
    die->convention = die->convention ? die->convention : origin->convention;
    die->external |= origin->external;
    die->prototyped |= origin->prototyped;
    if (!die->file_holder) {
        die->file_holder = origin->file_holder;
        die->file = origin->file;
    }
}

Die declaration_complete(DebugInfo *info, Die die) {
    Die link = die;
    for (unsigned depth = 0;
         (link.abstract_origin || link.specification) && debug_info_may_descend(info, depth);
         depth++) {
        if (link.abstract_origin)
            die.ref = link.abstract_origin;
        else
            die.specification = link.specification;
        link = die_read(info, link.abstract_origin ? link.abstract_origin : link.specification);
        inherit(&die, &link);
    }
    return die;
}

bool declaration_is_c(const DebugInfo *info, DieRef ref) {
    enum { LANGUAGE_C17 = 0x2C };
    unsigned language = debug_info_unit_of(info, ref)->language;
    return language == DW_LANG_C89 || language == DW_LANG_C || language == DW_LANG_C99 ||
           language == DW_LANG_C11 || language == LANGUAGE_C17;
}

static const RefList *children_of(DebugInfo *info, Scopes *scopes, DieRef parent) {
    MapValue *known = map_slot(&scopes->children, parent);
    if (!known->constant) {
        AUTO_VEC VEC(DieRef) refs = {0};
        FOR_EACH_CHILD (child, info, parent)
            VEC_PUSH(&refs, child.ref);
        RefList list = {arena_copy(&scopes->arena, refs.items, refs.count * sizeof(DieRef)),
                        refs.count};
        known->constant = arena_copy(&scopes->arena, &list, sizeof list);
    }
    return known->constant;
}

/* The child that is `ref` or holds it; 0 if there is none. */
static DieRef child_towards(const RefList *children, DieRef ref) {
    size_t low = 0, high = children->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (children->items[middle] <= ref)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? children->items[low - 1] : 0;
}

Str declaration_inner_scope(Str outer, const Die *die) {
    bool names_scope = die->name && (die->tag == DW_TAG_namespace || tag_is_record(die->tag));
    return names_scope ? str_format("%s%s::", outer, die->name) : outer;
}

Str declaration_scope(DebugInfo *info, Scopes *scopes, const Die *die) {
    Str scope = str_intern("");
    DieRef ref = die->specification ? die->specification : die->ref;
    if (declaration_is_c(info, ref))
        return scope;
    DieRef at = debug_info_unit_of(info, ref)->root;
    while ((at = child_towards(children_of(info, scopes, at), ref)) && at != ref) {
        Die outer = declaration_complete(info, die_read(info, at));
        scope = declaration_inner_scope(scope, &outer);
    }
    return scope;
}

void scopes_free(Scopes *scopes) {
    map_free(&scopes->children);
    arena_free(&scopes->arena);
}
