#include "analyzer/headers/cursors.h"

#include "analyzer/common/c_lexer.h"
#include "analyzer/headers/type_spelling.h"
#include "signatures/model/cxx/names.h"

#include <string.h>

bool cursor_is_class(CXCursor cursor) {
    return cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_ClassDecl ||
           cursor.kind == CXCursor_UnionDecl || cursor.kind == CXCursor_ClassTemplate ||
           cursor.kind == CXCursor_ClassTemplatePartialSpecialization;
}

bool cursor_is_instance(CXCursor cursor) {
    return cursor_is_class(cursor) && cursor.kind != CXCursor_ClassTemplate &&
           clang.Type_getNumTemplateArguments(clang.getCursorType(cursor)) >= 0;
}

bool cursor_is_in_template(CXCursor cursor) {
    for (; cursor_is_class(cursor); cursor = clang.getCursorSemanticParent(cursor))
        if (cursor.kind == CXCursor_ClassTemplate ||
            cursor.kind == CXCursor_ClassTemplatePartialSpecialization)
            return true;
    return false;
}

/* Users do not write inline or unnamed namespaces, nor the enum of an unscoped enumerator. */
static bool is_transparent(CXCursor scope) {
    if (scope.kind == CXCursor_EnumDecl)
        return !clang.EnumDecl_isScoped(scope);
    if (scope.kind == CXCursor_Namespace && clang.Cursor_isInlineNamespace(scope))
        return true;
    /* Newer libclangs give an unnamed class its typedef's name. It is located at its keyword. */
    if (cursor_is_class(scope) && !cursor_is_instance(scope) &&
        clang.equalLocations(clang.getCursorLocation(scope),
                             clang.getRangeStart(clang.getCursorExtent(scope))))
        return true;
    Str name = cursor_name(scope);
    return (scope.kind != CXCursor_Namespace && !cursor_is_class(scope)) || !*name ||
           strchr(name, '(');
}

/* "ns::Class::", or "" at the top. */
static Str prefix_within(CXCursor scope, Map *scopes) {
    if (!clang.isDeclaration(scope.kind))
        return "";
    Str prefix = map_get(scopes, scope.data[0]);
    if (prefix)
        return prefix;
    prefix = is_transparent(scope) ? prefix_within(clang.getCursorSemanticParent(scope), scopes)
                                   : str_format("%s::", cursor_qualified_name(scope, scopes));
    map_put(scopes, scope.data[0], prefix);
    return prefix;
}

/* Only newer libclangs give a scope to a template whose arguments they print by position. */
static const char *conversion_target(CXCursor conversion) {
    Str type = type_spelling(clang.getCursorResultType(conversion));
    return strstr(type, "type-parameter-") && ends_with(type, ">") ? cxx_leaf(type) : type;
}

Str cursor_qualified_name(CXCursor cursor, Map *scopes) {
    if (cursor.kind == CXCursor_ClassTemplatePartialSpecialization)
        return str_format("%s%s", prefix_within(clang.getCursorSemanticParent(cursor), scopes),
                          partial_specialization_spelling(cursor));
    if (cursor_is_instance(cursor))
        return type_spelling(clang.getCanonicalType(clang.getCursorType(cursor)));
    Str name = cursor_name(cursor);
    /* libclang 14 omits the target type from the name if only a typedef names that type. */
    if (cursor.kind == CXCursor_ConversionFunction)
        name = str_format("operator %s", conversion_target(cursor));
    /* A template's constructor is spelled "Box<T>". */
    if (!starts_with(name, "operator"))
        name = cxx_without_arguments(name);
    Str prefix = prefix_within(clang.getCursorSemanticParent(cursor), scopes);
    return *prefix ? str_format("%s%s", prefix, name) : name;
}

static enum CXChildVisitResult find_child(CXCursor cursor, CXCursor parent, CXClientData kind) {
    (void)parent;
    /* Attributes come first, so the search stops at the first other child. */
    if (cursor.kind == *(enum CXCursorKind *)kind)
        *(enum CXCursorKind *)kind = CXCursor_NoDeclFound;
    return clang.isAttribute(cursor.kind) ? CXChildVisit_Continue : CXChildVisit_Break;
}

bool cursor_has_child(CXCursor cursor, enum CXCursorKind kind) {
    clang.visitChildren(cursor, find_child, &kind);
    return kind == CXCursor_NoDeclFound;
}

static enum CXChildVisitResult add_space(CXCursor cursor, CXCursor parent, CXClientData flags) {
    (void)parent;
    static const struct {
        const char *word;
        Flag flag;
    } spaces[] = {{"host", FLAG_HOST},
                  {"device", FLAG_DEVICE},
                  {"global", FLAG_KERNEL},
                  {"constant", FLAG_CONSTANT_MEMORY},
                  {"shared", FLAG_SHARED_MEMORY},
                  {"managed", FLAG_MANAGED}};
    Str word = cursor.kind == CXCursor_AnnotateAttr ? cursor_name(cursor) : NULL;
    for (size_t i = 0; word && i < COUNT_OF(spaces); i++)
        flags_set_if(flags, spaces[i].flag, str_equal(word, spaces[i].word));
    return CXChildVisit_Continue;
}

Flags cursor_cuda_spaces(CXCursor cursor) {
    Flags flags = NO_FLAGS;
    clang.visitChildren(cursor, add_space, &flags);
    /* Drop the words that only restate a default, so that adding one is no change. */
    if (!flags_has(flags, FLAG_DEVICE))
        flags_clear(&flags, FLAG_HOST);
    if (flags_overlap(flags, FLAGS(FLAG_CONSTANT_MEMORY, FLAG_SHARED_MEMORY, FLAG_MANAGED)))
        flags_clear(&flags, FLAG_DEVICE);
    return flags;
}

static enum CXChildVisitResult keep_last(CXCursor cursor, CXCursor parent, CXClientData last) {
    (void)parent;
    *(CXCursor *)last = cursor;
    return CXChildVisit_Continue;
}

/* libclang 14 crashes when it is asked for a width that it cannot evaluate. */
int cursor_bit_width(CXCursor field) {
    if (!clang.Cursor_isBitField(field))
        return -1;
    if (cursor_is_in_template(clang.getCursorSemanticParent(field))) {
        CXCursor width = field;
        clang.visitChildren(field, keep_last, &width);
        CXEvalResult value = clang.Cursor_Evaluate(width);
        if (!value)
            return 0;
        clang.EvalResult_dispose(value);
    }
    return clang.getFieldDeclBitWidth(field);
}

Flags cursor_access(CXCursor cursor) {
    enum CX_CXXAccessSpecifier access = clang.getCXXAccessSpecifier(cursor);
    return access == CX_CXXPrivate     ? FLAGS(FLAG_ACCESS_PRIVATE)
           : access == CX_CXXProtected ? FLAGS(FLAG_ACCESS_PROTECTED)
                                       : NO_FLAGS;
}

/* The text between two locations; empty if both are in one macro expansion or in different
 * files. */
static const char *text_between(Unit *unit, CXSourceLocation from, CXSourceLocation to,
                                const char **end) {
    Place first = unit_place(unit, from), last = unit_place(unit, to);
    const char *text = unit_text_at(unit, first);
    *end = text + (*text && first.file == last.file && last.offset > first.offset
                       ? last.offset - first.offset
                       : 0);
    return text;
}

bool cursor_has_specifier(Unit *unit, CXCursor cursor, const char *word) {
    const char *end;
    CLexer lexer = {.at = text_between(unit, clang.getRangeStart(clang.getCursorExtent(cursor)),
                                       clang.getCursorLocation(cursor), &end)};
    for (CToken token; lexer.at < end && (token = c_lexer_next(&lexer)).kind != C_END;)
        if (token.start < end && c_token_is(token, word))
            return true;
    return false;
}

static enum CXChildVisitResult find_expression(CXCursor cursor, CXCursor parent,
                                               CXClientData found) {
    (void)parent;
    *(bool *)found |= cursor.kind >= CXCursor_FirstExpr && cursor.kind <= CXCursor_LastExpr;
    return CXChildVisit_Continue;
}

/* Detects a default like `int flags OPTIONAL(0)`. An array length is an expression but no
 * default. */
static Str default_from_macro(CXCursor parameter, const char *text, const char *end) {
    bool has_expression = false;
    if (!memchr(text, '(', (size_t)(end - text)) && !(end > text && is_identifier_start(*end)))
        return NULL;
    clang.visitChildren(parameter, find_expression, &has_expression);
    return has_expression && !memchr(text, '[', (size_t)(end - text)) ? str_intern("...") : NULL;
}

Str cursor_default(Unit *unit, CXCursor cursor) {
    const char *end;
    const char *text = text_between(unit, clang.getCursorLocation(cursor),
                                    clang.getRangeEnd(clang.getCursorExtent(cursor)), &end);
    if (!memchr(text, '=', (size_t)(end - text)))
        return cursor.kind == CXCursor_ParmDecl ? default_from_macro(cursor, text, end) : NULL;
    CLexer lexer = {.at = text};
    int depth = 0;
    for (CToken token; lexer.at < end && (token = c_lexer_next(&lexer)).kind != C_END;) {
        depth += c_token_in(token, "( [ <") - c_token_in(token, ") ] >");
        if (depth <= 0 && c_token_is(token, "="))
            return c_tokens_respace(&lexer, end);
    }
    return NULL;
}

typedef struct Triviality {
    Map *known;
    bool is_non_trivial;
} Triviality;

static bool type_is_non_trivial(CXType type, Map *known) {
    type = clang.getCanonicalType(type);
    while (type.kind == CXType_ConstantArray)
        type = clang.getElementType(type);
    return type.kind == CXType_Record && !clang.isPODType(type) &&
           class_is_non_trivial(clang.getTypeDeclaration(type), known);
}

static enum CXVisitorResult check_field(CXCursor field, CXClientData data) {
    Triviality *check = data;
    check->is_non_trivial = type_is_non_trivial(clang.getCursorType(field), check->known);
    return check->is_non_trivial ? CXVisit_Break : CXVisit_Continue;
}

static enum CXChildVisitResult check_member(CXCursor member, CXCursor parent, CXClientData data) {
    (void)parent;
    Triviality *check = data;
    bool is_special = member.kind == CXCursor_Destructor ||
                      clang.CXXConstructor_isCopyConstructor(member) ||
                      clang.CXXConstructor_isMoveConstructor(member);
    if (member.kind == CXCursor_CXXBaseSpecifier)
        check->is_non_trivial = clang.isVirtualBase(member) ||
                                type_is_non_trivial(clang.getCursorType(member), check->known);
    else
        check->is_non_trivial =
            clang.CXXMethod_isVirtual(member) ||
            (is_special && !clang.CXXMethod_isDefaulted(member) &&
             clang.getCursorAvailability(member) != CXAvailability_NotAvailable);
    return check->is_non_trivial ? CXChildVisit_Break : CXChildVisit_Continue;
}

bool class_is_non_trivial(CXCursor class, Map *known) {
    const void *identity = cursor_identity(class);
    if (!map_add(known, identity))
        return map_number(known, identity);
    Triviality check = {.known = known};
    clang.visitChildren(class, check_member, &check);
    /* libclang lists no members for an implicit instantiation, so check its template. */
    if (!check.is_non_trivial && cursor_is_instance(class))
        clang.visitChildren(clang.getCursorDefinition(clang.getSpecializedCursorTemplate(class)),
                            check_member, &check);
    if (!check.is_non_trivial)
        clang.Type_visitFields(clang.getCursorType(class), check_field, &check);
    *map_counter(known, identity) = check.is_non_trivial;
    return check.is_non_trivial;
}
