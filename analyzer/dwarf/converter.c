#include "analyzer/dwarf/converter.h"

#include "analyzer/dwarf/template_names.h"
#include "signatures/model/spell.h"

static const Type *convert(Converter *converter, DieRef ref, Str use, unsigned depth);

static Str convention_name(uint64_t code) {
    /* The numbers are LLVM's and Borland's, and not every dwarf.h has them. */
    static const struct {
        unsigned code;
        const char *name;
    } known[] = {
        {0xB1, "stdcall"},        {0xB2, "pascal"},     {0xB3, "fastcall"},
        {0xB5, "thiscall"},       {0xC0, "vectorcall"}, {0xC1, "ms_abi"},
        {0xC2, "sysv_abi"},       {0xC3, "aapcs"},      {0xC4, "aapcs-vfp"},
        {0xC5, "intel_ocl_bicc"}, {0xC8, "swiftcall"},  {0xC9, "preserve_most"},
        {0xCA, "preserve_all"},   {0xCB, "regcall"},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (known[i].code == code)
            return str_intern(known[i].name);
    return code >= DW_CC_lo_user ? str_format("convention-%u", (unsigned)code) : NULL;
}

static Flags qualifiers_of_this(DebugInfo *info, DieRef pointer) {
    Flags flags = NO_FLAGS;
    Die die = die_read(info, layout_underlying(info, pointer).type);
    for (unsigned depth = 0; (die.tag == DW_TAG_const_type || die.tag == DW_TAG_volatile_type) &&
                             debug_info_may_descend(info, depth);
         depth++) {
        flags_set(&flags, die.tag == DW_TAG_const_type ? FLAG_CONST_THIS : FLAG_VOLATILE_THIS);
        die = die_read(info, die.type);
    }
    return flags;
}

static void add_parameter(Converter *converter, Signature *signature, Die die, Str use,
                          unsigned depth) {
    Die parameter = declaration_complete(converter->info, die);
    if (!parameter.artificial) {
        const Type *type = type_as_parameter(convert(converter, parameter.type, use, depth));
        VEC_PUSH(
            &signature->parameters,
            (Member){.kind = MEMBER_PARAMETER, .name = str_intern(parameter.name), .type = type});
    } else if (!signature->has_this) {
        signature->has_this = true;
        flags_add(&signature->flags, qualifiers_of_this(converter->info, parameter.type));
    }
}

/* gcc leaves the parameters of an expanded pack unnamed, and clang repeats one name. Match gcc. */
static void forget_repeated_names(MemberVec *parameters) {
    Str previous = NULL;
    FOR_EACH (parameter, *parameters) {
        if (previous && parameter->name == previous)
            parameter->name = parameter[-1].name = NULL;
        else
            previous = parameter->name;
    }
}

static Signature read_signature(Converter *converter, const Die *function, Str use,
                                unsigned depth) {
    Signature signature = {
        .result = type_as_parameter(convert(converter, function->type, use, depth)),
        .flags = FLAGS_UNION(flag_if(FLAG_LVALUE_THIS, function->lvalue_this),
                             flag_if(FLAG_RVALUE_THIS, function->rvalue_this)),
        .convention = convention_name(function->convention),
    };
    FOR_EACH_CHILD (child, converter->info, function->ref) {
        if (child.tag == DW_TAG_unspecified_parameters) {
            /* Compilers also write this for the unprototyped f() of C. */
            if (function->prototyped || signature.parameters.count ||
                !declaration_is_c(converter->info, function->ref))
                flags_set(&signature.flags, FLAG_VARIADIC);
        } else if (child.tag == DW_TAG_formal_parameter) {
            add_parameter(converter, &signature, die_at(&child), use, depth);
        } else if (child.tag == DW_TAG_GNU_formal_parameter_pack) {
            FOR_EACH_CHILD (packed, converter->info, child.ref)
                add_parameter(converter, &signature, die_at(&packed), use, depth);
        }
    }
    forget_repeated_names(&signature.parameters);
    return signature;
}

const Type *signature_type(const Signature *signature) {
    AUTO_VEC VEC(const Type *) types = {0};
    FOR_EACH (parameter, signature->parameters)
        VEC_PUSH(&types, parameter->type);
    return type_function(signature->result, (TypeList){types.items, types.count},
                         HAS(signature, VARIADIC), signature->convention);
}

static const Type *convert_function(Converter *converter, const Die *die, Str use, unsigned depth) {
    Signature signature = read_signature(converter, die, use, depth);
    const Type *type = signature_type(&signature);
    VEC_FREE(&signature.parameters);
    return type;
}

static const Type *convert_plainly(Converter *converter, DieRef ref, Str use, unsigned depth) {
    bool before = converter->plain;
    converter->plain = true;
    const Type *type = convert(converter, ref, use, depth);
    converter->plain = before;
    return type;
}

/* A pointer to member is compared as text, so typedefs within it are resolved. */
static const Type *convert_member_pointer(Converter *converter, const Die *die, Str use,
                                          unsigned depth) {
    const Type *holder = convert_plainly(converter, die->containing_type, use, depth);
    const Type *member = convert_plainly(converter, die->type, use, depth);
    bool binds_tighter = member->kind == TYPE_FUNCTION || member->kind == TYPE_ARRAY;
    Str declarator =
        str_format(binds_tighter ? "(%s::*)" : "%s::*", holder->name ? holder->name : "");
    return type_named(TYPE_VERBATIM, spell_type(member, declarator));
}

static Die behind_typedefs(const Converter *converter, DieRef ref) {
    Die die = die_read(converter->info, ref);
    for (unsigned depth = 0;
         die.tag == DW_TAG_typedef && debug_info_may_descend(converter->info, depth); depth++)
        die = die_read(converter->info, die.type);
    return die;
}

/* gcc drops an array's typedef under a qualifier or in another array, so do that for all
 * compilers. */
static DieRef without_array_typedef(const Converter *converter, DieRef ref) {
    Die die = behind_typedefs(converter, ref);
    return die.tag == DW_TAG_array_type && !die.vector ? die.ref : ref;
}

static const Type *convert_array(Converter *converter, const Die *die, Str use, unsigned depth) {
    AUTO_VEC VEC(uint64_t) lengths = {0};
    FOR_EACH_CHILD (child, converter->info, die->ref) {
        Die subrange = die_at(&child);
        VEC_PUSH(&lengths, layout_length(&subrange));
    }
    if (!lengths.count)
        VEC_PUSH(&lengths, 0);
    const Type *type = convert(converter, without_array_typedef(converter, die->type), use, depth);
    for (size_t i = lengths.count; i-- > 0;)
        type = type_sequence(die->vector ? TYPE_VECTOR : TYPE_ARRAY, type, lengths.items[i]);
    return type;
}

static const Type *convert_base(const Die *die) {
    /* clang names every complex type "complex". */
    if (die->encoding == DW_ATE_complex_float && str_equal(die->name, "complex"))
        return type_builtin(die->byte_size == 8    ? "_Complex float"
                            : die->byte_size == 16 ? "_Complex double"
                                                   : "_Complex long double");
    return type_builtin(die->name ? die->name : "void");
}

static const Type *mention(Converter *converter, TypeKind kind, Str name, const Die *die) {
    MapValue *known = map_slot(&converter->leaves, die->ref);
    const Type *type = known->constant;
    if (!type || type->name != name)
        known->constant = type = type_named(kind, name);
    if (type->kind != TYPE_BUILTIN && !converter->probing && map_add(&converter->queued, type))
        VEC_PUSH(&converter->queue, (NamedType){type, die->ref, converter->in_foreign,
                                                die->name ? 0 : converter->current});
    return type;
}

/* Finds `ref` among the anonymous types being converted. A self-referential anonymous type would
 * otherwise get ever longer names. */
static const Type *enclosing_type(const Converter *converter, DieRef ref) {
    for (size_t at = converter->current; at; at = converter->queue.items[at - 1].holder)
        if (converter->queue.items[at - 1].die == ref)
            return converter->queue.items[at - 1].type;
    return NULL;
}

static const Type *convert_named(Converter *converter, TypeKind kind, const Die *entry, Str use) {
    Die die = declaration_complete(converter->info, *entry);
    if (!die.name && converter->probing)
        return type_named(kind, use);
    if (!die.name) {
        MapValue *known = map_slot(&converter->anonymous, entry->ref);
        if (!known->constant)
            known->constant = enclosing_type(converter, entry->ref);
        if (!known->constant)
            known->constant = mention(converter, kind, use, entry);
        return known->constant;
    }
    /* g++ names it "typedef __va_list_tag __va_list_tag". */
    if (ends_with(die.name, " __va_list_tag"))
        return mention(converter, kind, str_intern("__va_list_tag"), entry);
    return mention(converter, kind, converter_name(converter, &die), entry);
}

/* Typedefs that one compiler has built in, where another names the underlying type directly. */
static bool is_compilers_typedef(const char *name) {
    return !name || word_in(name, "__int128_t __uint128_t __builtin_va_list nullptr_t");
}

/* gcc names every instance of an alias template after the template, so such typedefs are resolved.
 * They are recognised by one name having several targets. */
static bool is_alias_instance(Converter *converter, const Die *die, unsigned depth) {
    if (declaration_is_c(converter->info, die->ref))
        return false;
    if (ends_with(die->name, ">"))
        return true;
    Str name = converter_name(converter, die);
    if (!map_slot(&converter->checked_typedefs, die->ref)->number++) {
        converter->probing = true;
        const Type *target = convert_plainly(converter, die->type, name, depth);
        converter->probing = false;
        const Type *first = map_get(&converter->typedef_targets, name);
        if (!first)
            map_put(&converter->typedef_targets, name, target);
        else if (first != target)
            map_add(&converter->alias_templates, name);
    }
    if (map_has(&converter->alias_templates, name))
        return true;
    VEC_PUSH(&converter->kept_typedefs, name);
    return false;
}

static const Type *convert_qualified(Converter *converter, const Die *die, Str use,
                                     unsigned depth) {
    const Type *type = convert(converter, without_array_typedef(converter, die->type), use, depth);
    /* gcc qualifies const and noreturn functions; clang repeats a qualifier that a typedef has. */
    if (type->kind == TYPE_FUNCTION || behind_typedefs(converter, die->type).tag == die->tag)
        return type;
    return type_qualified(type,
                          die->tag == DW_TAG_const_type ? QUALIFIER_CONST : QUALIFIER_VOLATILE);
}

static const Type *convert(Converter *converter, DieRef ref, Str use, unsigned depth) {
    if (!ref || !debug_info_may_descend(converter->info, ++depth))
        return type_builtin("void");
    Die die = die_read(converter->info, ref);
    switch (die.tag) {
    case DW_TAG_base_type:
        return convert_base(&die);
    case DW_TAG_pointer_type:
        return type_indirect(TYPE_POINTER, convert(converter, die.type, use, depth));
    case DW_TAG_reference_type:
        return type_indirect(TYPE_REFERENCE, convert(converter, die.type, use, depth));
    case DW_TAG_rvalue_reference_type:
        return type_indirect(TYPE_RVALUE_REFERENCE, convert(converter, die.type, use, depth));
    case DW_TAG_const_type:
    case DW_TAG_volatile_type:
        return convert_qualified(converter, &die, use, depth);
    case DW_TAG_restrict_type:
    case DW_TAG_atomic_type: /* DWARF 4 lacks _Atomic, and all versions must agree */
        return convert(converter, die.type, use, depth);
    case DW_TAG_array_type:
        return convert_array(converter, &die, use, depth);
    case DW_TAG_subroutine_type:
        return convert_function(converter, &die, use, depth);
    case DW_TAG_typedef:
        /* Inside a system type, resolve typedefs: only the final target matters, not the chain. */
        if (is_compilers_typedef(die.name) || converter->in_foreign || converter->plain ||
            is_alias_instance(converter, &die, depth))
            return convert(converter, die.type, die.name ? converter_name(converter, &die) : use,
                           depth);
        return convert_named(converter, TYPE_TYPEDEF, &die, use);
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
        return convert_named(converter, TYPE_STRUCT, &die, use);
    case DW_TAG_union_type:
        return convert_named(converter, TYPE_UNION, &die, use);
    case DW_TAG_enumeration_type:
        return convert_named(converter, TYPE_ENUM, &die, use);
    case DW_TAG_ptr_to_member_type:
        return convert_member_pointer(converter, &die, use, depth);
    default:
        if (str_equal(die.name, "decltype(nullptr)"))
            die.name = "std::nullptr_t";
        return type_named(TYPE_VERBATIM, str_intern(die.name ? die.name : "unknown"));
    }
}

void converter_begin_entity(Converter *converter, bool foreign) {
    converter->in_foreign = foreign;
    map_free(&converter->anonymous);
}

const Type *converter_type(Converter *converter, DieRef ref, Str use) {
    return convert(converter, ref, use, 0);
}

const Type *converter_plain_type(Converter *converter, DieRef ref, Str use) {
    return convert_plainly(converter, ref, use, 0);
}

Place converter_place(Converter *converter, const Die *die) {
    return declaration_place(converter->info, &converter->survey->definitions.scopes, die);
}

Str converter_name(Converter *converter, const Die *die) {
    MapValue *known = map_slot(&converter->names, die->ref);
    if (!known->constant)
        known->constant = spelling_of(
            &converter->survey->spelling, converter_place(converter, die).scope,
            template_full_name(converter->info, &converter->survey->definitions.scopes, die));
    return known->constant;
}

Signature converter_signature(Converter *converter, const Die *function, Str use) {
    return read_signature(converter, function, use, 0);
}

void converter_free(Converter *converter) {
    layouts_free(&converter->layouts);
    map_free(&converter->typedef_targets);
    map_free(&converter->checked_typedefs);
    map_free(&converter->alias_templates);
    map_free(&converter->names);
    map_free(&converter->overriding_keys);
    VEC_FREE(&converter->kept_typedefs);
    map_free(&converter->leaves);
    map_free(&converter->non_trivial);
    VEC_FREE(&converter->queue);
    map_free(&converter->queued);
    map_free(&converter->anonymous);
}
