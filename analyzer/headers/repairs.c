#include "analyzer/headers/repairs.h"

#include "analyzer/common/c_lexer.h"

#include <string.h>

static const struct {
    const char *header, *names;
} standard_types[] = {
    {"stddef.h", "size_t ptrdiff_t wchar_t"},
    {"stdint.h", "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t intptr_t "
                 "uintptr_t intmax_t uintmax_t"},
    {"stdbool.h", "bool"},
    {"stdarg.h", "va_list"},
    {"stdio.h", "FILE"},
    {"sys/types.h", "ssize_t off_t pid_t mode_t uid_t gid_t time_t"},
};

static Str unknown_type_name(const CompileError *error) {
    const char *prefix = "unknown type name '";
    if (!error->header || !starts_with(error->message, prefix))
        return NULL;
    const char *start = error->message + strlen(prefix);
    Str name = str_before(start, "'");
    return is_identifier(name) ? name : NULL;
}

/* In `FOO_API int f()` a complete type follows the unknown name, so that name is an export
 * macro. */
static bool precedes_a_type(const char *text) {
    CLexer lexer = {.at = text};
    c_lexer_next(&lexer);
    CToken next = c_lexer_next(&lexer);
    while (c_token_in(next, "const volatile"))
        next = c_lexer_next(&lexer);
    if (c_token_in(next, "void char short int long float double signed unsigned struct union enum "
                         "extern static inline typedef bool _Bool"))
        return true;
    CToken after = c_lexer_next(&lexer);
    return next.kind == C_IDENTIFIER && (after.kind == C_IDENTIFIER || c_token_in(after, "* & ::"));
}

typedef struct TypeHomes {
    Unit *unit;
    Map by_name;
} TypeHomes;

static enum CXChildVisitResult note_home(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    TypeHomes *homes = data;
    if (cursor.kind == CXCursor_TypedefDecl || cursor.kind == CXCursor_MacroDefinition) {
        const Header *header = unit_place(homes->unit, clang.getCursorLocation(cursor)).header;
        if (header)
            map_put(&homes->by_name, cursor_name(cursor), header);
    }
    bool is_linkage = cursor.kind == CXCursor_LinkageSpec || cursor.kind == CXCursor_UnexposedDecl;
    return is_linkage ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

static void supply(Repairs *repairs, Unit *unit, const CompileError *error, Str name) {
    VEC_PUSH(&unit->undeclared, (UndeclaredName){error->header, name});
    for (size_t i = 0; i < COUNT_OF(standard_types); i++) {
        if (word_in(name, standard_types[i].names)) {
            text_printf(&repairs->prelude, "#include <%s>\n", standard_types[i].header);
            return;
        }
    }
    if (precedes_a_type(error->text)) {
        text_printf(&repairs->prelude, "#define %s\n", name);
        return;
    }
    text_printf(&repairs->prelude, "typedef struct { char " PLACEHOLDER_FIELD "; } %s;\n", name);
    map_add(&unit->missing_types, name);
}

bool repairs_extend(Repairs *repairs, Unit *unit) {
    TypeHomes homes = {.unit = unit};
    bool extended = false;
    FOR_EACH (error, unit->errors) {
        Str name = unknown_type_name(error);
        if (!name || !map_add(&repairs->tried, name))
            continue;
        if (!extended)
            clang.visitChildren(clang.getTranslationUnitCursor(unit->parsed), note_home, &homes);
        extended = true;
        Header *home = map_get(&homes.by_name, name);
        if (!home)
            supply(repairs, unit, error, name);
        else if (home != error->header && map_add(&repairs->tried, home))
            VEC_PUSH(&repairs->first, home);
    }
    map_free(&homes.by_name);
    return extended;
}

void repairs_free(Repairs *repairs) {
    text_free(&repairs->prelude);
    VEC_FREE(&repairs->first);
    map_free(&repairs->tried);
}
