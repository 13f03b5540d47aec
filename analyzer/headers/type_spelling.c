#include "analyzer/headers/type_spelling.h"

#include "analyzer/headers/cursors.h"

#include <string.h>

enum { DEEPEST = 32 };

static Str spell(CXType type, unsigned depth);

static Str tidy(Str printed) {
    if (!strstr(printed, "__cxx11::") && !strstr(printed, " at /") && !strstr(printed, "> >") &&
        !strstr(printed, "*this"))
        return printed;
    AUTO(text_free) Text clean = {0};
    for (const char *at = printed; *at;) {
        if (starts_with(at, "*this") && !is_identifier_char(at[strlen("*this")])) {
            text_add(&clean, "* ");
            at++;
        } else if (starts_with(at, "__cxx11::")) {
            at += strlen("__cxx11::");
        } else if (starts_with(at, " at /")) {
            at += strcspn(at, ")");
        } else if (starts_with(at, " >") && at > printed && at[-1] == '>') {
            at++;
        } else {
            text_add_char(&clean, *at++);
        }
    }
    return text_intern(&clean);
}

static Str print(CXType type) {
    return tidy(take_string(clang.getTypeSpelling(type)));
}

static Str print_unqualified(CXType type) {
    const char *name = print(type);
    name += starts_with(name, "const ") ? strlen("const ") : 0;
    name += starts_with(name, "volatile ") ? strlen("volatile ") : 0;
    return str_intern(name);
}

static Str qualified_name(CXCursor declaration) {
    AUTO(map_free) Map scopes = {0};
    return cursor_qualified_name(declaration, &scopes);
}

static bool is_template_parameter(CXCursor cursor) {
    return cursor.kind >= CXCursor_TemplateTypeParameter &&
           cursor.kind <= CXCursor_TemplateTemplateParameter;
}

/* Replaces the names in a printed type, from left to right. */
typedef struct Rewriter {
    const char *start, *at;
    Text out;
} Rewriter;

static void rewriter_free(Rewriter *rewriter) {
    text_free(&rewriter->out);
}

static void replace_next(Rewriter *rewriter, Str name, Str replacement) {
    size_t length = str_length(name);
    for (const char *at = rewriter->at; length && (at = strstr(at, name)); at++) {
        if ((at > rewriter->start && (is_identifier_char(at[-1]) || at[-1] == ':')) ||
            is_identifier_char(at[length]) || at[length] == ':' || at[length] == '<')
            continue;
        text_add_n(&rewriter->out, rewriter->at, (size_t)(at - rewriter->at));
        text_add(&rewriter->out, replacement);
        rewriter->at = at + length;
        return;
    }
}

static Str rewritten(Rewriter *rewriter) {
    text_add(&rewriter->out, rewriter->at);
    return text_intern(&rewriter->out);
}

static enum CXChildVisitResult qualify_reference(CXCursor cursor, CXCursor parent,
                                                 CXClientData rewriter) {
    (void)parent;
    if (cursor.kind == CXCursor_TypeRef || cursor.kind == CXCursor_TemplateRef) {
        CXCursor target = clang.getCursorReferenced(cursor);
        if (!is_template_parameter(target) && !cursor_is_instance(target))
            replace_next(rewriter, cursor_name(target), qualified_name(target));
    }
    if (is_template_parameter(cursor) || cursor.kind == CXCursor_CXXBaseSpecifier)
        return CXChildVisit_Continue;
    return clang.isDeclaration(cursor.kind) && cursor.kind != CXCursor_ParmDecl
               ? CXChildVisit_Break
               : CXChildVisit_Recurse;
}

/* A specialisation is printed as its author wrote it. Gives each type in it its scope. */
static Str qualify_references(CXCursor specialization, Str printed) {
    AUTO(rewriter_free) Rewriter rewriter = {printed, printed, {0}};
    clang.visitChildren(specialization, qualify_reference, &rewriter);
    return rewritten(&rewriter);
}

/* Splits "ns::Box<int, 2>" into its arguments, and returns "ns::Box". NULL if it has none. */
static Str split_arguments(Str printed, StrVec *arguments) {
    const char *end = printed + str_length(printed) - 1, *open = end;
    if (!ends_with(printed, ">"))
        return NULL;
    for (int depth = 1, round = 0; depth;) {
        if (open-- == printed)
            return NULL;
        round += (*open == ')') - (*open == '(');
        depth += round ? 0 : (*open == '>') - (*open == '<');
    }
    const char *first = open + 1;
    int depth = 0, round = 0;
    for (const char *at = first; at <= end && first < end; at++) {
        round += (*at == '(') - (*at == ')');
        depth += round ? 0 : (*at == '<') - (*at == '>');
        if (at == end || (*at == ',' && !depth && !round)) {
            VEC_PUSH(arguments, str_intern_n(first, (size_t)(at - first)));
            first = at + strlen(", ");
        }
    }
    return str_intern_n(printed, (size_t)(open - printed));
}

typedef VEC(CXCursor) CursorVec;

static enum CXChildVisitResult add_parameter(CXCursor cursor, CXCursor parent, CXClientData list) {
    (void)parent;
    if (is_template_parameter(cursor))
        VEC_PUSH((CursorVec *)list, cursor);
    else if (!clang.isAttribute(cursor.kind))
        return CXChildVisit_Break;
    return CXChildVisit_Continue;
}

/* A class's template may be a partial specialisation, whose parameters are others. */
static CursorVec parameters_of(CXCursor instance) {
    CXCursor template = clang.getSpecializedCursorTemplate(instance);
    if (template.kind == CXCursor_ClassTemplatePartialSpecialization)
        template = clang.getSpecializedCursorTemplate(template);
    CursorVec parameters = {0};
    clang.visitChildren(clang.getCanonicalCursor(template), add_parameter, &parameters);
    return parameters;
}

typedef struct EnumeratorSearch {
    long long value;
    Str name;
} EnumeratorSearch;

static enum CXChildVisitResult find_enumerator(CXCursor cursor, CXCursor parent,
                                               CXClientData data) {
    (void)parent;
    EnumeratorSearch *search = data;
    if (cursor.kind != CXCursor_EnumConstantDecl ||
        clang.getEnumConstantDeclValue(cursor) != search->value)
        return CXChildVisit_Continue;
    search->name = qualified_name(cursor);
    return CXChildVisit_Break;
}

/* NULL if the printer's text must do. Before release 16, libclang tells no values, but prints them
 * all. */
static Str spell_value(CXCursor instance, unsigned index, CXCursor parameter) {
    if (clang.Cursor_getTemplateArgumentKind(instance, index) != CXTemplateArgumentKind_Integral)
        return NULL;
    long long value = clang.Cursor_getTemplateArgumentValue(instance, index);
    CXType type = clang.getCanonicalType(clang.getCursorType(parameter));
    EnumeratorSearch search = {value, NULL};
    if (type.kind == CXType_Enum)
        clang.visitChildren(clang.getTypeDeclaration(type), find_enumerator, &search);
    if (type.kind == CXType_Bool)
        return str_intern(value ? "true" : "false");
    if (type.kind >= CXType_UShort && type.kind <= CXType_ULongLong)
        return str_format("%llu", clang.Cursor_getTemplateArgumentUnsignedValue(instance, index));
    return type.kind >= CXType_Short && type.kind <= CXType_LongLong ? str_format("%lld", value)
                                                                     : search.name;
}

/* Only for a default that names no other parameter. The printer knows the rest. */
static bool is_default_of(CXCursor parameter, Str argument) {
    if (parameter.kind != CXCursor_TemplateTypeParameter)
        return false;
    const char *value = strstr(take_string(clang.getCursorPrettyPrinted(parameter, NULL)), " = ");
    return value && (str_equal(argument, value + strlen(" = ")) ||
                     ends_with(argument, str_format("::%s", value + strlen(" = "))));
}

static Str spell_type_argument(CXType instance, size_t index, unsigned depth) {
    CXType argument = clang.Type_getTemplateArgumentAsType(instance, (unsigned)index);
    return argument.kind == CXType_Invalid ? NULL : spell(argument, depth + 1);
}

static enum CXChildVisitResult stop(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)cursor, (void)parent, (void)data;
    return CXChildVisit_Break;
}

/* libclang lists no children for an implicit instantiation. */
static bool is_written_out(CXCursor instance) {
    return clang.visitChildren(instance, stop, NULL) != 0;
}

static void respell_arguments(CXType type, const CursorVec *parameters, StrVec *arguments,
                              unsigned depth) {
    CXCursor instance = clang.getTypeDeclaration(type);
    size_t count = arguments->count;
    for (size_t i = count; i < parameters->count; i++)
        if (spell_value(instance, (unsigned)i, parameters->items[i]))
            count = i + 1;
    for (size_t i = 0; i < count; i++) {
        Str argument = spell_type_argument(type, i, depth);
        if (!argument && i < parameters->count)
            argument = spell_value(instance, (unsigned)i, parameters->items[i]);
        if (i == arguments->count)
            VEC_PUSH(arguments, str_intern("..."));
        arguments->items[i] = argument ? argument : arguments->items[i];
    }
}

static Str join_arguments(Str template, const StrVec *arguments) {
    AUTO(text_free) Text text = {0};
    text_printf(&text, "%s<", template);
    FOR_EACH (argument, *arguments)
        text_printf(&text, "%s%s", argument == arguments->items ? "" : ", ", *argument);
    text_add_char(&text, '>');
    return text_intern(&text);
}

/* `name` is that of a class or enum, without its own template arguments. */
static Str respell_scope(CXType type, Str name, unsigned depth) {
    CXCursor declaration = clang.getTypeDeclaration(type);
    CXType scope = clang.getCursorType(clang.getCursorSemanticParent(declaration));
    if (!strchr(name, '<') || scope.kind != CXType_Record || !*cursor_name(declaration) ||
        !ends_with(name, cursor_name(declaration)))
        return name;
    return str_format("%s::%s", spell(scope, depth + 1), cursor_name(declaration));
}

/* The rule for default arguments: types at the end are left out, and values never are. */
static Str spell_instance(CXType type, Str template, StrVec *arguments, unsigned depth) {
    CXCursor instance = clang.getTypeDeclaration(type);
    AUTO_VEC CursorVec parameters = parameters_of(instance);
    if (is_written_out(instance)) {
        Str list = qualify_references(instance, join_arguments("", arguments));
        arguments->count = 0;
        split_arguments(list, arguments);
    } else {
        respell_arguments(type, &parameters, arguments, depth);
    }
    while (arguments->count && arguments->count <= parameters.count &&
           is_default_of(parameters.items[arguments->count - 1],
                         arguments->items[arguments->count - 1]))
        arguments->count--;
    return join_arguments(respell_scope(type, template, depth), arguments);
}

static Str spell_named(CXType type, Str printed, unsigned depth) {
    CXCursor declaration = clang.getTypeDeclaration(type);
    if (!clang.isDeclaration(declaration.kind)) /* as behind a using-declaration */
        declaration = clang.getTypeDeclaration(clang.getCanonicalType(type));
    if (clang.isDeclaration(declaration.kind) && !is_template_parameter(declaration) &&
        declaration.kind != CXCursor_ClassTemplate && cursor_name(declaration) == printed &&
        !cursor_is_instance(declaration))
        return qualified_name(declaration);
    bool is_canonical = (type.kind == CXType_Record || type.kind == CXType_Enum) &&
                        clang.equalTypes(clang.getCanonicalType(type), type);
    AUTO_VEC StrVec arguments = {0};
    Str template = split_arguments(printed, &arguments);
    if (!template)
        return is_canonical ? respell_scope(type, printed, depth) : printed;
    if (clang.Type_getNumTemplateArguments(type) < (int)arguments.count)
        return printed;
    if (is_canonical)
        return spell_instance(type, template, &arguments, depth);
    /* Every libclang prints the arguments of a qualified template as they are written. */
    for (size_t i = 0; is_identifier(template) && i < arguments.count; i++) {
        Str argument = spell_type_argument(type, i, depth);
        arguments.items[i] = argument ? argument : arguments.items[i];
    }
    return join_arguments(template, &arguments);
}

static void respell_names(Rewriter *rewriter, CXType type, unsigned depth) {
    CXType inner = clang.getPointeeType(type);
    if (depth > DEEPEST || (type.kind >= CXType_FirstBuiltin && type.kind <= CXType_LastBuiltin))
        return;
    if (type.kind == CXType_FunctionProto) {
        respell_names(rewriter, clang.getResultType(type), depth + 1);
        for (int i = 0, count = clang.getNumArgTypes(type); i < count; i++)
            respell_names(rewriter, clang.getArgType(type, (unsigned)i), depth + 1);
    } else if (inner.kind != CXType_Invalid ||
               (inner = clang.getElementType(type)).kind != CXType_Invalid) {
        respell_names(rewriter, inner, depth + 1);
    } else {
        Str printed = print_unqualified(type);
        replace_next(rewriter, printed, spell_named(type, printed, depth));
    }
}

static Str spell(CXType type, unsigned depth) {
    Str printed = print(type);
    AUTO(rewriter_free) Rewriter rewriter = {printed, printed, {0}};
    respell_names(&rewriter, type, depth);
    return rewritten(&rewriter);
}

Str type_spelling(CXType type) {
    return spell(type, 0);
}

Str partial_specialization_spelling(CXCursor cursor) {
    return qualify_references(cursor, take_string(clang.getCursorDisplayName(cursor)));
}
