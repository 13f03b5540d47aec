/* Reads single attributes, which is much cheaper than reading them all. Entries of a unit that
 * share an abbreviation have the same attributes, so the set is cached per abbreviation. */
#include "analyzer/dwarf/adapter/state.h"

static const struct {
    Dwarf_Half name;
    AttributeGroup group;
} known[] = {
    {DW_AT_name, ATTRIBUTES_NAME},
    {DW_AT_linkage_name, ATTRIBUTES_LINKAGE_NAME},
    {DW_AT_MIPS_linkage_name, ATTRIBUTES_LINKAGE_NAME},
    {DW_AT_abstract_origin, ATTRIBUTES_ORIGIN},
    {DW_AT_specification, ATTRIBUTES_ORIGIN},
    {DW_AT_low_pc, ATTRIBUTES_ADDRESS},
    {DW_AT_ranges, ATTRIBUTES_ADDRESS},
    {DW_AT_location, ATTRIBUTES_ADDRESS},
    {DW_AT_declaration, ATTRIBUTES_DECLARATION},
    {DW_AT_virtuality, ATTRIBUTES_VIRTUALITY},
    {DW_AT_enum_class, ATTRIBUTES_ENUM_CLASS},
    {DW_AT_signature, ATTRIBUTES_SIGNATURE},
};

typedef struct Shape {
    unsigned attributes; /* a bit for each row of `known` */
    unsigned groups;
} Shape;

static void store_in_shape(const Attribute *attribute, void *target) {
    Shape *shape = target;
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (known[i].name == attribute->name) {
            shape->attributes |= 1U << i;
            shape->groups |= known[i].group;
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

bool die_has(const DieCursor *cursor, AttributeGroup group) {
    return shape_of(cursor)->groups & group;
}

Die die_skim(const DieCursor *cursor, unsigned groups) {
    const Shape *shape = shape_of(cursor);
    if (shape->groups & ATTRIBUTES_SIGNATURE)
        return die_at(cursor);
    Die die = {.ref = cursor->ref, .tag = cursor->tag};
    for (unsigned left = shape->attributes; left; left &= left - 1) {
        int row = __builtin_ctz(left);
        if (known[row].group & groups)
            attribute_read(cursor, known[row].name, store_in_die, &die);
    }
    if (cursor->info->failure)
        die = (Die){0};
    return die;
}

Die die_skim_ref(DebugInfo *info, DieRef ref, unsigned groups) {
    const KeptEntry *kept = entry_keep(info, ref);
    Dwarf_Half tag = 0;
    if (!kept || !kept->entry || !CALL(info, dwarf_tag, kept->entry, &tag))
        return (Die){0};
    DieCursor cursor = {.ref = ref, .tag = tag, .info = info, .entry = kept->entry};
    return kept->die ? *kept->die : die_skim(&cursor, groups);
}
