#include "analyzer/headers/missing_types.h"

#include "analyzer/common/c_lexer.h"
#include "analyzer/headers/cursors.h"

#include <string.h>

/* A stretch of a header's text. */
typedef struct Span {
    const char *start, *end;
} Span;

static const char *const unknown_name_messages[] = {
    "use of undeclared identifier",
    "unknown type name",
    "unknown template name",
    "no type named",
    "no template named",
    "no member named",
    "field has incomplete type",
    "array has incomplete element type",
    "base class has incomplete type",
    "expected class name",
    "only virtual member functions can be marked", /* it overrides a missing base's */
};

static bool is_unknown_name(const CompileError *error) {
    for (size_t i = 0; i < COUNT_OF(unknown_name_messages); i++)
        if (starts_with(error->message, unknown_name_messages[i]))
            return true;
    return false;
}

static const char *text_at(Unit *unit, CXSourceLocation location) {
    return unit_text_at(unit, unit_place(unit, location));
}

static const char *extent_start(Unit *unit, CXCursor cursor) {
    return text_at(unit, clang.getRangeStart(clang.getCursorExtent(cursor)));
}

/* Where the record's own member starts that has a token at `at`; "" if there is none. */
static const char *member_start(Unit *unit, CXCursor record, const char *at) {
    CLexer lexer = {.at = extent_start(unit, record)};
    const char *start = "";
    int depth = 0;
    CToken previous = {.start = ""};
    for (CToken token; (token = c_lexer_next(&lexer)).kind != C_END; previous = token) {
        if (token.start == at)
            return depth == 1 ? start : "";
        depth += c_token_is(token, "{") - c_token_is(token, "}");
        if (token.kind == C_NEWLINE || c_token_in(token, "; { }") ||
            (c_token_is(token, ":") && c_token_in(previous, "public protected private")))
            start = lexer.at;
    }
    return "";
}

/* Some invalid fields have no extent. */
static const char *start_of(Unit *unit, CXCursor cursor) {
    const char *start = extent_start(unit, cursor);
    return *start || cursor.kind != CXCursor_FieldDecl
               ? start
               : member_start(unit, clang.getCursorSemanticParent(cursor),
                              text_at(unit, clang.getCursorLocation(cursor)));
}

/* An error's text points into the same copy of its header as a span does. */
static bool holds(Span span, const char *at) {
    return (uintptr_t)at >= (uintptr_t)span.start && (uintptr_t)at < (uintptr_t)span.end;
}

static bool has_error_in(const Unit *unit, Span span) {
    FOR_EACH (error, unit->errors)
        if (holds(span, error->text))
            return true;
    return false;
}

/* The text up to the first of `stops` that is outside brackets. */
static Span span_until(const char *start, const char *stops) {
    CLexer lexer = {.at = start};
    int depth = 0;
    CToken token;
    while ((token = c_lexer_next(&lexer)).kind != C_END && !c_token_in(token, "; {") &&
           (depth > 0 || !c_token_in(token, stops)))
        depth += c_token_in(token, "( [ <") - c_token_in(token, ") ] >");
    return (Span){start, token.kind == C_END ? start : token.start};
}

static Str spell(Span span) {
    Str text = c_tokens_respace(&(CLexer){.at = span.start}, span.end);
    return text ? text : str_intern("");
}

/* The name in a declaration of one field, `TYPE name[N] = VALUE`; NULL for any other. */
static const char *field_name_in(Span declaration) {
    CLexer lexer = {.at = declaration.start};
    CToken last = {.kind = C_END}, before = last;
    int depth = 0;
    for (CToken token; (token = c_lexer_next(&lexer)).kind != C_END &&
                       token.start < declaration.end && (depth || !c_token_in(token, "[ ="));
         before = last, last = token) {
        if (!depth && c_token_in(token, "( , : using typedef static friend template operator"))
            return NULL;
        depth += c_token_is(token, "<") - c_token_is(token, ">");
    }
    bool follows_type =
        before.kind == C_IDENTIFIER || (before.kind == C_PUNCTUATOR && c_token_in(before, "> * &"));
    return !depth && follows_type && last.kind == C_IDENTIFIER ? last.start : NULL;
}

/* One unknown template within another's arguments makes a syntax error, which costs that field. */
static LostField field_lost_to(Unit *unit, CXCursor record, const CompileError *error) {
    Span declaration = span_until(member_start(unit, record, error->text), ";");
    bool has_cause = false;
    FOR_EACH (other, unit->errors)
        has_cause |= holds(declaration, other->text) && is_unknown_name(other);
    return (LostField){declaration.start, has_cause ? field_name_in(declaration) : NULL,
                       declaration.end};
}

bool record_only_lacks_names(Unit *unit, CXCursor record, LostFields *lost) {
    Place place = unit_place(unit, clang.getCursorLocation(record));
    Span span = {NULL, NULL};
    if (map_has(&unit->error_counts, place.header))
        span = (Span){start_of(unit, record),
                      text_at(unit, clang.getRangeEnd(clang.getCursorExtent(record)))};
    bool found = false;
    for (size_t i = 0; span.start && i < unit->errors.count; i++) {
        const CompileError *error = &unit->errors.items[i];
        if (error->header != place.header || !holds(span, error->text))
            continue;
        found = true;
        if (is_unknown_name(error))
            continue;
        LostField field = field_lost_to(unit, record, error);
        if (!field.name)
            return false;
        if (!lost->count || VEC_LAST(*lost).name != field.name)
            VEC_PUSH(lost, field);
    }
    /* A struct that holds an invalid one is invalid too, without an error of its own. */
    return found || (unit->errors.count && clang.isInvalidDeclaration(record));
}

bool member_has_error(Unit *unit, CXCursor member) {
    return has_error_in(unit, span_until(start_of(unit, member), "="));
}

bool record_is_anonymous_member(Unit *unit, CXCursor record) {
    CLexer head = {.at = start_of(unit, record)};
    CLexer tail = {.at = text_at(unit, clang.getRangeEnd(clang.getCursorExtent(record)))};
    return c_token_in(c_lexer_next(&head), "struct union") &&
           c_token_is(c_lexer_next(&head), "{") && c_token_is(c_lexer_next(&tail), ";");
}

/* Where the stars and brackets before the first declarator's name begin. */
static const char *end_of_specifiers(Span before_name) {
    CLexer lexer = {.at = before_name.start};
    int depth = 0;
    CToken previous = {.start = before_name.start};
    for (CToken token;
         (token = c_lexer_next(&lexer)).kind != C_END && token.start < before_name.end;
         previous = token) {
        if (!depth && c_token_in(token, "* & ( [ : = ,"))
            return c_token_in(token, "* & (") ? token.start : previous.start;
        depth += c_token_is(token, "<") - c_token_is(token, ">");
    }
    return before_name.end;
}

/* Pointers and const are modelled, since they decide whether the size is known. */
static const Type *type_from_text(Str specifiers, Str before_name, Str after_name) {
    if (starts_with(specifiers, "mutable "))
        specifiers = str_intern(specifiers + strlen("mutable "));
    bool is_const = starts_with(specifiers, "const ");
    if (*after_name || before_name[strspn(before_name, "*")])
        return type_named(TYPE_VERBATIM, str_format("%s%s%s", specifiers, before_name, after_name));
    const Type *type =
        type_named(TYPE_VERBATIM, str_intern(specifiers + (is_const ? strlen("const ") : 0)));
    type = type_qualified(type, is_const ? QUALIFIER_CONST : 0);
    for (const char *star = before_name; *star; star++)
        type = type_indirect(TYPE_POINTER, type);
    return type;
}

static const Type *written_type(const char *start, const char *name) {
    size_t length = identifier_length(name);
    /* In `T a, *b;` each declarator runs to the next comma. */
    Span specifiers = {start, end_of_specifiers((Span){start, name})};
    Span declarator = span_until(specifiers.end, ", =");
    while (declarator.end < name && (*declarator.end == ',' || *declarator.end == '='))
        declarator = span_until(declarator.end + 1, ", =");
    if (!holds(declarator, name) || !*spell(specifiers))
        return NULL;
    return type_from_text(spell(specifiers), spell((Span){declarator.start, name}),
                          spell((Span){name + length, declarator.end}));
}

const Type *field_written_type(Unit *unit, CXCursor field) {
    const char *start = start_of(unit, field),
               *name = text_at(unit, clang.getCursorLocation(field));
    bool is_written = str_intern_n(name, identifier_length(name)) == cursor_name(field);
    return is_written && *start && (uintptr_t)name > (uintptr_t)start ? written_type(start, name)
                                                                      : NULL;
}

static bool defaults_to_private(CXCursor record) {
    return record.kind == CXCursor_ClassDecl ||
           clang.getTemplateCursorKind(record) == CXCursor_ClassDecl;
}

typedef struct Section {
    Unit *unit;
    Span before; /* the record up to the field */
    Flags access;
} Section;

static enum CXChildVisitResult find_section(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    Section *section = data;
    if (cursor.kind == CXCursor_CXXAccessSpecifier &&
        holds(section->before, start_of(section->unit, cursor)))
        section->access = cursor_access(cursor);
    return CXChildVisit_Continue;
}

static Flags access_at(Unit *unit, CXCursor record, const char *at) {
    Section section = {unit,
                       {start_of(unit, record), at},
                       flag_if(FLAG_ACCESS_PRIVATE, defaults_to_private(record))};
    clang.visitChildren(record, find_section, &section);
    return section.access;
}

Flags field_written_access(Unit *unit, CXCursor field) {
    return access_at(unit, clang.getCursorSemanticParent(field),
                     text_at(unit, clang.getCursorLocation(field)));
}

Member lost_field_member(Unit *unit, CXCursor record, LostField field) {
    return (Member){.kind = MEMBER_FIELD,
                    .name = str_intern_n(field.name, identifier_length(field.name)),
                    .type = written_type(field.start, field.name),
                    .flags =
                        FLAGS_UNION(access_at(unit, record, field.name), FLAGS(FLAG_UNKNOWN_TYPE))};
}

static Member read_base(Span span, bool is_private) {
    Member base = {.kind = MEMBER_BASE, .flags = FLAGS(FLAG_UNKNOWN_TYPE)};
    CLexer lexer = {.at = span.start};
    CToken token;
    while (c_token_in(token = c_lexer_next(&lexer), "public protected private virtual")) {
        flags_set_if(&base.flags, FLAG_VIRTUAL, c_token_is(token, "virtual"));
        flags_set_if(&base.flags, FLAG_ACCESS_PROTECTED, c_token_is(token, "protected"));
        is_private = c_token_is(token, "virtual") ? is_private : c_token_is(token, "private");
    }
    flags_set_if(&base.flags, FLAG_ACCESS_PRIVATE, is_private);
    base.name = spell((Span){token.start, span.end});
    base.type = type_named(TYPE_VERBATIM, base.name);
    return base;
}

void add_missing_bases(Unit *unit, CXCursor record, MemberVec *members) {
    Span span = span_until(text_at(unit, clang.getCursorLocation(record)), ":");
    while (*span.end == ':' || *span.end == ',') {
        span = span_until(span.end + 1, ",");
        if (span.end > span.start && has_error_in(unit, span))
            VEC_PUSH(members, read_base(span, defaults_to_private(record)));
    }
}
