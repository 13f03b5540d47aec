#include "analyzer/headers/extract_usings.h"

#include "analyzer/headers/cursors.h"
#include "signatures/model/cxx/names.h"

/* The innermost namespace at or around the cursor that names spell out; NULL for the global one. */
static Str written_namespace(Extraction *extraction, CXCursor cursor) {
    for (; clang.isDeclaration(cursor.kind); cursor = clang.getCursorSemanticParent(cursor))
        if (cursor.kind == CXCursor_Namespace && !clang.Cursor_isInlineNamespace(cursor) &&
            *cursor_name(cursor))
            return name_of(extraction, cursor);
    return NULL;
}

static void add_using(Extraction *extraction, CXCursor cursor, Entity entity) {
    Place place = unit_place(extraction->unit, clang.getCursorLocation(cursor));
    entity.space = SPACE_USING;
    entity.file = place.header->name;
    entity.line = place.line;
    snapshot_add(extraction->out, &entity);
}

/* A directive or alias, which leads from `name` to another namespace. */
static void add_route(Extraction *extraction, CXCursor cursor, Str name) {
    CXCursor destination = clang.getCursorDefinition(cursor);
    Str target = written_namespace(extraction, destination);
    if (target && target != name && cxx_join(target, "*") != name)
        add_using(extraction, cursor,
                  (Entity){.kind = ENTITY_ALIAS, .name = name, .scope = target, .target = target});
}

void extract_usings(Extraction *extraction, CXCursor cursor, CXCursor parent) {
    if (cursor.kind == CXCursor_Namespace) {
        Str name = written_namespace(extraction, cursor);
        if (name)
            add_using(extraction, cursor, (Entity){.kind = ENTITY_MODULE, .name = name});
    } else if (cursor.kind == CXCursor_NamespaceAlias) {
        add_route(extraction, cursor, name_of(extraction, cursor));
    } else if (cursor.kind == CXCursor_UsingDirective) {
        add_route(extraction, cursor, cxx_join(written_namespace(extraction, parent), "*"));
    } else if (cursor.kind == CXCursor_UsingDeclaration && cursor_is_class(parent)) {
        add_using(extraction, cursor,
                  (Entity){.kind = ENTITY_ALIAS, .name = name_of(extraction, cursor)});
    }
}
