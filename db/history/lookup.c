#include "db/history/lookup.h"

#include "db/comparisons.h"
#include "db/names.h"
#include "db/spans.h"

typedef struct StoredView {
    Lookup *lookup;
    const StoredRelease *release;
    ViewCache cache;
} StoredView;

Lookup lookup_start(Db *db, const Query *query, Answer *answer) {
    Lookup lookup = {.db = db, .query = query, .answer = answer};
    answer->question = query->text;
    answer->is_filtered = filter_is_set(&query->filter);
    lookup.catalog = catalog_borrow(db, query->selection.package);
    FOR_EACH (history, lookup.catalog->histories)
        answer->histories += lookup_covers(&lookup, history);
    if (!answer->histories)
        catalog_packages(db, &answer->packages);
    return lookup;
}

void lookup_note_stale(Lookup *lookup, Str package) {
    if (map_add(&lookup->noted_packages, package) && comparisons_are_stale(lookup->db, package))
        VEC_PUSH(&lookup->answer->stale, package);
}

void lookup_free(Lookup *lookup) {
    FOR_EACH (word, lookup->db->unknown_words)
        VEC_PUSH(&lookup->answer->unknown_words, *word);
    VEC_FREE(&lookup->db->unknown_words);
    FOR_EACH (view, lookup->views) {
        view_cache_free(&(*view)->cache);
        memory_release(view);
    }
    VEC_FREE(&lookup->views);
    map_free(&lookup->views_by_release);
    catalog_return(lookup->db, lookup->catalog);
    map_free(&lookup->holders_by_member);
    map_free(&lookup->missing_by_history);
    map_free(&lookup->children_by_name);
    map_free(&lookup->names_by_space);
    map_free(&lookup->spans_by_name);
    map_free(&lookup->names_by_leaf);
    map_free(&lookup->noted_packages);
    map_free(&lookup->landmarks_by_history);
}

bool lookup_covers(const Lookup *lookup, const CatalogHistory *history) {
    return variants_overlap(history->variant, lookup->query->selection.variant);
}

void lookup_by_leaf(Lookup *lookup, const char *leaf, StrVec *names) {
    Str key = str_intern(leaf);
    Arena *arena = &lookup->answer->arena;
    if (!map_has(&lookup->names_by_leaf, key)) {
        AUTO_VEC StrVec found = {0};
        names_with_leaf(lookup->db, leaf, &found);
        StrList list = str_vec_keep(&found, arena);
        map_put(&lookup->names_by_leaf, key, arena_copy(arena, &list, sizeof list));
    }
    const StrList *all = map_get(&lookup->names_by_leaf, key);
    FOR_EACH (name, *all)
        if (!lookup->query->without_paths || !map_has(lookup->query->without_paths, *name))
            VEC_PUSH(names, *name);
}

SpanList lookup_spans(Lookup *lookup, Str name) {
    if (lookup->watched && map_add(&lookup->watched->seen, name))
        VEC_PUSH(&lookup->watched->names, name);
    const SpanList *known = map_get(&lookup->spans_by_name, name);
    if (known)
        return *known;
    Arena *arena = &lookup->answer->arena;
    SpanList spans = name_spans_read(lookup->db, lookup->catalog, name, arena);
    map_put(&lookup->spans_by_name, name, arena_copy(arena, &spans, sizeof spans));
    return spans;
}

static int compare_addresses(const void *left, const void *right) {
    return ORDER_OF(*(const CatalogHistory *const *)left, *(const CatalogHistory *const *)right);
}

void lookup_histories(Lookup *lookup, StrList names, bool of_python, HistoryRefs *found) {
    const Catalog *catalog = lookup->catalog;
    AUTO_VEC HistoryRefs firsts = {0};
    FOR_EACH (name, names) {
        SpanList spans = lookup_spans(lookup, *name);
        for (size_t i = 0; i < spans.count; i += spans.items[i].run_length)
            if ((spans.items[i].space == SPACE_PYTHON) == of_python)
                VEC_PUSH(&firsts, &catalog->histories.items[spans.items[i].since->first_history]);
    }
    VEC_SORT(&firsts, compare_addresses);
    FOR_EACH (first, firsts) {
        if (first > firsts.items && first[-1] == *first)
            continue;
        for (const CatalogHistory *history = *first;
             history <= &VEC_LAST(catalog->histories) && history->package == (*first)->package;
             history++)
            if (lookup_covers(lookup, history))
                VEC_PUSH(found, history);
    }
}

bool lookup_knows(Lookup *lookup, Space space, Str name) {
    SpanList spans = lookup_spans(lookup, name);
    for (size_t i = 0; i < spans.count; i += spans.items[i].run_length)
        if (spans.items[i].space == space)
            return true;
    return false;
}

/* The run's entity in `release`, or NULL. */
static const Entity *entity_in(Lookup *lookup, Span *run, const StoredRelease *release, Str name) {
    Span *span = run_span_at(run, release);
    return span ? span_load(lookup->db, span, name, &lookup->answer->arena) : NULL;
}

static void named_in(Lookup *lookup, const StoredRelease *release, Space space, Str name,
                     bool with_foreign, EntityRefs *found) {
    SpanList spans = spans_in_series(lookup_spans(lookup, name), release);
    for (size_t i = 0; i < spans.count; i += spans.items[i].run_length) {
        Span *run = &spans.items[i];
        const Entity *entity = run->space == space ? entity_in(lookup, run, release, name) : NULL;
        if (entity && (with_foreign || !HAS(entity, FOREIGN)))
            VEC_PUSH(found, entity);
    }
}

void lookup_named(Lookup *lookup, const StoredRelease *release, Space space, Str name,
                  EntityRefs *found) {
    named_in(lookup, release, space, name, false, found);
}

const Entity *lookup_find(Lookup *lookup, const StoredRelease *release, Space space, Str name,
                          Str scope) {
    SpanList spans = spans_in_series(lookup_spans(lookup, name), release);
    for (size_t i = 0; i < spans.count; i += spans.items[i].run_length)
        if (spans.items[i].space == space && spans.items[i].scope == scope)
            return entity_in(lookup, &spans.items[i], release, name);
    return NULL;
}

const Entity *lookup_target(Lookup *lookup, const StoredRelease *release, const Entity *entity) {
    if (entity->kind == ENTITY_MACRO && entity->target) {
        const Entity *named = lookup_find(lookup, release, entity->space, entity->target, NULL);
        return named ? named
                     : lookup_find(lookup, release, entity->space, entity->target, tag_scope());
    }
    if (entity->kind != ENTITY_TYPEDEF || !entity->type)
        return NULL;
    const Type *type = type_unqualified(entity->type);
    if (type->kind != TYPE_TYPEDEF && !type_is_tag(type))
        return NULL;
    return lookup_find(lookup, release, entity->space, type->name,
                       type_is_tag(type) ? tag_scope() : NULL);
}

const Entity *lookup_resolve(Lookup *lookup, const StoredRelease *release, const Entity *entity) {
    enum { LONGEST_CHAIN = 64 }; /* only a damaged snapshot has a loop */
    for (int step = 0; step < LONGEST_CHAIN; step++) {
        const Entity *target = lookup_target(lookup, release, entity);
        if (!target)
            break;
        entity = target;
    }
    return entity;
}

StrList lookup_children(Lookup *lookup, Str name) {
    const StrList *known = map_get(&lookup->children_by_name, name);
    if (known)
        return *known;
    AUTO_VEC StrVec names = {0};
    RowId id = name_find(lookup->db, name);
    AUTO(rows_close) Rows rows = SQL_QUERY(
        lookup->db,
        "SELECT name FROM spans INDEXED BY spans_by_parent WHERE parent = ? AND parent > 0",
        SQL_INT(id));
    while (id && rows_next(&rows))
        if (row_name(&rows, 0))
            VEC_PUSH(&names, row_name(&rows, 0));
    str_sort_unique(&names);
    Arena *arena = &lookup->answer->arena;
    StrList children = str_vec_keep(&names, arena);
    map_put(&lookup->children_by_name, name, arena_copy(arena, &children, sizeof children));
    return children;
}

void lookup_enumerators(Lookup *lookup, const StoredRelease *release, const Entity *owner,
                        EntityRefs *found) {
    StrList names = lookup_children(lookup, owner->name);
    FOR_EACH (name, names) {
        const Entity *entity = lookup_find(lookup, release, owner->space, *name, NULL);
        if (entity && entity->kind == ENTITY_ENUMERATOR && entity->owner == owner->name)
            VEC_PUSH(found, entity);
    }
}

static const Entity *find_python(const void *source, Str name, Str scope) {
    const StoredView *view = source;
    return lookup_find(view->lookup, view->release, SPACE_PYTHON, name, scope);
}

static void named_in_database(const ReleaseView *view, Space space, Str name, EntityRefs *found) {
    const StoredView *stored = view->source;
    named_in(stored->lookup, stored->release, space, name, true, found);
}

static void symbols_in_database(const ReleaseView *view, Str name, StrVec *symbols) {
    const StoredView *stored = view->source;
    StrList children = lookup_children(stored->lookup, name);
    FOR_EACH (child, children)
        VEC_PUSH(symbols, *child);
}

/* No index serves this, so the series is scanned once for all its releases. */
static StrList names_in_series(Lookup *lookup, RowId series, Space space, const MemberKind *with) {
    Str line = with ? str_format("\n  %s ", member_kind_names[*with]) : NULL;
    Str key = str_format("%lld %d %s", (long long)series, space, line ? line : "");
    const StrList *known = map_get(&lookup->names_by_space, key);
    if (known)
        return *known;
    AUTO_VEC StrVec names = {0};
    spans_names(lookup->db, series, space, line, &names);
    str_sort_unique(&names);
    StrList list = str_vec_keep(&names, &lookup->answer->arena);
    map_put(&lookup->names_by_space, key, arena_copy(&lookup->answer->arena, &list, sizeof list));
    return list;
}

static void list_in_database(const ReleaseView *view, Space space, const MemberKind *with,
                             StrVec *names) {
    const StoredView *stored = view->source;
    StrList listed = names_in_series(stored->lookup, stored->release->series, space, with);
    FOR_EACH (name, listed)
        VEC_PUSH(names, *name);
}

ReleaseView lookup_view(Lookup *lookup, const StoredRelease *release) {
    static const ReleaseAccess access = {named_in_database, symbols_in_database, list_in_database};
    StoredView *view = map_get(&lookup->views_by_release, release);
    if (!view) {
        view = memory_zeroed(1, sizeof *view);
        *view = (StoredView){lookup,
                             release,
                             {.python = {.find = find_python,
                                         .source = view,
                                         .shared_arena = &lookup->answer->arena}}};
        map_put(&lookup->views_by_release, release, view);
        VEC_PUSH(&lookup->views, view);
    }
    view->cache.python.is_watched = lookup->watched != NULL;
    return (ReleaseView){&release->listed.release, &access, view, &view->cache};
}

PythonView *lookup_python(Lookup *lookup, const StoredRelease *release) {
    return &lookup_view(lookup, release).cache->python;
}
