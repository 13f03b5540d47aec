/* Converts functions, methods and their templates to entities. */
#include "analyzer/headers/cursors.h"
#include "analyzer/headers/extraction.h"
#include "signatures/model/cxx/names.h"

#include <string.h>

typedef struct Parameters {
    Extraction *extraction;
    Str use;
    MemberVec *members;
    /* also collect function parameters, which a template has only as children */
    bool with_ordinary;
} Parameters;

static void add_parameter(const Parameters *list, CXCursor cursor, MemberKind kind) {
    Extraction *extraction = list->extraction;
    Str name = cursor_name(cursor);
    Member member = {.kind = kind, .name = *name || kind != MEMBER_PARAMETER ? name : NULL};
    if (cursor.kind == CXCursor_ParmDecl || cursor.kind == CXCursor_NonTypeTemplateParameter)
        member.type =
            type_as_parameter(convert_type(extraction, clang.getCursorType(cursor), list->use));
    if (extraction->is_cxx)
        member.value = cursor_default(extraction->unit, cursor);
    if (kind != MEMBER_PARAMETER && cursor_has_specifier(extraction->unit, cursor, "..."))
        member.flags = FLAGS(FLAG_VARIADIC);
    extraction->guessed |= clang.isInvalidDeclaration(cursor) != 0;
    VEC_PUSH(list->members, member);
}

static enum CXChildVisitResult visit_parameter(CXCursor cursor, CXCursor parent,
                                               CXClientData data) {
    (void)parent;
    const Parameters *list = data;
    if (cursor.kind == CXCursor_TemplateTypeParameter ||
        cursor.kind == CXCursor_NonTypeTemplateParameter ||
        cursor.kind == CXCursor_TemplateTemplateParameter)
        add_parameter(list, cursor, MEMBER_TEMPLATE_PARAMETER);
    else if (cursor.kind == CXCursor_ParmDecl && list->with_ordinary)
        add_parameter(list, cursor, MEMBER_PARAMETER);
    return CXChildVisit_Continue;
}

void add_template_parameters(Extraction *extraction, CXCursor cursor, MemberVec *members) {
    Parameters list = {extraction, NULL, members, cursor.kind == CXCursor_FunctionTemplate};
    clang.visitChildren(cursor, visit_parameter, &list);
}

/* libclang has no query for this. */
static bool is_volatile_method(CXType type) {
    Str printed = take_string(clang.getTypeSpelling(type));
    return strstr(printed, ") volatile") || strstr(printed, ") const volatile");
}

static Flags method_flags(Extraction *extraction, CXCursor cursor, CXType type) {
    enum CXCursorKind kind = cursor.kind == CXCursor_FunctionTemplate
                                 ? clang.getTemplateCursorKind(cursor)
                                 : cursor.kind;
    int exceptions = clang.getExceptionSpecificationType(type);
    Flags flags =
        flag_if(FLAG_DELETED, clang.getCursorAvailability(cursor) == CXAvailability_NotAvailable);
    /* Destructors are implicitly noexcept, so spelling it out changes nothing. */
    if (kind != CXCursor_Destructor &&
        (exceptions == CXCursor_ExceptionSpecificationKind_BasicNoexcept ||
         exceptions == CXCursor_ExceptionSpecificationKind_DynamicNone))
        flags_set(&flags, FLAG_NOEXCEPT);
    if (kind == CXCursor_FunctionDecl)
        return flags;
    enum CXRefQualifierKind reference = clang.Type_getCXXRefQualifier(type);
    flags_set_if(&flags, FLAG_LVALUE_THIS, reference == CXRefQualifier_LValue);
    flags_set_if(&flags, FLAG_RVALUE_THIS, reference == CXRefQualifier_RValue);
    flags_set_if(&flags, FLAG_CONST_THIS, clang.CXXMethod_isConst(cursor));
    flags_set_if(&flags, FLAG_VOLATILE_THIS, is_volatile_method(type));
    flags_set_if(&flags, FLAG_STATIC, clang.CXXMethod_isStatic(cursor));
    flags_set_if(&flags, FLAG_ABSTRACT, clang.CXXMethod_isPureVirtual(cursor));
    if ((kind == CXCursor_Constructor || kind == CXCursor_ConversionFunction) &&
        cursor_has_specifier(extraction->unit, cursor, "explicit"))
        flags_set(&flags, FLAG_EXPLICIT);
    if (!clang.CXXMethod_isVirtual(cursor))
        return flags;
    CXCursor *overridden;
    unsigned count;
    clang.getOverriddenCursors(cursor, &overridden, &count);
    clang.disposeOverriddenCursors(overridden);
    return FLAGS_UNION(flags, FLAGS(FLAG_VIRTUAL), flag_if(FLAG_OVERRIDE, count),
                       flag_if(FLAG_FINAL, cursor_has_child(cursor, CXCursor_CXXFinalAttr)));
}

Entity describe_function(Extraction *extraction, CXCursor cursor, MemberVec *members) {
    Entity entity = entity_at(extraction, cursor, ENTITY_FUNCTION, name_of(extraction, cursor));
    CXType type = clang.getCanonicalType(clang.getCursorType(cursor));
    if (cursor.kind == CXCursor_FunctionTemplate) {
        flags_set(&entity.flags, FLAG_TEMPLATE);
        add_template_parameters(extraction, cursor, members);
    }
    Parameters list = {extraction, entity.name, members, false};
    for (int i = 0, count = clang.Cursor_getNumArguments(cursor); i < count; i++)
        add_parameter(&list, clang.Cursor_getArgument(cursor, (unsigned)i), MEMBER_PARAMETER);
    entity.members = (MemberList){members->items, members->count};
    entity.type =
        type_unqualified(convert_type(extraction, clang.getCursorResultType(cursor), entity.name));
    entity.convention = calling_convention(type);
    if (type.kind == CXType_FunctionProto && clang.isFunctionTypeVariadic(type))
        flags_set(&entity.flags, FLAG_VARIADIC);
    flags_set_if(&entity.flags, FLAG_UNPROTOTYPED,
                 type.kind == CXType_FunctionNoProto && !clang.isCursorDefinition(cursor));
    if (extraction->is_cxx)
        flags_add(&entity.flags, method_flags(extraction, cursor, type));
    return entity;
}

static bool is_defined_here(CXCursor cursor) {
    return clang.Cursor_isFunctionInlined(cursor) || cursor.kind == CXCursor_FunctionTemplate ||
           clang.getCursorLinkage(cursor) != CXLinkage_External ||
           cursor_is_in_template(clang.getCursorSemanticParent(cursor));
}

/* Merges a redeclaration into the earlier entity, since a method may be defined inline after its
 * class. Returns true if the cursor needs no entity of its own. */
static bool completes_earlier(Extraction *extraction, CXCursor cursor) {
    size_t number = map_number(&extraction->positions, cursor_identity(cursor));
    if (!number || !extraction->is_cxx)
        return false;
    Entity *earlier = &extraction->out->entities.items[number - 1];
    if (is_defined_here(cursor)) {
        flags_set(&earlier->flags, FLAG_INLINE);
        earlier->link_name = NULL;
    }
    return HAS(earlier, CLASS_MEMBER);
}

void extract_function(Extraction *extraction, CXCursor cursor, Str alias, Flags flags) {
    if (!alias && completes_earlier(extraction, cursor))
        return;
    AUTO_VEC MemberVec members = {0};
    Entity entity = describe_function(extraction, cursor, &members);
    flags_add(&entity.flags, flags);
    bool has_c_linkage = !extraction->is_cxx;
    if (is_defined_here(cursor))
        flags_set(&entity.flags, FLAG_INLINE);
    else if (!extraction->guessed)
        entity.link_name = symbol_of(extraction, cursor, cursor_name(cursor));
    if (extraction->is_cxx && cursor.kind == CXCursor_FunctionDecl && !extraction->guessed)
        has_c_linkage = HAS(&entity, INLINE)
                            ? extraction->in_c_linkage && !strchr(entity.name, ':')
                            : !entity.link_name || !starts_with(entity.link_name, "_Z");
    if (has_c_linkage) {
        flags_clear(&entity.flags, FLAG_NOEXCEPT); /* so that C and C++ parses of a header agree */
        entity.link_name = entity.link_name || !cxx_parent(entity.name) || HAS(&entity, INLINE)
                               ? entity.link_name
                               : cursor_name(cursor);
    } else {
        entity.overload = cxx_overload_scope(&entity);
    }
    if (alias)
        add_alias(extraction, entity, alias);
    else
        add_declaration(extraction, cursor, entity);
}
