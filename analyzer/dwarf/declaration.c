#include "analyzer/dwarf/declaration.h"

#include "analyzer/dwarf/template_names.h"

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
    die->access = die->access ? die->access : origin->access;
    die->virtuality = die->virtuality ? die->virtuality : origin->virtuality;
    die->is_explicit |= origin->is_explicit;
    die->lvalue_this |= origin->lvalue_this;
    die->rvalue_this |= origin->rvalue_this;
    die->artificial |= origin->artificial;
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

bool declaration_is_c(DebugInfo *info, DieRef ref) {
    enum { LANGUAGE_C17 = 0x2C };
    unsigned language = debug_info_unit_of(info, ref)->language;
    return language == DW_LANG_C89 || language == DW_LANG_C || language == DW_LANG_C99 ||
           language == DW_LANG_C11 || language == LANGUAGE_C17;
}

Flags declaration_access(const Die *member, unsigned record_tag) {
    if (member->access == DW_ACCESS_protected)
        return FLAGS(FLAG_ACCESS_PROTECTED);
    bool is_private =
        member->access ? member->access == DW_ACCESS_private : record_tag == DW_TAG_class_type;
    return flag_if(FLAG_ACCESS_PRIVATE, is_private);
}

Flags declaration_method_flags(const Die *method, unsigned record_tag) {
    return FLAGS_UNION(
        declaration_access(method, record_tag), flag_if(FLAG_VIRTUAL, method->virtuality),
        flag_if(FLAG_ABSTRACT, method->virtuality == DW_VIRTUALITY_pure_virtual),
        flag_if(FLAG_EXPLICIT, method->is_explicit), flag_if(FLAG_DELETED, method->deleted));
}

void scopes_note_children(Scopes *scopes, DieRef parent, const DieRef *children, size_t count) {
    RefList list = {arena_copy(&scopes->arena, children, count * sizeof *children), count};
    map_slot(&scopes->children, parent)->constant = arena_copy(&scopes->arena, &list, sizeof list);
}

static const RefList *children_of(DebugInfo *info, Scopes *scopes, DieRef parent) {
    if (!map_find(&scopes->children, parent)) {
        AUTO_VEC VEC(DieRef) refs = {0};
        FOR_EACH_CHILD (child, info, parent)
            VEC_PUSH(&refs, child.ref);
        scopes_note_children(scopes, parent, refs.items, refs.count);
    }
    return map_find(&scopes->children, parent)->constant;
}

/* The child that is `ref` or an ancestor of `ref`; 0 if there is none. */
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

static Place place_inside(DebugInfo *info, Scopes *scopes, DieRef ref, Str scope) {
    const MapValue *known = map_find(&scopes->inside, ref);
    if (known)
        return *(const Place *)known->constant;
    /* Cache before recursing, in case a damaged entry is declared inside itself. */
    Place *place = arena_copy(&scopes->arena, &(Place){.scope = scope}, sizeof *place);
    map_slot(&scopes->inside, ref)->constant = place;
    Die outer = declaration_complete(info, die_read(info, ref));
    if (outer.specification)
        scope = declaration_place(info, scopes, &outer).scope;
    outer.name = template_full_name(info, scopes, &outer);
    *place = (Place){declaration_inner_scope(scope, &outer), tag_is_record(outer.tag) ? ref : 0,
                     outer.tag};
    return *place;
}

Place declaration_place(DebugInfo *info, Scopes *scopes, const Die *die) {
    Place place = {.scope = str_intern("")};
    DieRef ref = die->specification ? die->specification : die->ref;
    if (!ref || declaration_is_c(info, ref))
        return place;
    DieRef at = debug_info_unit_of(info, ref)->root;
    while ((at = child_towards(children_of(info, scopes, at), ref)) && at != ref)
        place = place_inside(info, scopes, at, place.scope);
    return place;
}

void scopes_free(Scopes *scopes) {
    map_free(&scopes->children);
    map_free(&scopes->inside);
    map_free(&scopes->argument_types);
    arena_free(&scopes->arena);
}
