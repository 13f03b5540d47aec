#include "analyzer/dwarf/entities.h"

#include "analyzer/dwarf/source_files.h"
#include "support/path.h"

#include <inttypes.h>

static void locate(const Converter *converter, const Die *die, Entity *entity) {
    Str path = debug_info_file(converter->info, die);
    entity->file = path ? str_intern(path_basename(path)) : NULL;
    entity->line = path ? (uint32_t)die->line : 0;
}

static void add_function(Converter *converter, const Die *die, Entity *entity) {
    Signature signature = converter_signature(converter, die, entity->name);
    entity->type = signature.result;
    entity->value = signature.convention;
    entity->flags = signature.variadic ? FLAG(VARIADIC) : 0;
    entity->members = (MemberList){signature.parameters.items, signature.parameters.count};
    snapshot_add(converter->out, entity);
    VEC_FREE(&signature.parameters);
}

/* A resolver returns a pointer to the function, unless it is declared to return `void *`. */
static void add_indirect_function(Converter *converter, const Die *resolver, Entity *entity) {
    Die pointer = layout_underlying(converter->info, resolver->type);
    Die function = layout_underlying(converter->info, pointer.type);
    if (pointer.tag == DW_TAG_pointer_type && function.tag == DW_TAG_subroutine_type)
        add_function(converter, &function, entity);
}

static void add_export(Converter *converter, const Export *export) {
    const DynamicSymbol *symbol = export->symbol;
    Die die = declaration_complete(converter->info, die_read(converter->info, export->die));
    if (!die.type &&
        (symbol->kind == ENTITY_VARIABLE || !survey_has_types(converter->survey, die.ref)))
        return;
    Entity entity = {.space = SPACE_DEBUG,
                     .kind = symbol->kind,
                     .name = symbol->name,
                     .owner = converter->library};
    if (die.name && str_equal(die.linkage_name, symbol->name) &&
        !str_equal(die.name, symbol->name)) {
        entity.name = str_intern(die.name); /* it has an assembler label */
        entity.target = symbol->name;
    }
    locate(converter, &die, &entity);
    converter_begin_entity(converter, false);
    if (export->match == MATCH_RESOLVER) {
        add_indirect_function(converter, &die, &entity);
    } else if (symbol->kind == ENTITY_FUNCTION) {
        add_function(converter, &die, &entity);
    } else {
        entity.type = converter_type(converter, die.type, entity.name);
        entity.flags = symbol->flags & FLAG(THREAD_LOCAL);
        snapshot_add(converter->out, &entity);
    }
}

typedef struct Fields {
    Converter *converter;
    Str parent;
    MemberVec members;
} Fields;

static void add_field(Fields *fields, const Die *member, uint64_t offset) {
    Converter *converter = fields->converter;
    /* clang writes a bit-field as wide as its type as a plain field. */
    bool narrow =
        member->bit_size && member->bit_size != 8 * layout_size(&converter->layouts, member->type);
    Str use = str_format("%s.%s", fields->parent, member->name);
    VEC_PUSH(&fields->members, (Member){.kind = MEMBER_FIELD,
                                        .name = str_intern(member->name),
                                        .type = converter_type(converter, member->type, use),
                                        .offset = offset,
                                        .width = narrow ? (uint32_t)member->bit_size : 0});
}

static void collect_fields(Fields *fields, DieRef record, uint64_t base, unsigned depth) {
    Converter *converter = fields->converter;
    if (!debug_info_may_descend(converter->info, depth))
        return;
    FOR_EACH_CHILD (child, converter->info, record) {
        if (child.tag != DW_TAG_member)
            continue;
        Die member = die_at(&child);
        if (member.declaration || member.artificial) /* a static member or a vtable pointer */
            continue;
        uint64_t offset = base + layout_bit_offset(&converter->layouts, &member);
        if (member.name) {
            add_field(fields, &member, offset);
            continue;
        }
        Die inner = layout_underlying(converter->info, member.type);
        if (tag_is_record(inner.tag))
            collect_fields(fields, inner.ref, offset, depth + 1);
    }
}

static void add_record(Converter *converter, const Die *die, Entity *entity) {
    Fields fields = {.converter = converter, .parent = entity->name};
    if (!HAS(entity, FOREIGN))
        collect_fields(&fields, die->ref, 0, 0);
    entity->alignment = layout_alignment(&converter->layouts, die);
    entity->members = (MemberList){fields.members.items, fields.members.count};
    snapshot_add(converter->out, entity);
    VEC_FREE(&fields.members);
}

/* The form of a constant need not tell its sign; the enum's underlying type does. */
static Str enumerator_value(Constant value, const Die *underlying) {
    if (underlying->byte_size && underlying->byte_size <= sizeof value.bits) {
        uint64_t sign = UINT64_C(1) << (8 * underlying->byte_size - 1), mask = 2 * sign - 1;
        value.negative = (value.bits & sign) && (underlying->encoding == DW_ATE_signed ||
                                                 underlying->encoding == DW_ATE_signed_char);
        value.bits = value.negative ? value.bits | ~mask : value.bits & mask;
    }
    return value.negative ? str_format("%" PRId64, (int64_t)value.bits)
                          : str_format("%" PRIu64, value.bits);
}

static void add_enum(Converter *converter, const Die *die, const Entity *entity) {
    snapshot_add(converter->out, entity);
    if (HAS(entity, FOREIGN))
        return;
    Die underlying = layout_underlying(converter->info, die->type);
    Str scope = die->enum_class ? str_format("%s::", entity->name)
                                : declaration_scope(converter->info, &converter->scopes, die);
    FOR_EACH_CHILD (child, converter->info, die->ref) {
        Die constant = die_at(&child);
        if (constant.tag != DW_TAG_enumerator || !constant.name || !constant.value.known)
            continue;
        snapshot_add(converter->out,
                     &(Entity){.space = SPACE_DEBUG,
                               .kind = ENTITY_ENUMERATOR,
                               .name = str_format("%s%s", scope, constant.name),
                               .owner = entity->name,
                               .value = enumerator_value(constant.value, &underlying),
                               .file = entity->file,
                               .line = entity->line});
    }
}

static bool is_foreign(const Converter *converter, const NamedType *named, const Die *die) {
    Str name = named->type->name;
    if (starts_with(name, "__va_list") || starts_with(name, "std::"))
        return true;
    Str path = die->declaration ? NULL : debug_info_file(converter->info, die);
    if (!path)
        return named->foreign;
    const char *folder = debug_info_unit_of(converter->info, die->file_holder)->folder;
    return source_file_is_system(path, folder, converter->library);
}

/* A unit that only declares a tag leaves its definition to another, if there is one. */
static Die definition_of(const Converter *converter, const NamedType *named) {
    Die die = die_read(converter->info, named->die);
    if (die.declaration) {
        DieRef ref = map_number(&converter->survey->definitions, named->type->name);
        Die other = die_read(converter->info, ref);
        bool class_and_struct = named->type->kind == TYPE_STRUCT && tag_is_record(other.tag) &&
                                other.tag != DW_TAG_union_type;
        if (other.tag == die.tag || class_and_struct)
            die = other;
    }
    return declaration_complete(converter->info, die);
}

static void add_named_type(Converter *converter, NamedType named) {
    static const EntityKind kinds[] = {[TYPE_TYPEDEF] = ENTITY_TYPEDEF,
                                       [TYPE_STRUCT] = ENTITY_STRUCT,
                                       [TYPE_UNION] = ENTITY_UNION,
                                       [TYPE_ENUM] = ENTITY_ENUM};
    Die die = definition_of(converter, &named);
    bool foreign = is_foreign(converter, &named, &die);
    Entity entity = {.space = SPACE_DEBUG,
                     .kind = kinds[named.type->kind],
                     .name = named.type->name,
                     .scope = type_is_tag(named.type) ? tag_scope() : NULL,
                     .flags = (foreign ? FLAG(FOREIGN) : 0) | (die.name ? 0 : FLAG(ANONYMOUS))};
    if (die.declaration) {
        entity.flags |= FLAG(OPAQUE);
        snapshot_add(converter->out, &entity);
        return;
    }
    if (!foreign)
        locate(converter, &die, &entity);
    converter_begin_entity(converter, foreign);
    entity.size = die.byte_size;
    if (entity.kind == ENTITY_TYPEDEF) {
        entity.type = converter_type(converter, die.type, entity.name);
        snapshot_add(converter->out, &entity);
    } else if (entity.kind == ENTITY_ENUM) {
        add_enum(converter, &die, &entity);
    } else {
        add_record(converter, &die, &entity);
    }
}

void entities_add_all(Converter *converter) {
    FOR_EACH (export, converter->survey->exports)
        if (export->match)
            add_export(converter, export);
    for (size_t i = 0; i < converter->queue.count && !debug_info_failure(converter->info); i++)
        add_named_type(converter, converter->queue.items[i]);
}
