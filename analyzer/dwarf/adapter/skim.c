/*
 * Reads single attributes, at a fraction of the cost of them all. Entries of a unit that share an
 * abbreviation have the same attributes, so the first of them tells which are worth asking for.
 */
#include "analyzer/dwarf/adapter/state.h"

static const struct {
    Dwarf_Half name;
    Aspect aspect;
} known[] = {
    {DW_AT_name, ASPECT_NAME},
    {DW_AT_linkage_name, ASPECT_LINKAGE_NAME},
    {DW_AT_MIPS_linkage_name, ASPECT_LINKAGE_NAME},
    {DW_AT_abstract_origin, ASPECT_ORIGIN},
    {DW_AT_specification, ASPECT_ORIGIN},
    {DW_AT_low_pc, ASPECT_ADDRESS},
    {DW_AT_ranges, ASPECT_ADDRESS},
    {DW_AT_location, ASPECT_ADDRESS},
    {DW_AT_declaration, ASPECT_DECLARATION},
    {DW_AT_virtuality, ASPECT_VIRTUALITY},
    {DW_AT_enum_class, ASPECT_ENUM_CLASS},
    {DW_AT_signature, ASPECT_SIGNATURE},
};

typedef struct Shape {
    unsigned attributes; /* a bit for each row of `known` */
    unsigned aspects;
} Shape;

static void store_in_shape(const Attribute *attribute, void *target) {
    Shape *shape = target;
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (known[i].name == attribute->name) {
            shape->attributes |= 1U << i;
            shape->aspects |= known[i].aspect;
        }
    }
}

static const Shape *shape_of(const DieCursor *cursor) {
    DebugInfo *info = cursor->info;
    uintptr_t code = (unsigned)dwarf_die_abbrev_code(cursor->entry);
    MapValue *shape = map_slot(&unit_state_of(info, cursor->ref)->shapes, code + 1);
    if (!shape->pointer) {
        shape->pointer = arena_alloc(&info->arena, sizeof(Shape));
        attributes_read(info, cursor->ref, cursor->entry, store_in_shape, shape->pointer);
    }
    return shape->pointer;
}

bool die_has(const DieCursor *cursor, Aspect aspect) {
    return shape_of(cursor)->aspects & aspect;
}

Die die_skim(const DieCursor *cursor, unsigned aspects) {
    const Shape *shape = shape_of(cursor);
    if (shape->aspects & ASPECT_SIGNATURE)
        return die_at(cursor);
    Die die = {.ref = cursor->ref, .tag = cursor->tag};
    for (unsigned left = shape->attributes; left; left &= left - 1) {
        int row = __builtin_ctz(left);
        if (known[row].aspect & aspects)
            attribute_read(cursor, known[row].name, store_in_die, &die);
    }
    if (cursor->info->failure)
        die = (Die){0};
    return die;
}

Die die_skim_ref(DebugInfo *info, DieRef ref, unsigned aspects) {
    const KeptEntry *kept = entry_keep(info, ref);
    Dwarf_Half tag = 0;
    if (!kept || !kept->entry || !CALL(info, dwarf_tag, kept->entry, &tag))
        return (Die){0};
    DieCursor cursor = {.ref = ref, .tag = tag, .info = info, .entry = kept->entry};
    return kept->die ? *kept->die : die_skim(&cursor, aspects);
}
