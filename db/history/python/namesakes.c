#include "db/history/python/namesakes.h"

#include <string.h>

typedef struct Found {
    const char *name;
    const Span *span;
    Str path;
} Found;

static const char *last_two_names(Str path) {
    const char *dot = strrchr(path, '.');
    const char *before = dot ? memrchr(path, '.', (size_t)(dot - path)) : NULL;
    return before ? before + 1 : path;
}

static int compare_namesakes(const Found *left, const Found *right) {
    int order = ORDER_OF(left->span->since->first_history, right->span->since->first_history);
    return order || left->name == right->name ? order : strcmp(left->name, right->name);
}

static int compare_found(const void *left_slot, const void *right_slot) {
    const Found *left = left_slot, *right = right_slot;
    int order = compare_namesakes(left, right);
    order = order ? order : ORDER_OF(left->span->since->position, right->span->since->position);
    return order || left->path == right->path ? order : strcmp(left->path, right->path);
}

/* How many of the span's releases are not before `*counted`, which it moves past them. */
static size_t count_releases(const Catalog *catalog, const Span *span,
                             const StoredRelease **counted) {
    const ReleaseVec *all = &catalog->histories.items[span->since->first_history].releases;
    const StoredRelease *first = span->since > *counted ? span->since : *counted;
    const StoredRelease *end = span->until ? span->until : VEC_LAST(*all) + 1;
    *counted = end > first ? end : first;
    return (size_t)(*counted - first);
}

void python_namesakes(Lookup *lookup, Str leaf, NamesakeVec *namesakes) {
    AUTO_VEC StrVec paths = {0};
    AUTO_VEC VEC(Found) found = {0};
    lookup_by_leaf(lookup, leaf, &paths);
    FOR_EACH (path, paths) {
        SpanList spans = lookup_spans(lookup, *path);
        const char *name = last_two_names(*path);
        FOR_EACH (span, spans)
            if (span->space == SPACE_PYTHON && span->signature.parent <= 0 &&
                variants_overlap(span->since->listed.release.variant,
                                 lookup->query->selection.variant))
                VEC_PUSH(&found, (Found){name, span, *path});
    }
    VEC_SORT(&found, compare_found);
    Occurrence *next = arena_alloc(&lookup->answer->arena, (found.count + 1) * sizeof *next);
    const StoredRelease *counted = NULL;
    FOR_EACH (each, found) {
        if (each == found.items || compare_namesakes(each - 1, each) != 0) {
            VEC_PUSH(namesakes, (Namesake){.name = each->name, .occurrences = {next, 0}});
            counted = each->span->since;
        }
        Namesake *namesake = &VEC_LAST(*namesakes);
        *next++ = (Occurrence){each->path, each->span->since, each->span->signature};
        namesake->occurrences.count++;
        namesake->releases += count_releases(lookup->catalog, each->span, &counted);
        namesake->is_current |= !each->span->until;
    }
}

void namesake_add_paths(const Namesake *namesake, Map *paths) {
    FOR_EACH (occurrence, namesake->occurrences)
        map_add(paths, occurrence->path);
}
