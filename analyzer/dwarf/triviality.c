#include "analyzer/dwarf/triviality.h"

/* What a class's special members imply about copying and moving it. */
typedef struct Copying {
    bool runs_code;
    bool declared; /* the class suppresses the implicit copy constructor */
    bool possible;
} Copying;

static bool is_lost(Converter *converter, const Die *record, unsigned depth);

/* If the method's only parameter is a reference to its class, the reference's DW_TAG; else 0. */
static unsigned reference_to_own(Converter *converter, const Die *method, const Die *record) {
    DebugInfo *info = converter->info;
    Die reference = {0};
    FOR_EACH_CHILD (child, info, method->ref) {
        Die parameter = die_at(&child);
        if (parameter.tag != DW_TAG_formal_parameter || parameter.artificial)
            continue;
        if (reference.tag)
            return 0;
        reference = layout_underlying(info, parameter.type);
    }
    if (reference.tag != DW_TAG_reference_type && reference.tag != DW_TAG_rvalue_reference_type)
        return 0;
    Die target = declaration_complete(info, layout_underlying(info, reference.type));
    bool own =
        target.name && converter_name(converter, &target) == converter_name(converter, record);
    return own ? reference.tag : 0;
}

static void note_method(Converter *converter, const Die *method, const Die *record,
                        Copying *copying) {
    if (method->artificial || !method->name || !record->name)
        return;
    bool provided = !method->deleted && method->defaulted != DW_DEFAULTED_in_class;
    if (*method->name == '~') {
        copying->runs_code |= provided;
    } else if (str_equal(method->name, "operator=")) {
        copying->declared |=
            reference_to_own(converter, method, record) == DW_TAG_rvalue_reference_type;
    } else if (str_equal(method->name, str_before(record->name, "<")) &&
               reference_to_own(converter, method, record)) {
        copying->runs_code |= provided;
        copying->declared = true;
        copying->possible |= !method->deleted;
    }
}

static bool is_lost_in_part(Converter *converter, DieRef type, unsigned depth) {
    Die die = layout_underlying(converter->info, type);
    if (!debug_info_may_descend(converter->info, ++depth))
        return false;
    if (die.tag == DW_TAG_array_type)
        return is_lost_in_part(converter, die.type, depth);
    if (!tag_is_record(die.tag))
        return false;
    die = definitions_find(&converter->survey->definitions, die);
    die = declaration_complete(converter->info, die);
    /* gcc leaves out a definition only for a class with a vtable. */
    return die.declaration || is_lost(converter, &die, depth);
}

/* A cheap filter for virtual methods, constructors, destructors and operator=. */
static bool may_affect_copying(const DieCursor *method, const Die *record) {
    const char *name = die_skim(method, ATTRIBUTES_NAME).name;
    return die_has(method, ATTRIBUTES_VIRTUALITY) ||
           (name && (*name == '~' || str_equal(name, "operator=") ||
                     (record->name && starts_with(record->name, name))));
}

static bool is_lost_by_members(Converter *converter, const Die *record, unsigned depth) {
    Copying copying = {0};
    FOR_EACH_CHILD (child, converter->info, record->ref) {
        bool is_part = child.tag == DW_TAG_member || child.tag == DW_TAG_inheritance;
        if (!is_part && (child.tag != DW_TAG_subprogram || !may_affect_copying(&child, record)))
            continue;
        Die member = die_at(&child);
        if (!is_part)
            note_method(converter, &member, record, &copying);
        if (member.virtuality || copying.runs_code ||
            (is_part && !member.declaration && is_lost_in_part(converter, member.type, depth)))
            return true;
    }
    return copying.declared && !copying.possible;
}

static bool is_lost(Converter *converter, const Die *record, unsigned depth) {
    if (record->convention) /* clang records the answer */
        return record->convention == DW_CC_pass_by_reference;
    const MapValue *known = map_find(&converter->non_trivial, record->ref);
    if (known)
        return known->number;
    bool lost = is_lost_by_members(converter, record, depth);
    map_slot(&converter->non_trivial, record->ref)->number = lost;
    return lost;
}

bool has_provided_special_member(Converter *converter, const Die *record) {
    if (!record->name || declaration_is_c(converter->info, record->ref))
        return false;
    FOR_EACH_CHILD (child, converter->info, record->ref) {
        if (child.tag != DW_TAG_subprogram || !may_affect_copying(&child, record))
            continue;
        Die method = die_at(&child);
        if (!method.name || method.artificial || method.deleted ||
            method.defaulted == DW_DEFAULTED_in_class)
            continue;
        if (*method.name == '~' || str_equal(method.name, str_before(record->name, "<")) ||
            (str_equal(method.name, "operator=") &&
             reference_to_own(converter, &method, record) == DW_TAG_reference_type))
            return true;
    }
    return false;
}

bool is_non_trivial_for_calls(Converter *converter, const Die *record) {
    return !declaration_is_c(converter->info, record->ref) && is_lost(converter, record, 0);
}
