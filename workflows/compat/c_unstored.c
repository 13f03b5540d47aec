#include "workflows/compat/c_unstored.h"

#include "analyzer/headers/system_headers.h"
#include "workflows/compat/c_regions.h"

static void note_header(Str name, const HistoryVec *histories, Map *seen, StrVec *unstored) {
    if (!name || !map_add(seen, name) || is_system_header(name))
        return;
    FOR_EACH (history, *histories)
        if (history_has_header(history, name))
            return;
    VEC_PUSH(unstored, name);
}

void c_list_unstored(const void *sources, const HistoryVec *histories, StrVec *unstored) {
    AUTO(map_free) Map seen = {0};
    FOR_EACH (file, ((const CSources *)sources)->files) {
        note_header(c_implicit_header(file), histories, &seen, unstored);
        FOR_EACH (directive, file->directives)
            if (directive->kind == DIRECTIVE_INCLUDE && !directive->own)
                note_header(directive->name, histories, &seen, unstored);
    }
}
