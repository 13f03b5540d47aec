#include "analyzer/dwarf/records.h"

#include "analyzer/dwarf/triviality.h"
#include "signatures/model/cxx/names.h"

typedef struct Record {
    Converter *converter;
    const Die *die;
    Str name;
    MemberVec members;
    Map inherited; /* the virtual functions of all bases, by overriding_key() */
    Map searched;  /* the bases already visited */
} Record;

static Outline outline(const Record *record, DieRef ref) {
    return outline_of(&record->converter->layouts.outlines, ref);
}

static void add_field(Record *record, const Die *member, uint64_t offset, Flags access) {
    Converter *converter = record->converter;
    /* clang writes a full-width bit-field as a plain field, so treat it so for all compilers. */
    bool narrow =
        member->bit_size && member->bit_size != 8 * layout_size(&converter->layouts, member->type);
    Str use = str_format("%s.%s", record->name, member->name);
    VEC_PUSH(&record->members, (Member){.kind = MEMBER_FIELD,
                                        .flags = access,
                                        .name = str_intern(member->name),
                                        .type = converter_type(converter, member->type, use),
                                        .offset = offset,
                                        .width = narrow ? (uint32_t)member->bit_size : 0});
}

/* Flattens anonymous members: their fields add `outer`'s offset and take its access. */
static void add_fields(Record *record, const Die *holder, Member outer, unsigned depth) {
    Converter *converter = record->converter;
    if (!debug_info_may_descend(converter->info, depth))
        return;
    DieList parts = outline(record, holder->ref).parts;
    FOR_EACH (member, parts) {
        bool is_vtable_pointer = member->artificial && member->name;
        if (member->tag != DW_TAG_member || is_vtable_pointer)
            continue;
        Member own = {.offset = outer.offset + layout_bit_offset(&converter->layouts, member),
                      .flags = depth ? outer.flags : declaration_access(member, holder->tag)};
        if (member->name) {
            add_field(record, member, own.offset, own.flags);
            continue;
        }
        Die inner = layout_underlying(converter->info, member->type);
        if (tag_is_record(inner.tag))
            add_fields(record, &inner, own, depth + 1);
    }
}

static void add_bases(Record *record) {
    DieList parts = outline(record, record->die->ref).parts;
    FOR_EACH (base, parts) {
        if (base->tag != DW_TAG_inheritance)
            continue;
        const Type *type = converter_plain_type(record->converter, base->type, record->name);
        VEC_PUSH(&record->members,
                 (Member){.kind = MEMBER_BASE,
                          .flags = FLAGS_UNION(declaration_access(base, record->die->tag),
                                               flag_if(FLAG_VIRTUAL, base->virtuality)),
                          .name = type_unqualified(type)->name,
                          .type = type,
                          .offset = base->virtuality ? 0 : 8 * base->byte_offset});
    }
}

/* A virtual function as a member, with its function type. */
static Member read_virtual(Converter *converter, const Die *method) {
    Entity function = {.name =
                           spelling_of(&converter->survey->spelling, str_intern(""), method->name)};
    Signature signature = converter_signature(converter, method, function.name);
    function.flags = signature.flags;
    function.members = (MemberList){signature.parameters.items, signature.parameters.count};
    Member member = {.kind = MEMBER_VIRTUAL,
                     .name = cxx_virtual_name(&function),
                     .type = signature_type(&signature)};
    VEC_FREE(&signature.parameters);
    return member;
}

/* The name and parameter types with typedefs resolved, since an override may use other typedefs. */
static Str overriding_key(Converter *converter, const Die *method) {
    MapValue *key = map_slot(&converter->overriding_keys, method->ref);
    if (!key->constant) {
        converter->plain = converter->probing = true;
        key->constant = read_virtual(converter, method).name;
        converter->plain = converter->probing = false;
    }
    return key->constant;
}

static void find_inherited(Record *record, DieRef derived, unsigned depth) {
    Converter *converter = record->converter;
    if (!debug_info_may_descend(converter->info, depth))
        return;
    Outline own = outline(record, derived);
    FOR_EACH (part, own.parts) {
        if (part->tag != DW_TAG_inheritance)
            continue;
        Die base = layout_underlying(converter->info, part->type);
        base = definitions_find(&converter->survey->definitions, base);
        if (base.ref && !map_slot(&record->searched, base.ref)->number++)
            find_inherited(record, base.ref, depth + 1);
    }
    if (depth)
        FOR_EACH (method, own.virtuals)
            map_add(&record->inherited, overriding_key(converter, method));
}

/* Whether the producer marks pure virtual functions. gcc does not. */
static bool tells_pure(DebugInfo *info, DieRef method) {
    const char *producer = debug_info_unit_of(info, method)->producer;
    return producer && !starts_with(producer, "GNU ");
}

/* New virtual functions get their slots in the order of their declarations. */
static void add_virtuals(Record *record) {
    Converter *converter = record->converter;
    bool searched = false;
    DieList virtuals = outline(record, record->die->ref).virtuals;
    FOR_EACH (method, virtuals) {
        /* An implicit destructor is listed only by units that use it. */
        if (method->artificial)
            continue;
        if (!searched)
            find_inherited(record, record->die->ref, 0);
        searched = true;
        Member member = read_virtual(converter, method);
        member.flags =
            flags_without(declaration_method_flags(method, record->die->tag), FLAGS(FLAG_VIRTUAL));
        if (!tells_pure(converter->info, method->ref))
            flags_set(&member.flags, FLAG_MAYBE_PURE);
        if (map_has(&record->inherited, overriding_key(converter, method)))
            flags_set(&member.flags, FLAG_OVERRIDE);
        VEC_PUSH(&record->members, member);
    }
}

/* Template arguments are dependencies: a user of std::vector<Item> depends on Item. */
static void add_arguments(Record *record, DieRef list, unsigned depth) {
    Converter *converter = record->converter;
    FOR_EACH_CHILD (child, converter->info, list) {
        if (child.tag == DW_TAG_GNU_template_parameter_pack && !depth)
            add_arguments(record, child.ref, depth + 1);
        if (child.tag != DW_TAG_template_type_parameter)
            continue;
        const Type *type = converter_type(converter, die_at(&child).type, record->name);
        if (type->kind != TYPE_BUILTIN)
            VEC_PUSH(
                &record->members,
                (Member){.kind = MEMBER_TEMPLATE_PARAMETER, .name = type->notation, .type = type});
    }
}

void records_add(Converter *converter, const Die *die, Entity *entity) {
    Record record = {.converter = converter, .die = die, .name = entity->name};
    if (HAS(entity, FOREIGN)) {
        add_arguments(&record, die->ref, 0);
    } else if (declaration_is_c(converter->info, die->ref)) {
        add_fields(&record, die, (Member){0}, 0);
    } else {
        add_bases(&record);
        add_fields(&record, die, (Member){0}, 0);
        add_virtuals(&record);
    }
    if (is_non_trivial_for_calls(converter, die))
        flags_set(&entity->flags, FLAG_NON_TRIVIAL);
    flags_set_if(&entity->flags, FLAG_NON_POD, has_provided_special_member(converter, die));
    entity->alignment = layout_alignment(&converter->layouts, die);
    entity->members = (MemberList){record.members.items, record.members.count};
    snapshot_add(converter->out, entity);
    VEC_FREE(&record.members);
    map_free(&record.inherited);
    map_free(&record.searched);
}
