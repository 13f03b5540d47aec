#include "analyzer/headers/extraction.h"

#include <string.h>

typedef struct Fields {
    Extraction *extraction;
    Str parent;
    uint64_t base; /* in bits, of the anonymous member that is being hoisted */
    MemberVec members;
    bool layout_unknown;
} Fields;

/* libclang spells these differently from version to version, but always places them alike. */
bool tag_is_anonymous(CXCursor cursor) {
    return clang.equalLocations(clang.getCursorLocation(cursor),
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
    if (declaration.kind == CXCursor_NoDeclFound)
        return false;
    if (unit_has_error_in(unit, declaration) ||
        map_has(&unit->missing_types, cursor_name(declaration)))
        return true;
    if (declaration.kind == CXCursor_TypedefDecl)
        return size_is_guessed(extraction, clang.getTypedefDeclUnderlyingType(declaration));
    Fields nested = {.extraction = extraction};
    clang.Type_visitFields(clang.getCanonicalType(type), check_field, &nested);
    return nested.layout_unknown;
}

static enum CXVisitorResult add_field(CXCursor field, CXClientData data) {
    Fields *fields = data;
    Str name = cursor_name(field);
    CXType type = clang.getCursorType(field);
    long long offset = clang.Cursor_getOffsetOfField(field);
    int width = clang.getFieldDeclBitWidth(field);
    fields->layout_unknown |= offset < 0 || size_is_guessed(fields->extraction, type);
    uint64_t outer_base = fields->base, position = outer_base + (offset > 0 ? (uint64_t)offset : 0);
    if (is_identifier_start(*name) && !strchr(name, '(')) {
        Str use = str_format("%s.%s", fields->parent, name);
        VEC_PUSH(&fields->members, (Member){.kind = MEMBER_FIELD,
                                            .name = name,
                                            .type = convert_type(fields->extraction, type, use),
                                            .offset = position,
                                            .width = width > 0 ? (uint32_t)width : 0});
    } else if (width < 0) {
        fields->base = position;
        clang.Type_visitFields(clang.getCanonicalType(type), add_field, fields);
        fields->base = outer_base;
    }
    return CXVisit_Continue;
}

static void set_size(Entity *entity, CXType type) {
    long long size = clang.Type_getSizeOf(type), alignment = clang.Type_getAlignOf(type);
    entity->size = size > 0 ? (uint64_t)size : 0;
    entity->alignment = alignment > 0 && entity_is_record(entity) ? (uint32_t)alignment : 0;
}

static void extract_record(Extraction *extraction, CXCursor cursor, Entity entity) {
    CXType type = clang.getCursorType(cursor);
    Fields fields = {.extraction = extraction, .parent = entity.name};
    clang.Type_visitFields(type, add_field, &fields);
    if (fields.layout_unknown) {
        entity.flags |= FLAG(UNKNOWN_LAYOUT);
        FOR_EACH (member, fields.members)
            member->offset = 0;
    } else {
        set_size(&entity, type);
    }
    entity.members = (MemberList){fields.members.items, fields.members.count};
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
    Entity entity = entity_at(list->extraction, cursor, ENTITY_ENUMERATOR, cursor_name(cursor));
    entity.owner = list->owner;
    entity.value = list->is_unsigned
                       ? str_format("%llu", clang.getEnumConstantDeclUnsignedValue(cursor))
                       : str_format("%lld", clang.getEnumConstantDeclValue(cursor));
    /* Each value may follow from the one before. */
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
    if (entity.name)
        add_declaration(extraction, cursor, entity);
}

Str extract_tag(Extraction *extraction, CXCursor cursor, Str use) {
    const void *identity = cursor_identity(cursor);
    if (map_has(&extraction->tag_names, identity))
        return map_get(&extraction->tag_names, identity);
    CXCursor definition = clang.getCursorDefinition(cursor);
    bool defined = !clang.Cursor_isNull(definition);
    cursor = defined ? definition : clang.getCanonicalCursor(cursor);
    Str name = cursor_name(cursor);
    bool anonymous = !*name || tag_is_anonymous(cursor);
    name = anonymous && (use || cursor.kind == CXCursor_EnumDecl) ? use : name;
    map_put(&extraction->tag_names, identity, name);

    EntityKind kind = cursor.kind == CXCursor_EnumDecl    ? ENTITY_ENUM
                      : cursor.kind == CXCursor_UnionDecl ? ENTITY_UNION
                                                          : ENTITY_STRUCT;
    Entity entity = entity_at(extraction, cursor, kind, name);
    entity.scope = tag_scope();
    entity.flags |= (anonymous ? FLAG(ANONYMOUS) : 0) | (defined ? 0 : FLAG(OPAQUE));
    bool outer_guessed = extraction->guessed;
    extraction->guessed = false;
    if (!entity.file) {
        entity.flags |= FLAG(FOREIGN);
        if (defined && !size_is_guessed(extraction, clang.getCursorType(cursor)))
            set_size(&entity, clang.getCursorType(cursor));
        if (name)
            snapshot_add(extraction->out, &entity);
    } else if (!defined) {
        snapshot_add(extraction->out, &entity);
    } else if (kind == ENTITY_ENUM) {
        extract_enum(extraction, cursor, entity);
    } else {
        extract_record(extraction, cursor, entity);
    }
    extraction->guessed = outer_guessed;
    return name;
}
