/* Converts structs, classes, unions and enums to entities. */
#include "analyzer/headers/cursors.h"
#include "analyzer/headers/extraction.h"
#include "analyzer/headers/missing_types.h"
#include "analyzer/headers/repairs.h"
#include "signatures/model/cxx/names.h"

#include <string.h>

typedef struct Fields {
    Extraction *extraction;
    CXCursor record;
    Str parent;
    uint64_t base; /* bit offset of the anonymous member being flattened */
    Flags access;  /* that member's access */
    MemberVec members, virtuals;
    Map hoisted; /* the types of the anonymous members already flattened */
    bool is_template, layout_unknown, has_guess;
    bool lacks_names; /* a missing dependency, and nothing else, left errors in the record */
    LostFields lost;
    size_t restored; /* how many of those are among the members */
    bool overlaps;   /* the next field starts where the one before it does */
    bool in_union;   /* the member being flattened is a union */
    size_t first;    /* the index of that member's first field */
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
    /* In a template's instance, the placeholder has lost its name. */
    fields->layout_unknown = str_equal(cursor_name(field), PLACEHOLDER_FIELD) ||
                             size_is_guessed(fields->extraction, clang.getCursorType(field));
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

static bool holds_record(CXType type) {
    type = clang.getCanonicalType(type);
    while (type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray)
        type = clang.getElementType(type);
    return type.kind == CXType_Record;
}

/* A field that is invalid only because its struct is still has the right type. */
static bool type_is_lost(Fields *fields, CXCursor field) {
    return fields->lacks_names &&
           (member_has_error(fields->extraction->unit, field) ||
            (clang.isInvalidDeclaration(field) && !holds_record(clang.getCursorType(field))));
}

/* C has no `private:`, so a struct lists such fields in a macro like FOO_PRIVATE_FIELDS. */
static bool comes_from_private_macro(const Fields *fields, CXCursor field, Str name) {
    Unit *unit = fields->extraction->unit;
    const char *text = unit_text_at(unit, unit_place(unit, clang.getCursorLocation(field)));
    size_t length = identifier_length(text);
    if (text[length] == '(' || (name && length == str_length(name) && starts_with(text, name)))
        return false;
    return memmem(text, length, "PRIVATE", strlen("PRIVATE")) != NULL;
}

static void add_named_field(Fields *fields, CXCursor field, uint64_t offset) {
    Flags access = clang.isInvalidDeclaration(field)
                       ? field_written_access(fields->extraction->unit, field)
                       : cursor_access(field);
    Member member = {.kind = MEMBER_FIELD,
                     .name = cursor_name(field),
                     .flags = FLAGS_UNION(access, fields->access,
                                          flag_if(FLAG_MUTABLE, clang.CXXField_isMutable(field)),
                                          flag_if(FLAG_ANONYMOUS, fields->overlaps)),
                     .offset = offset};
    flags_set_if(&member.flags, FLAG_PRIVATE, comes_from_private_macro(fields, field, member.name));
    fields->overlaps = false;
    if (type_is_lost(fields, field)) {
        flags_set(&member.flags, FLAG_UNKNOWN_TYPE);
        member.type = field_written_type(fields->extraction->unit, field);
        fields->has_guess |= !member.type;
        fields->layout_unknown = true;
    } else {
        int width = cursor_bit_width(field);
        member.width = width > 0 ? (uint32_t)width : 0;
        member.type = convert_type(fields->extraction, clang.getCursorType(field),
                                   str_format("%s.%s", fields->parent, member.name));
    }
    VEC_PUSH(&fields->members, member);
}

static void add_fields(Fields *fields, CXCursor record);

static void hoist(Fields *fields, CXCursor record, uint64_t offset, Flags access) {
    Fields outer = *fields;
    fields->base = offset;
    fields->in_union = record.kind == CXCursor_UnionDecl;
    fields->first = fields->members.count;
    flags_add(&fields->access, access);
    add_fields(fields, record);
    fields->base = outer.base;
    fields->in_union = outer.in_union;
    fields->first = outer.first;
    fields->access = outer.access;
}

static void note_alternative(Fields *fields) {
    fields->overlaps |= fields->in_union && fields->members.count > fields->first;
}

/* Adds the lost fields that start before `at`, or all that are left if it is NULL. Returns whether
 * `at` is within one, where clang may have made a field of some other word. */
static bool restore_before(Fields *fields, const char *at) {
    for (; fields->restored < fields->lost.count; fields->restored++) {
        LostField lost = fields->lost.items[fields->restored];
        if (at && (uintptr_t)at < (uintptr_t)lost.end)
            return (uintptr_t)at >= (uintptr_t)lost.start;
        Member member = lost_field_member(fields->extraction->unit, fields->record, lost);
        fields->has_guess |= !member.type;
        fields->layout_unknown = true;
        VEC_PUSH(&fields->members, member);
    }
    return false;
}

static bool restore_before_cursor(Fields *fields, CXCursor cursor) {
    Unit *unit = fields->extraction->unit;
    return fields->lost.count &&
           restore_before(fields,
                          unit_text_at(unit, unit_place(unit, clang.getCursorLocation(cursor))));
}

static enum CXVisitorResult add_field(CXCursor field, CXClientData data) {
    Fields *fields = data;
    if (restore_before_cursor(fields, field))
        return CXVisit_Continue;
    Str name = cursor_name(field);
    CXType type = clang.getCursorType(field);
    long long offset = clang.Cursor_getOffsetOfField(field);
    fields->has_guess |= !fields->lacks_names && unit_has_error_in(fields->extraction->unit, field);
    fields->layout_unknown |= offset < 0 || size_is_guessed(fields->extraction, type);
    uint64_t position = fields->base + (offset > 0 ? (uint64_t)offset : 0);
    note_alternative(fields);
    if ((is_identifier_start(*name) || *name == '$') && !strchr(name, '('))
        add_named_field(fields, field, position);
    else if (cursor_bit_width(field) < 0 && is_first_hoisting(fields, type))
        hoist(fields, clang.getTypeDeclaration(clang.getCanonicalType(type)), position,
              cursor_access(field));
    return CXVisit_Continue;
}

static enum CXChildVisitResult add_child_field(CXCursor cursor, CXCursor parent,
                                               CXClientData data) {
    (void)parent;
    Fields *fields = data;
    if (cursor.kind == CXCursor_FieldDecl) {
        add_field(cursor, fields);
    } else if (cursor_is_class(cursor) &&
               record_is_anonymous_member(fields->extraction->unit, cursor)) {
        restore_before_cursor(fields, cursor);
        note_alternative(fields);
        hoist(fields, cursor, 0, cursor_access(cursor));
    }
    return CXChildVisit_Continue;
}

/* libclang lists the fields of an invalid record only among its children. */
static void add_fields(Fields *fields, CXCursor record) {
    if (fields->lacks_names && clang.isInvalidDeclaration(record)) {
        fields->layout_unknown = true;
        clang.visitChildren(record, add_child_field, fields);
    } else {
        clang.Type_visitFields(clang.getCursorType(record), add_field, fields);
    }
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
    Unit *unit = fields->extraction->unit;
    Member slot = {.kind = MEMBER_VIRTUAL};
    if (fields->lacks_names &&
        (clang.isInvalidDeclaration(cursor) || member_has_error(unit, cursor))) {
        slot.name = str_format("%s(?)", cursor_name(cursor));
        slot.flags = FLAGS(FLAG_UNKNOWN_TYPE);
    } else {
        AUTO_VEC MemberVec parameters = {0};
        Entity method = describe_function(fields->extraction, cursor, &parameters);
        fields->has_guess |= !fields->lacks_names && unit_has_error_in(unit, cursor);
        slot.name = cxx_virtual_name(&method);
        slot.flags = flags_among(method.flags, FLAGS(FLAG_OVERRIDE, FLAG_ABSTRACT));
    }
    VEC_PUSH(&fields->virtuals, slot);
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

static enum CXChildVisitResult find_constructor(CXCursor cursor, CXCursor parent,
                                                CXClientData found) {
    (void)parent;
    *(bool *)found = (cursor.kind == CXCursor_Constructor ||
                      clang.getTemplateCursorKind(cursor) == CXCursor_Constructor) &&
                     !clang.CXXMethod_isDefaulted(cursor) &&
                     clang.getCursorAvailability(cursor) != CXAvailability_NotAvailable;
    return *(bool *)found ? CXChildVisit_Break : CXChildVisit_Continue;
}

/* Covers what the members in a snapshot do not show: constructors, assignment and initializers.
 * libclang goes by C++11, which allows a POD some constructors; layout goes by C++03. */
static bool is_non_pod(CXCursor class, bool is_laid_out) {
    bool found = is_laid_out && !clang.isPODType(clang.getCursorType(class));
    if (!found)
        clang.visitChildren(class, find_constructor, &found);
    return found;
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
    size_t before = fields->members.count;
    if (fields->lacks_names)
        add_missing_bases(extraction->unit, cursor, &fields->members);
    fields->layout_unknown |= fields->members.count > before;
    clang.visitChildren(cursor, add_class_part, fields);
    return FLAGS_UNION(
        flag_if(FLAG_TEMPLATE, fields->is_template),
        flag_if(FLAG_FINAL, cursor_has_child(cursor, CXCursor_CXXFinalAttr)),
        flag_if(FLAG_NON_TRIVIAL, class_is_non_trivial(cursor, &extraction->trivialities)));
}

static void extract_record(Extraction *extraction, CXCursor cursor, Entity entity) {
    CXType type = clang.getCursorType(cursor);
    Fields fields = {.extraction = extraction, .record = cursor, .parent = entity.name};
    fields.lacks_names = record_only_lacks_names(extraction->unit, cursor, &fields.lost);
    fields.has_guess = !fields.lacks_names && fields.lost.count;
    if (extraction->is_cxx)
        flags_add(&entity.flags, read_class(&fields, cursor));
    if (!fields.is_template)
        add_fields(&fields, cursor);
    restore_before(&fields, NULL);
    VEC_FREE(&fields.lost);
    if (extraction->is_cxx)
        flags_set_if(&entity.flags, FLAG_NON_POD, is_non_pod(cursor, !fields.layout_unknown));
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
        /* Offsets say which fields overlap. Only without them does a flag have to. */
        FOR_EACH (member, fields.members)
            flags_clear(&member->flags, FLAG_ANONYMOUS);
    }
    entity.members = (MemberList){fields.members.items, fields.members.count};
    extraction->guessed |= fields.has_guess;
    if (fields.lacks_names && !extraction->guessed)
        snapshot_add(extraction->out, &entity);
    else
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
    if (entity.size && extraction->is_cxx && entity_is_record(&entity)) {
        flags_set_if(&entity.flags, FLAG_NON_TRIVIAL,
                     class_is_non_trivial(cursor, &extraction->trivialities));
        flags_set_if(&entity.flags, FLAG_NON_POD, is_non_pod(cursor, true));
    }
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
    /* The compiler's own struct has no place, and must not be named after its first user. */
    use = word_in(cursor_name(cursor), "__va_list_tag __va_list") ? str_intern("va_list") : use;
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
