#include "analyzer/dwarf/template_names.h"

#include "analyzer/dwarf/layout.h"
#include "signatures/model/spell.h"
#include "support/text.h"

#include <inttypes.h>
#include <string.h>

/* Each level may double the length of a name. */
enum { LONGEST_NAME = 1 << 16 };

typedef struct Printer {
    DebugInfo *info;
    Scopes *scopes;
} Printer;

static const Type *type_at(Printer *printer, DieRef ref);

static const Type *named_type(Printer *printer, Die die) {
    die = declaration_complete(printer->info, die);
    Str scope = declaration_place(printer->info, printer->scopes, &die).scope;
    const char *name = template_full_name(printer->info, printer->scopes, &die);
    return type_named(TYPE_VERBATIM, str_format("%s%s", scope, name ? name : "(unnamed)"));
}

static const Type *array_type(Printer *printer, const Die *die) {
    AUTO_VEC VEC(uint64_t) lengths = {0};
    FOR_EACH_CHILD (child, printer->info, die->ref) {
        Die subrange = die_at(&child);
        VEC_PUSH(&lengths, layout_length(&subrange));
    }
    const Type *type = type_at(printer, die->type);
    while (lengths.count)
        type = type_sequence(TYPE_ARRAY, type, lengths.items[--lengths.count]);
    return type;
}

/* Spelled here, since spell_type writes C's "(void)" for an empty list. */
static const Type *function_type(Printer *printer, const Die *die, const char *declarator) {
    AUTO(text_free) Text list = {0};
    FOR_EACH_CHILD (child, printer->info, die->ref) {
        Die parameter = die_at(&child);
        if (!parameter.artificial)
            text_printf(&list, "%s%s", list.length ? ", " : "",
                        child.tag == DW_TAG_unspecified_parameters
                            ? "..."
                            : spell_type(type_at(printer, parameter.type), NULL));
    }
    return type_named(TYPE_VERBATIM,
                      spell_type(type_at(printer, die->type),
                                 str_format("%s(%s)", declarator, text_string(&list))));
}

static const Type *indirect_type(Printer *printer, const Die *die) {
    Die target = die_read(printer->info, die->type);
    TypeKind kind = die->tag == DW_TAG_reference_type          ? TYPE_REFERENCE
                    : die->tag == DW_TAG_rvalue_reference_type ? TYPE_RVALUE_REFERENCE
                                                               : TYPE_POINTER;
    Str sign = kind == TYPE_REFERENCE ? "&" : kind == TYPE_POINTER ? "*" : "&&";
    if (die->containing_type)
        sign = str_format("%s::*", spell_type(type_at(printer, die->containing_type), NULL));
    if (target.tag == DW_TAG_subroutine_type)
        return function_type(printer, &target, str_format("(%s)", sign));
    const Type *type = type_at(printer, die->type);
    return die->containing_type ? type_named(TYPE_VERBATIM, spell_type(type, sign))
                                : type_indirect(kind, type);
}

static const Type *convert(Printer *printer, const Die *die) {
    switch (die->tag) {
    case DW_TAG_pointer_type:
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type:
    case DW_TAG_ptr_to_member_type:
        return indirect_type(printer, die);
    case DW_TAG_const_type:
        return type_qualified(type_at(printer, die->type), QUALIFIER_CONST);
    case DW_TAG_volatile_type:
        return type_qualified(type_at(printer, die->type), QUALIFIER_VOLATILE);
    case DW_TAG_typedef:
    case DW_TAG_restrict_type:
    case DW_TAG_atomic_type:
        return type_at(printer, die->type);
    case DW_TAG_array_type:
        return array_type(printer, die);
    case DW_TAG_subroutine_type:
        return function_type(printer, die, "");
    case DW_TAG_unspecified_type:
        return type_builtin("std::nullptr_t");
    default:
        return named_type(printer, *die);
    }
}

static const Type *type_at(Printer *printer, DieRef ref) {
    Scopes *scopes = printer->scopes;
    const MapValue *known = ref ? map_find(&scopes->argument_types, ref) : NULL;
    if (known)
        return known->constant;
    const Type *type = type_builtin("void");
    if (ref && debug_info_may_descend(printer->info, scopes->depth)) {
        Die die = die_read(printer->info, ref);
        scopes->depth++;
        type = convert(printer, &die);
        scopes->depth--;
        if (str_length(type->notation) > LONGEST_NAME)
            type = type_named(TYPE_VERBATIM, str_intern("..."));
        map_slot(&scopes->argument_types, ref)->constant = type;
    }
    return type;
}

static Str spell_value(Printer *printer, const Die *parameter) {
    Die type = layout_underlying(printer->info, parameter->type);
    Constant value = parameter->value;
    if (type.encoding == DW_ATE_boolean)
        return value.bits ? "true" : "false";
    if (type.encoding == DW_ATE_signed_char || type.encoding == DW_ATE_unsigned_char)
        return str_format("%" PRIu64, value.bits & 0xFFU);
    Str number = value.negative ? str_format("%" PRId64, (int64_t)value.bits)
                                : str_format("%" PRIu64, value.bits);
    return type.tag == DW_TAG_enumeration_type
               ? str_format("(%s)%s", type_at(printer, type.ref)->name, number)
               : number;
}

/* Returns whether `holder` has template parameters, even if only an empty pack. */
static bool add_arguments(Printer *printer, DieRef holder, bool is_pack, Text *list) {
    bool found = false;
    FOR_EACH_CHILD (child, printer->info, holder) {
        Str argument = NULL;
        if (child.tag == DW_TAG_template_type_parameter) {
            argument = spell_type(type_at(printer, die_at(&child).type), NULL);
        } else if (child.tag == DW_TAG_template_value_parameter) {
            Die parameter = die_at(&child);
            argument = spell_value(printer, &parameter);
        } else if (child.tag == DW_TAG_GNU_template_template_param) {
            argument = str_intern(die_at(&child).template_name);
        } else if (child.tag == DW_TAG_GNU_template_parameter_pack && !is_pack) {
            add_arguments(printer, child.ref, true, list);
            found = true;
        }
        if (argument)
            text_printf(list, "%s%s", list->length ? ", " : "", argument);
        found |= argument != NULL;
    }
    return found;
}

static bool may_be_simplified(DebugInfo *info, const Die *die) {
    if (!die->name || strchr(die->name, '<') ||
        (!tag_is_record(die->tag) && die->tag != DW_TAG_subprogram && die->tag != DW_TAG_variable))
        return false;
    const char *producer = debug_info_unit_of(info, die->ref)->producer;
    return !(producer && starts_with(producer, "GNU ")) && !declaration_is_c(info, die->ref) &&
           !starts_with(die->name, "operator ");
}

const char *template_full_name(DebugInfo *info, Scopes *scopes, const Die *die) {
    if (!may_be_simplified(info, die))
        return die->name;
    Printer printer = {info, scopes};
    AUTO(text_free) Text list = {0};
    bool is_instance = add_arguments(&printer, die->ref, false, &list);
    if (!is_instance && die->specification)
        is_instance = add_arguments(&printer, die->specification, false, &list);
    return is_instance ? str_format("%s<%s>", die->name, text_string(&list)) : die->name;
}
