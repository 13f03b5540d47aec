#include "analyzer/dwarf/entities.h"

#include "analyzer/dwarf/mangled.h"
#include "analyzer/dwarf/records.h"
#include "analyzer/dwarf/source_files.h"
#include "signatures/model/cxx/names.h"
#include "support/path.h"

#include <inttypes.h>

static void locate(const Converter *converter, const Die *die, Entity *entity) {
    Str path = debug_info_file(converter->info, die);
    entity->file = path ? str_intern(path_basename(path)) : NULL;
    entity->line = path ? (uint32_t)die->line : 0;
}

/* The entry to take a source location from. clang locates an explicit instantiation where it is
 * requested, but its members in the template, so a member is used. */
static Die locator_of(const Converter *converter, const Die *die, Str name) {
    if (!tag_is_record(die->tag) || !die->name || !ends_with(name, ">"))
        return *die;
    FOR_EACH_CHILD (child, converter->info, die->ref) {
        Die member = die_at(&child);
        if (member.file_holder && member.line && !member.artificial)
            return member;
    }
    return *die;
}

static void add_function(Converter *converter, const Die *die, Entity *entity) {
    Signature signature = converter_signature(converter, die, entity->name);
    entity->type = signature.result;
    entity->convention = signature.convention;
    flags_add(&entity->flags, signature.flags);
    if (HAS(entity, CLASS_MEMBER) && !signature.has_this)
        flags_set(&entity->flags, FLAG_STATIC);
    entity->members = (MemberList){signature.parameters.items, signature.parameters.count};
    if (is_mangled(entity_symbol(entity)))
        entity->overload = cxx_overload_scope(entity);
    snapshot_add(converter->out, entity);
    VEC_FREE(&signature.parameters);
}

/* An IFUNC resolver returns a pointer to the function's type, unless declared to return `void
 * *`. */
static void add_indirect_function(Converter *converter, const Die *resolver, Entity *entity) {
    Die pointer = layout_underlying(converter->info, resolver->type);
    Die function = layout_underlying(converter->info, pointer.type);
    if (pointer.tag == DW_TAG_pointer_type && function.tag == DW_TAG_subroutine_type)
        add_function(converter, &function, entity);
}

static bool is_structor(Str bare_name) {
    Str parent = cxx_parent(bare_name);
    const char *leaf = cxx_leaf(bare_name);
    return parent && (*leaf == '~' || str_equal(leaf, cxx_leaf(parent)));
}

/* Returns false to skip the export: a secondary constructor or destructor variant, Rust code, or an
 * inline function, whose export depends on the optimiser. */
static bool describe_cxx(Converter *converter, const DynamicSymbol *symbol, const Die *die,
                         Entity *entity) {
    if (!die->name || debug_info_unit_of(converter->info, die->ref)->language == DW_LANG_Rust)
        return false;
    entity->name = converter_name(converter, die);
    Str bare_name = cxx_without_arguments(entity->name);
    entity->link_name = is_structor(bare_name)
                            ? mangled_complete_object(symbol->name, &converter->survey->by_name)
                            : symbol->name;
    const Export *complete = map_get(&converter->survey->by_name, entity->link_name);
    if (complete->symbol != symbol && complete->match)
        return false;
    if (HAS(symbol, WEAK) || HAS(symbol, UNIQUE)) {
        bool is_instance = bare_name != entity->name;
        if (!is_instance && !symbol->node)
            return false;
        flags_set(&entity->flags, FLAG_WEAK);
    }
    Place place = converter_place(converter, die);
    if (place.record) {
        Str parent = cxx_parent(entity->name);
        converter_type(converter, place.record, parent ? parent : entity->name);
        flags_set(&entity->flags, FLAG_CLASS_MEMBER);
        flags_add(&entity->flags, declaration_method_flags(die, place.record_tag));
        flags_set_if(&entity->flags, FLAG_STATIC, symbol->kind == ENTITY_VARIABLE);
    }
    return true;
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
    converter_begin_entity(converter, false);
    if (is_mangled(symbol->name)) {
        if (!describe_cxx(converter, symbol, &die, &entity))
            return;
    } else if (die.name && str_equal(die.linkage_name, symbol->name) &&
               !str_equal(die.name, symbol->name)) {
        entity.name = str_intern(die.name); /* renamed by an asm label */
        entity.link_name = symbol->name;
    }
    if (export->is_superseded) {
        entity.name = str_format("%s@%s", symbol->name, symbol->node);
        entity.link_name = symbol->name;
        flags_set(&entity.flags, FLAG_OLD_VERSION);
    }
    locate(converter, &die, &entity);
    if (export->match == MATCH_RESOLVER) {
        add_indirect_function(converter, &die, &entity);
    } else if (symbol->kind == ENTITY_FUNCTION) {
        add_function(converter, &die, &entity);
    } else {
        entity.type = converter_type(converter, die.type, entity.name);
        flags_set_if(&entity.flags, FLAG_THREAD_LOCAL, HAS(symbol, THREAD_LOCAL));
        snapshot_add(converter->out, &entity);
    }
}

typedef struct KeyedEntity {
    Entity *entity;
    Str key;
} KeyedEntity;

/* Functions that differ only in an ABI tag or inline namespace get the same key. The shortest
 * symbol keeps that key, and the others append their mangled name. */
static void disambiguate_overloads(Snapshot *snapshot) {
    AUTO(map_free) Map holders = {0};
    AUTO_VEC VEC(KeyedEntity) claims = {0};
    FOR_EACH (entity, snapshot->entities) {
        if (!entity->link_name || !is_mangled(entity->link_name))
            continue;
        Str key =
            entity->overload ? str_format("%s%s", entity->name, entity->overload) : entity->name;
        VEC_PUSH(&claims, (KeyedEntity){entity, key});
        const Entity *other = map_get(&holders, key);
        if (!other || str_length(entity->link_name) < str_length(other->link_name))
            map_put(&holders, key, entity);
    }
    FOR_EACH (claim, claims) {
        Entity *entity = claim->entity;
        const Entity *holder = map_get(&holders, claim->key);
        if (holder != entity && !mangled_same_function(holder->link_name, entity->link_name))
            entity->overload =
                str_format("%s[%s]", entity->overload ? entity->overload : "", entity->link_name);
    }
}

/* A constant's DW_FORM may not show its sign, so use the enum's underlying type. */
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
    Str outer = die->enum_class ? entity->name : cxx_parent(entity->name);
    Str scope = outer ? str_format("%s::", outer) : "";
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
    if (starts_with(name, "__va_list") ||
        (starts_with(name, "std::") && !converter->survey->is_standard_library))
        return true;
    Str path = die->declaration ? NULL : debug_info_file(converter->info, die);
    if (!path)
        return named->foreign;
    const char *folder = debug_info_unit_of(converter->info, die->file_holder)->folder;
    return source_file_is_system(path, folder, converter->library);
}

static void add_named_type(Converter *converter, NamedType named) {
    static const EntityKind kinds[] = {[TYPE_TYPEDEF] = ENTITY_TYPEDEF,
                                       [TYPE_STRUCT] = ENTITY_STRUCT,
                                       [TYPE_UNION] = ENTITY_UNION,
                                       [TYPE_ENUM] = ENTITY_ENUM};
    Die die =
        definitions_find(&converter->survey->definitions, die_read(converter->info, named.die));
    die = declaration_complete(converter->info, die);
    Die locator = locator_of(converter, &die, named.type->name);
    bool foreign = is_foreign(converter, &named, &locator);
    Entity entity = {
        .space = SPACE_DEBUG,
        .kind = kinds[named.type->kind],
        .name = named.type->name,
        .scope = type_is_tag(named.type) ? tag_scope() : NULL,
        .flags = FLAGS_UNION(flag_if(FLAG_FOREIGN, foreign), flag_if(FLAG_ANONYMOUS, !die.name))};
    if (converter_place(converter, &die).record && die.name)
        flags_set(&entity.flags, FLAG_CLASS_MEMBER);
    if (die.enum_class)
        flags_set(&entity.flags, FLAG_SCOPED);
    if (die.declaration) {
        flags_set(&entity.flags, FLAG_OPAQUE);
        snapshot_add(converter->out, &entity);
        return;
    }
    if (!foreign)
        locate(converter, &locator, &entity);
    converter_begin_entity(converter, foreign);
    entity.size = die.byte_size;
    if (entity.kind == ENTITY_TYPEDEF) {
        entity.type = converter_type(converter, die.type, entity.name);
        snapshot_add(converter->out, &entity);
    } else if (entity.kind == ENTITY_ENUM) {
        add_enum(converter, &die, &entity);
    } else {
        records_add(converter, &die, &entity);
    }
}

/* The conversion of one export or queued type, recorded so that revise() can repeat it. */
typedef struct Job {
    const Export *export;
    size_t place;                      /* 1-based position in the queue */
    size_t entity;                     /* index of the resulting entity */
    size_t first_typedef, end_typedef; /* its range in `kept_typedefs` */
} Job;

typedef VEC(Job) JobVec;

static void run(Converter *converter, Job *job) {
    job->first_typedef = converter->kept_typedefs.count;
    converter->current = job->place;
    if (job->export)
        add_export(converter, job->export);
    else
        add_named_type(converter, converter->queue.items[job->place - 1]);
    job->end_typedef = converter->kept_typedefs.count;
}

static void start(Converter *converter, Job job, JobVec *jobs) {
    job.entity = converter->out->entities.count;
    run(converter, &job);
    if (job.end_typedef > job.first_typedef && converter->out->entities.count == job.entity + 1)
        VEC_PUSH(jobs, job);
}

static bool kept_alias_template(const Converter *converter, const Job *job) {
    for (size_t i = job->first_typedef; i < job->end_typedef; i++)
        if (map_has(&converter->alias_templates, converter->kept_typedefs.items[i]))
            return true;
    return false;
}

/* Reconverts entities that used an alias template, which looks like a typedef until its second
 * instance is seen. */
static void revise(Converter *converter, JobVec *jobs) {
    Snapshot *out = converter->out;
    FOR_EACH (job, *jobs) {
        size_t count = out->entities.count;
        if (kept_alias_template(converter, job))
            run(converter, job);
        if (out->entities.count > count)
            out->entities.items[job->entity] = out->entities.items[--out->entities.count];
    }
}

static void drop_alias_templates(Converter *converter) {
    Snapshot *out = converter->out;
    size_t kept = 0;
    FOR_EACH (entity, out->entities)
        if (entity->kind != ENTITY_TYPEDEF || !map_has(&converter->alias_templates, entity->name))
            out->entities.items[kept++] = *entity;
    out->entities.count = kept;
}

void entities_add_all(Converter *converter) {
    AUTO_VEC JobVec jobs = {0};
    FOR_EACH (export, converter->survey->exports)
        if (export->match)
            start(converter, (Job){.export = export}, &jobs);
    size_t next = 0;
    do {
        while (next < converter->queue.count && !debug_info_failure(converter->info))
            start(converter, (Job){.place = ++next}, &jobs);
        revise(converter, &jobs);
    } while (next < converter->queue.count && !debug_info_failure(converter->info));
    drop_alias_templates(converter);
    disambiguate_overloads(converter->out);
}
