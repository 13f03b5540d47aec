/* Converts structs, classes, unions and enums to entities. */
#include "analyzer/headers/cursors.h"
#include "analyzer/headers/extraction.h"
#include "signatures/model/cxx/names.h"

#include <string.h>

typedef struct Fields {
    Extraction *extraction;
    Str parent;
    uint64_t base; /* bit offset of the anonymous member being flattened */
    Flags access;  /* that member's access */
    MemberVec members, virtuals;
    Map hoisted; /* the types of the anonymous members already flattened */
    bool is_template, layout_unknown, has_guess;
} Fields;

/* Compares locations, since the spelling of an anonymous tag varies between libclang versions. */
bool tag_is_anonymous(CXCursor cursor) {
    return cursor.kind != CXCursor_ClassTemplate && !cursor_is_instance(cursor) &&
           clang.equalLocations(clang.getCursorLocation(cursor),
                                clang.getRangeStart(clang.getCursorExtent(cursor)));
}

static bool size_is_guessed(Extraction *extraction, CXType type);

static enum CXVisitorResult check_field(CXCursor field, CXClientData data) {
    Fields *fields = data;
    fields->layout_unknown = size_is_guessed(fields->extraction, clang.getCursorType(field));
    return fields->layout_unknown ? CXVisit_Break : CXVisit_Continue;
}

/* Whether the type holds, by value, a placeholder or something that did not compile. */
static bool size_is_guessed(Extraction *extraction, CXType type) {
    Unit *unit = extraction->unit;
    if (!unit->errors.count && !unit->missing_types.count)
        return false;
    if (type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray)
        return size_is_guessed(extraction, clang.getElementType(type));
    CXCursor declaration = clang.getTypeDeclaration(type);
    if (!clang.isDeclaration(declaration.kind))
        return false;
    if (!map_add(&extraction->guessed_sizes, declaration.data[0]))
        return map_number(&extraction->guessed_sizes, declaration.data[0]);
    Fields nested = {.extraction = extraction};
    if (has_error(extraction, declaration) ||
        map_has(&unit->missing_types, cursor_name(declaration)))
        nested.layout_unknown = true;
    else if (declaration.kind == CXCursor_TypedefDecl || declaration.kind == CXCursor_TypeAliasDecl)
        nested.layout_unknown =
            size_is_guessed(extraction, clang.getTypedefDeclUnderlyingType(declaration));
    else
        clang.Type_visitFields(clang.getCanonicalType(type), check_field, &nested);
    *map_counter(&extraction->guessed_sizes, declaration.data[0]) = nested.layout_unknown;
    return nested.layout_unknown;
}

/* Prevents endless recursion: after a compile error, an unnamed member may have its record's
 * type. */
static bool is_first_hoisting(Fields *fields, CXType type) {
    return map_add(&fields->hoisted, clang.getCanonicalType(type).data[0]);
}

static enum CXVisitorResult add_field(CXCursor field, CXClientData data) {
    Fields *fields = data;
    Str name = cursor_name(field);
    CXType type = clang.getCursorType(field);
    long long offset = clang.Cursor_getOffsetOfField(field);
    int width = cursor_bit_width(field);
    fields->has_guess |= unit_has_error_in(fields->extraction->unit, field);
    fields->layout_unknown |= offset < 0 || size_is_guessed(fields->extraction, type);
    uint64_t outer_base = fields->base, position = outer_base + (offset > 0 ? (uint64_t)offset : 0);
    if ((is_identifier_start(*name) || *name == '$') && !strchr(name, '(')) {
        Str use = str_format("%s.%s", fields->parent, name);
        VEC_PUSH(&fields->members,
                 (Member){.kind = MEMBER_FIELD,
                          .name = name,
                          .type = convert_type(fields->extraction, type, use),
                          .flags = FLAGS_UNION(cursor_access(field), fields->access),
                          .offset = position,
                          .width = width > 0 ? (uint32_t)width : 0});
    } else if (width < 0 && is_first_hoisting(fields, type)) {
        Flags outer_access = fields->access;
        fields->base = position;
        flags_add(&fields->access, cursor_access(field));
        clang.Type_visitFields(clang.getCanonicalType(type), add_field, fields);
        fields->base = outer_base;
        fields->access = outer_access;
    }
    return CXVisit_Continue;
}

static void set_size(Entity *entity, CXType type) {
    long long size = clang.Type_getSizeOf(type), alignment = clang.Type_getAlignOf(type);
    entity->size = size > 0 ? (uint64_t)size : 0;
    entity->alignment = alignment > 0 && entity_is_record(entity) ? (uint32_t)alignment : 0;
}

static void add_base(Fields *fields, CXCursor cursor) {
    CXType type = clang.getCursorType(cursor);
    const Type *base = convert_type(fields->extraction, type, NULL);
    if (base->kind == TYPE_TYPEDEF && !fields->is_template)
        base = convert_type(fields->extraction, clang.getCanonicalType(type), NULL);
    fields->layout_unknown |= size_is_guessed(fields->extraction, type);
    VEC_PUSH(&fields->members,
             (Member){.kind = MEMBER_BASE,
                      .name = base->name ? base->name : base->notation,
                      .type = base,
                      .flags = FLAGS_UNION(cursor_access(cursor),
                                           flag_if(FLAG_VIRTUAL, clang.isVirtualBase(cursor)))});
}

static void add_virtual(Fields *fields, CXCursor cursor) {
    AUTO_VEC MemberVec parameters = {0};
    Entity method = describe_function(fields->extraction, cursor, &parameters);
    fields->has_guess |= unit_has_error_in(fields->extraction->unit, cursor);
    VEC_PUSH(&fields->virtuals,
             (Member){.kind = MEMBER_VIRTUAL,
                      .name = cxx_virtual_name(&method),
                      .flags = flags_among(method.flags, FLAGS(FLAG_OVERRIDE, FLAG_ABSTRACT))});
}

static enum CXChildVisitResult add_class_part(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    Fields *fields = data;
    if (cursor.kind == CXCursor_CXXBaseSpecifier)
        add_base(fields, cursor);
    else if (cursor.kind == CXCursor_FieldDecl && fields->is_template)
        add_field(cursor, fields);
    else if (clang.CXXMethod_isVirtual(cursor))
        add_virtual(fields, cursor);
    return CXChildVisit_Continue;
}

/* Reads template parameters, bases and virtuals. Reads fields only for a template: for an ordinary
 * class, the caller uses Type_visitFields. */
static Flags read_class(Fields *fields, CXCursor cursor) {
    Extraction *extraction = fields->extraction;
    fields->is_template = cursor.kind == CXCursor_ClassTemplate ||
                          cursor.kind == CXCursor_ClassTemplatePartialSpecialization;
    fields->layout_unknown = cursor_is_in_template(cursor);
    if (fields->is_template)
        add_template_parameters(extraction, cursor, &fields->members);
    clang.visitChildren(cursor, add_class_part, fields);
    return FLAGS_UNION(
        flag_if(FLAG_TEMPLATE, fields->is_template),
        flag_if(FLAG_FINAL, cursor_has_child(cursor, CXCursor_CXXFinalAttr)),
        flag_if(FLAG_NON_TRIVIAL, class_is_non_trivial(cursor, &extraction->trivialities)));
}

static void extract_record(Extraction *extraction, CXCursor cursor, Entity entity) {
    CXType type = clang.getCursorType(cursor);
    Fields fields = {.extraction = extraction, .parent = entity.name};
    if (extraction->is_cxx)
        flags_add(&entity.flags, read_class(&fields, cursor));
    if (!fields.is_template)
        clang.Type_visitFields(type, add_field, &fields);
    FOR_EACH (function, fields.virtuals)
        VEC_PUSH(&fields.members, *function);
    VEC_FREE(&fields.virtuals);
    map_free(&fields.hoisted);
    if (fields.layout_unknown) {
        flags_set(&entity.flags, FLAG_UNKNOWN_LAYOUT);
        FOR_EACH (member, fields.members)
            member->offset = 0;
    } else {
        set_size(&entity, type);
    }
    entity.members = (MemberList){fields.members.items, fields.members.count};
    extraction->guessed |= fields.has_guess;
    add_declaration(extraction, cursor, entity);
    VEC_FREE(&fields.members);
}

typedef struct Enumerators {
    Extraction *extraction;
    Str owner;
    bool is_unsigned, is_sound;
} Enumerators;

static enum CXChildVisitResult add_enumerator(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    Enumerators *list = data;
    if (cursor.kind != CXCursor_EnumConstantDecl)
        return CXChildVisit_Continue;
    Entity entity =
        entity_at(list->extraction, cursor, ENTITY_ENUMERATOR, name_of(list->extraction, cursor));
    entity.owner = list->owner;
    entity.value = list->is_unsigned
                       ? str_format("%llu", clang.getEnumConstantDeclUnsignedValue(cursor))
                       : str_format("%lld", clang.getEnumConstantDeclValue(cursor));
    /* An error taints all later enumerators, whose values may follow from this one. */
    list->is_sound &= !unit_has_error_in(list->extraction->unit, cursor);
    list->extraction->guessed = !list->is_sound;
    add_declaration(list->extraction, cursor, entity);
    return CXChildVisit_Continue;
}

static void extract_enum(Extraction *extraction, CXCursor cursor, Entity entity) {
    enum CXTypeKind storage = clang.getCanonicalType(clang.getEnumDeclIntegerType(cursor)).kind;
    Enumerators list = {extraction, entity.name,
                        storage >= CXType_Bool && storage <= CXType_UInt128,
                        !unit_has_error_in(extraction->unit, cursor)};
    clang.visitChildren(cursor, add_enumerator, &list);
    set_size(&entity, clang.getCursorType(cursor));
    flags_set_if(&entity.flags, FLAG_SCOPED, clang.EnumDecl_isScoped(cursor));
    if (entity.name)
        add_declaration(extraction, cursor, entity);
}

/* Records only size, alignment and triviality, for a foreign type or a template instance. */
static void add_measured(Extraction *extraction, CXCursor cursor, Entity entity) {
    CXType type = clang.getCursorType(cursor);
    flags_set(&entity.flags, FLAG_FOREIGN);
    if (!HAS(&entity, OPAQUE) && !size_is_guessed(extraction, type))
        set_size(&entity, type);
    if (entity.size && extraction->is_cxx && entity_is_record(&entity) &&
        class_is_non_trivial(cursor, &extraction->trivialities))
        flags_set(&entity.flags, FLAG_NON_TRIVIAL);
    if (entity.name)
        snapshot_add(extraction->out, &entity);
}

Str mention_tag(Extraction *extraction, CXCursor cursor, Str use) {
    Str name = map_get(&extraction->mentions, cursor.data[0]);
    if (name)
        return name;
    bool is_instance =
        extraction->is_cxx &&
        (cursor_is_instance(cursor) || cursor_is_instance(clang.getCursorSemanticParent(cursor)));
    if (!is_instance && (!extraction->is_cxx || tag_is_anonymous(cursor) ||
                         !unit_place(extraction->unit, clang.getCursorLocation(cursor)).header)) {
        name = extract_tag(extraction, cursor, use);
        return name ? name : str_intern("");
    }
    name = name_of(extraction, cursor);
    map_put(&extraction->mentions, cursor.data[0], name);
    if (is_instance)
        add_measured(
            extraction, cursor,
            (Entity){.space = SPACE_SOURCE,
                     .name = name,
                     .scope = tag_scope(),
                     .kind = cursor.kind == CXCursor_EnumDecl ? ENTITY_ENUM : ENTITY_STRUCT});
    return name;
}

Str extract_tag(Extraction *extraction, CXCursor cursor, Str use) {
    const void *identity = cursor_identity(cursor);
    if (map_has(&extraction->tag_names, identity))
        return map_get(&extraction->tag_names, identity);
    CXCursor definition = clang.getCursorDefinition(cursor);
    bool defined = !clang.Cursor_isNull(definition);
    cursor = defined ? definition : clang.getCanonicalCursor(cursor);
    bool anonymous = !*cursor_name(cursor) || tag_is_anonymous(cursor);
    Str name = anonymous ? str_intern("") : name_of(extraction, cursor);
    name = anonymous && (use || cursor.kind == CXCursor_EnumDecl) ? use : name;
    map_put(&extraction->tag_names, identity, name);

    EntityKind kind = cursor.kind == CXCursor_EnumDecl    ? ENTITY_ENUM
                      : cursor.kind == CXCursor_UnionDecl ? ENTITY_UNION
                                                          : ENTITY_STRUCT;
    Entity entity = entity_at(extraction, cursor, kind, name);
    entity.scope = tag_scope();
    flags_set_if(&entity.flags, FLAG_ANONYMOUS, anonymous);
    flags_set_if(&entity.flags, FLAG_OPAQUE, !defined);
    bool outer_guessed = extraction->guessed;
    extraction->guessed = false;
    if (!entity.file) {
        add_measured(extraction, cursor, entity);
    } else if (!defined) {
        if (name) /* after an error, an enum may have neither a name nor a body */
            snapshot_add(extraction->out, &entity);
    } else if (kind == ENTITY_ENUM) {
        extract_enum(extraction, cursor, entity);
    } else {
        extract_record(extraction, cursor, entity);
    }
    extraction->guessed = outer_guessed;
    return name;
}
