#include "analyzer/headers/extraction.h"

#include <stdlib.h>
#include <string.h>

typedef struct Walk {
    Extraction *extraction;
    VEC(CXCursor) anonymous_enums;
} Walk;

static Str spell_real(double value) {
    Str text = str_format("%.15g", value);
    if (strtod(text, NULL) != value)
        text = str_format("%.17g", value);
    return strpbrk(text, ".en") ? text : str_format("%s.0", text);
}

Str evaluate_number(CXCursor variable) {
    CXEvalResult result =
        clang.isInvalidDeclaration(variable) ? NULL : clang.Cursor_Evaluate(variable);
    if (!result)
        return NULL;
    Str text = NULL;
    if (clang.EvalResult_getKind(result) == CXEval_Float)
        text = spell_real(clang.EvalResult_getAsDouble(result));
    else if (clang.EvalResult_getKind(result) == CXEval_Int)
        text = clang.EvalResult_isUnsignedInt(result)
                   ? str_format("%llu", clang.EvalResult_getAsUnsigned(result))
                   : str_format("%lld", clang.EvalResult_getAsLongLong(result));
    clang.EvalResult_dispose(result);
    return text;
}

Entity entity_at(Extraction *extraction, CXCursor cursor, EntityKind kind, Str name) {
    Place place = unit_place(extraction->unit, clang.getCursorLocation(cursor));
    Entity entity = {.space = SPACE_SOURCE, .kind = kind, .name = name};
    if (!place.header)
        return entity;
    entity.file = place.header->name;
    entity.line = place.line;
    entity.flags = place.header->is_private ? FLAG(PRIVATE) : 0;
    if (clang.Cursor_hasAttrs(cursor)) {
        int deprecated = 0;
        CXString message;
        clang.getCursorPlatformAvailability(cursor, &deprecated, &message, NULL, NULL, NULL, 0);
        Str note = take_string(message);
        entity.flags |= deprecated ? FLAG(DEPRECATED) : 0;
        entity.note = *note ? note : NULL;
    }
    return entity;
}

void add_declaration(Extraction *extraction, CXCursor cursor, Entity entity) {
    if (extraction->guessed || unit_has_error_in(extraction->unit, cursor))
        entity =
            (Entity){.space = entity.space,
                     .kind = entity.kind,
                     .name = entity.name,
                     .scope = entity.scope,
                     .owner = entity.owner,
                     .flags = (entity.flags & (FLAG(PRIVATE) | FLAG(INLINE))) | FLAG(UNREADABLE),
                     .file = entity.file,
                     .line = entity.line};
    extraction->guessed = false;
    if (!entity_is_tag(&entity)) {
        /* A later declaration in another header only repeats the name. */
        Str first_file = map_get(&extraction->declared, entity.name);
        if (first_file == entity.file)
            return;
        map_put(&extraction->declared, entity.name, entity.file);
    }
    snapshot_add(extraction->out, &entity);
}

/* An asm label gives a declaration another symbol than its name. */
static Str renamed_symbol(CXCursor cursor, Str name) {
    Str symbol = take_string(clang.Cursor_getMangling(cursor));
    symbol = *symbol == '\1' ? str_intern(symbol + 1) : symbol;
    return *symbol && symbol != name ? symbol : NULL;
}

static bool may_be_renamed(const Extraction *extraction, CXCursor cursor) {
    return !clang.isInvalidDeclaration(cursor) &&
           (extraction->unit->batch->language == LANGUAGE_CXX || clang.Cursor_hasAttrs(cursor));
}

static void extract_function(Extraction *extraction, CXCursor cursor) {
    Entity entity = entity_at(extraction, cursor, ENTITY_FUNCTION, cursor_name(cursor));
    CXType type = clang.getCanonicalType(clang.getCursorType(cursor));
    AUTO_VEC MemberVec parameters = {0};
    for (int i = 0, count = clang.Cursor_getNumArguments(cursor); i < count; i++) {
        CXCursor parameter = clang.Cursor_getArgument(cursor, (unsigned)i);
        Str name = cursor_name(parameter);
        const Type *written = convert_type(extraction, clang.getCursorType(parameter), entity.name);
        extraction->guessed |= clang.isInvalidDeclaration(parameter) != 0;
        VEC_PUSH(&parameters, (Member){.kind = MEMBER_PARAMETER,
                                       .name = *name ? name : NULL,
                                       .type = type_as_parameter(written)});
    }
    entity.members = (MemberList){parameters.items, parameters.count};
    entity.type =
        type_unqualified(convert_type(extraction, clang.getCursorResultType(cursor), entity.name));
    entity.value = calling_convention(type);
    if (type.kind == CXType_FunctionProto && clang.isFunctionTypeVariadic(type))
        entity.flags |= FLAG(VARIADIC);
    if (clang.Cursor_isFunctionInlined(cursor) ||
        clang.Cursor_getStorageClass(cursor) == CX_SC_Static)
        entity.flags |= FLAG(INLINE);
    if (may_be_renamed(extraction, cursor))
        entity.target = renamed_symbol(cursor, entity.name);
    if (!entity.target || !starts_with(entity.target, "_Z"))
        add_declaration(extraction, cursor, entity);
}

static void extract_variable(Extraction *extraction, CXCursor cursor) {
    Entity entity = entity_at(extraction, cursor, ENTITY_VARIABLE, cursor_name(cursor));
    entity.type = convert_type(extraction, clang.getCursorType(cursor), entity.name);
    if (clang.getCursorTLSKind(cursor) != CXTLS_None)
        entity.flags |= FLAG(THREAD_LOCAL);
    if (entity.type->qualifiers & QUALIFIER_CONST)
        entity.value = evaluate_number(cursor);
    if (entity.value)
        entity.flags |= FLAG(CONSTANT);
    if (entity.value || clang.Cursor_getStorageClass(cursor) == CX_SC_Static)
        entity.flags |= FLAG(INLINE);
    else if (may_be_renamed(extraction, cursor))
        entity.target = renamed_symbol(cursor, entity.name);
    add_declaration(extraction, cursor, entity);
}

static void extract_typedef(Extraction *extraction, CXCursor cursor) {
    Entity entity = entity_at(extraction, cursor, ENTITY_TYPEDEF, cursor_name(cursor));
    CXType underlying = clang.getTypedefDeclUnderlyingType(cursor);
    entity.type = convert_type(extraction, underlying, entity.name);
    if (clang.Cursor_hasAttrs(cursor) && !clang.isInvalidDeclaration(cursor)) {
        long long alignment = clang.Type_getAlignOf(clang.getCursorType(cursor));
        if (alignment > 0 && alignment != clang.Type_getAlignOf(underlying))
            entity.alignment = (uint32_t)alignment;
    }
    add_declaration(extraction, cursor, entity);
}

/* An anonymous type waits for the declaration that uses it, and takes that name. */
static void visit_tag(Walk *walk, CXCursor cursor) {
    if (!tag_is_anonymous(cursor))
        extract_tag(walk->extraction, cursor, NULL);
    else if (cursor.kind == CXCursor_EnumDecl)
        VEC_PUSH(&walk->anonymous_enums, cursor);
}

static enum CXChildVisitResult visit(CXCursor cursor, CXCursor parent, CXClientData data) {
    Walk *walk = data;
    Extraction *extraction = walk->extraction;
    if (cursor.kind == CXCursor_MacroExpansion || cursor.kind == CXCursor_InclusionDirective)
        return CXChildVisit_Continue;
    if (cursor.kind == CXCursor_LinkageSpec || cursor.kind == CXCursor_UnexposedDecl)
        return CXChildVisit_Recurse;
    Place place = unit_place(extraction->unit, clang.getCursorLocation(cursor));
    bool nested = parent.kind == CXCursor_StructDecl || parent.kind == CXCursor_UnionDecl;
    extraction->guessed = false;
    if (cursor.kind == CXCursor_MacroDefinition) {
        note_macro_definition(extraction, cursor, place);
    } else if (!place.header) {
        if (cursor.kind == CXCursor_VarDecl)
            note_macro_probe(extraction, cursor);
    } else if (cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_UnionDecl ||
               cursor.kind == CXCursor_EnumDecl) {
        visit_tag(walk, cursor);
        return extraction->unit->batch->language == LANGUAGE_C ? CXChildVisit_Recurse
                                                               : CXChildVisit_Continue;
    } else if (cursor.kind == CXCursor_FunctionDecl) {
        extract_function(extraction, cursor);
    } else if (cursor.kind == CXCursor_VarDecl && !nested) {
        extract_variable(extraction, cursor);
    } else if (cursor.kind == CXCursor_TypedefDecl) {
        extract_typedef(extraction, cursor);
    }
    return CXChildVisit_Continue;
}

void extract_declarations(Extraction *extraction) {
    Walk walk = {.extraction = extraction};
    clang.visitChildren(clang.getTranslationUnitCursor(extraction->unit->parsed), visit, &walk);
    FOR_EACH (cursor, walk.anonymous_enums)
        extract_tag(extraction, *cursor, NULL);
    VEC_FREE(&walk.anonymous_enums);
}
