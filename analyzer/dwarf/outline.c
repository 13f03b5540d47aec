#include "analyzer/dwarf/outline.h"

typedef VEC(Die) DieVec;

static DieList keep(Outlines *outlines, const DieVec *dies) {
    return (DieList){arena_copy(&outlines->arena, dies->items, dies->count * sizeof(Die)),
                     dies->count};
}

static Outline read_outline(Outlines *outlines, DieRef record) {
    AUTO_VEC DieVec parts = {0}, virtuals = {0};
    FOR_EACH_CHILD (child, outlines->info, record) {
        if (child.tag == DW_TAG_member || child.tag == DW_TAG_inheritance) {
            Die part = die_at(&child);
            if (!part.declaration)
                VEC_PUSH(&parts, part);
        } else if (child.tag == DW_TAG_subprogram && die_has(&child, ATTRIBUTES_VIRTUALITY)) {
            Die method = die_at(&child);
            if (method.virtuality && method.name)
                VEC_PUSH(&virtuals, method);
        }
    }
    return (Outline){keep(outlines, &parts), keep(outlines, &virtuals)};
}

Outline outline_of(Outlines *outlines, DieRef record) {
    if (!record)
        return (Outline){0};
    MapValue *known = map_slot(&outlines->known, record);
    if (!known->constant) {
        Outline outline = read_outline(outlines, record);
        known->constant = arena_copy(&outlines->arena, &outline, sizeof outline);
    }
    return *(const Outline *)known->constant;
}

void outlines_free(Outlines *outlines) {
    map_free(&outlines->known);
    arena_free(&outlines->arena);
}
