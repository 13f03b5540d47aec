#include "db/history/lookup.h"

#include "db/columns.h"
#include "db/comparisons.h"
#include "db/history/signature_cache.h"
#include "db/spans.h"

typedef struct Span {
    const StoredRelease *since, *until;
    Entity entity;
    size_t run_length; /* set in the first span of a run: all spans of one key and series */
} Span;

typedef struct SpanList {
    const Span *items;
    size_t count;
} SpanList;

typedef struct StoredView {
    Lookup *lookup;
    const StoredRelease *release;
    ViewCache cache;
} StoredView;

Lookup lookup_start(Db *db, const Query *query, Answer *answer) {
    Lookup lookup = {.db = db, .query = query, .answer = answer};
    answer->question = query->text;
    answer->is_filtered = filter_is_set(&query->filter);
    catalog_read(db, query->selection.package, &lookup.catalog);
    lookup.views = memory_zeroed(lookup.catalog.releases.count, sizeof(StoredView));
    FOR_EACH (history, lookup.catalog.histories)
        answer->histories += lookup_covers(&lookup, history);
    if (!answer->histories)
        catalog_packages(db, &answer->packages);
    return lookup;
}

void lookup_note_stale(Lookup *lookup, Str package) {
    StrVec *stale = &lookup->answer->stale;
    if (!str_vec_contains(stale, package) && comparisons_are_stale(lookup->db, package))
        VEC_PUSH(stale, package);
}

void lookup_free(Lookup *lookup) {
    FOR_EACH (word, lookup->db->unknown_words)
        VEC_PUSH(&lookup->answer->unknown_words, *word);
    VEC_FREE(&lookup->db->unknown_words);
    for (size_t i = 0; i < lookup->catalog.releases.count; i++)
        view_cache_free(&lookup->views[i].cache);
    memory_release(&lookup->views);
    catalog_free(&lookup->catalog);
    map_free(&lookup->holders_by_member);
    map_free(&lookup->missing_by_history);
    map_free(&lookup->children_by_name);
    map_free(&lookup->names_by_space);
    map_free(&lookup->spans_by_name);
}

bool lookup_covers(const Lookup *lookup, const CatalogHistory *history) {
    return variants_overlap(history->variant, lookup->query->selection.variant);
}

static int compare_runs(const Span *left, const Span *right) {
    int order = entity_compare_keys(&left->entity, &right->entity);
    return order ? order : ORDER_OF(left->since->series, right->since->series);
}

static int compare_spans(const void *left_slot, const void *right_slot) {
    const Span *left = left_slot, *right = right_slot;
    int order = compare_runs(left, right);
    return order ? order : ORDER_OF(left->since->position, right->since->position);
}

static void measure_runs(Span *spans, size_t count) {
    for (size_t i = 0, first = 0; i < count; i++) {
        first = compare_runs(&spans[first], &spans[i]) == 0 ? first : i;
        spans[first].run_length++;
    }
}

/* Keeps the key of an entity whose signature has words that only a later sigtrail knows. */
static void keep_as_unreadable(Lookup *lookup, const Rows *rows, Entity *entity) {
    unsigned kind;
    *entity = span_key(rows);
    Str word = str_before(row_bytes(rows, 3), " \n");
    bool is_known = try_known_name(lookup->db, entity_kind_names, ENTITY_KIND_COUNT, word, &kind);
    entity->kind = is_known ? kind : ENTITY_VARIABLE;
    flags_set(&entity->flags, FLAG_UNREADABLE);
}

static SpanList read_spans(Lookup *lookup, Str name) {
    Arena *arena = &lookup->answer->arena;
    AUTO_VEC VEC(Span) spans = {0};
    AUTO(signature_cache_free) SignatureCache last = {0};
    AUTO(rows_close) Rows rows = SQL_QUERY(
        lookup->db,
        "SELECT ?1, space, (SELECT text FROM names WHERE id = scope),"
        " (SELECT bytes FROM contents WHERE id = signature), since, until"
        " FROM names CROSS JOIN series CROSS JOIN spans ON series = series.id AND name = names.id"
        " WHERE text = ?1 AND (?2 IS NULL OR package = ?2)",
        SQL_TEXT(name), SQL_TEXT(lookup->query->selection.package));
    while (rows_next(&rows)) {
        unsigned space;
        if (!try_known_name(lookup->db, space_names, SPACE_COUNT, row_bytes(&rows, 1), &space))
            continue;
        Span span = {catalog_release(&lookup->catalog, row_number(&rows, 4)),
                     catalog_release(&lookup->catalog, row_number(&rows, 5)), span_key(&rows), 0};
        const Error *error = signature_cache_parse(&last, row_bytes(&rows, 3), arena, &span.entity);
        if (error && error->code == ERROR_UNKNOWN_WORD)
            keep_as_unreadable(lookup, &rows, &span.entity);
        else if (error)
            db_fail(lookup->db, "%s: %s", name, error->message);
        if (span.since && !lookup->db->error)
            VEC_PUSH(&spans, span);
    }
    VEC_SORT(&spans, compare_spans);
    measure_runs(spans.items, spans.count);
    return (SpanList){arena_copy(arena, spans.items, spans.count * sizeof(Span)), spans.count};
}

static const SpanList *spans_named(Lookup *lookup, Str name) {
    const SpanList *known = map_get(&lookup->spans_by_name, name);
    if (known)
        return known;
    SpanList *spans = arena_alloc(&lookup->answer->arena, sizeof *spans);
    *spans = read_spans(lookup, name);
    map_put(&lookup->spans_by_name, name, spans);
    return spans;
}

/* The run's entity in `release`, or NULL. */
static const Entity *entity_in(const Span *run, const StoredRelease *release, Space space) {
    if (run->entity.space != space || run->since->series != release->series)
        return NULL;
    const Span *span = run;
    for (size_t count = run->run_length; count > 1; count -= count / 2)
        if (span[count / 2].since->position <= release->position)
            span += count / 2;
    bool covers = span->since->position <= release->position &&
                  (!span->until || release->position < span->until->position);
    return covers ? &span->entity : NULL;
}

bool lookup_knows(Lookup *lookup, Space space, Str name) {
    const SpanList *spans = spans_named(lookup, name);
    for (size_t i = 0; i < spans->count; i += spans->items[i].run_length)
        if (spans->items[i].entity.space == space)
            return true;
    return false;
}

static void named_in(Lookup *lookup, const StoredRelease *release, Space space, Str name,
                     bool with_foreign, EntityRefs *found) {
    const SpanList *spans = spans_named(lookup, name);
    for (size_t i = 0; i < spans->count; i += spans->items[i].run_length) {
        const Entity *entity = entity_in(&spans->items[i], release, space);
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
    const SpanList *spans = spans_named(lookup, name);
    for (size_t i = 0; i < spans->count; i += spans->items[i].run_length) {
        const Span *run = &spans->items[i];
        const Entity *entity = run->entity.scope == scope ? entity_in(run, release, space) : NULL;
        if (entity)
            return entity;
    }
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
    AUTO(rows_close) Rows rows =
        SQL_QUERY(lookup->db,
                  "SELECT text FROM spans INDEXED BY spans_by_parent"
                  " CROSS JOIN names ON names.id = name"
                  " WHERE parent = (SELECT id FROM names WHERE text = ?) AND parent <> 0",
                  SQL_TEXT(name));
    while (rows_next(&rows))
        VEC_PUSH(&names, row_str(&rows, 0));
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
    AUTO(rows_close) Rows rows =
        SQL_QUERY(lookup->db,
                  "SELECT (SELECT text FROM names WHERE id = name) FROM spans WHERE series = ?1 "
                  "AND space = ?2"
                  " AND (?3 IS NULL OR instr((SELECT CAST(bytes AS TEXT) FROM contents WHERE id = "
                  "signature), ?3))",
                  SQL_INT(series), SQL_TEXT(space_names[space]), SQL_TEXT(line));
    while (rows_next(&rows))
        VEC_PUSH(&names, str_intern(row_bytes(&rows, 0)));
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
    StoredView *view = &lookup->views[release - lookup->catalog.releases.items];
    if (!view->lookup)
        *view = (StoredView){lookup,
                             release,
                             {.python = {.find = find_python,
                                         .source = view,
                                         .shared_arena = &lookup->answer->arena}}};
    return (ReleaseView){&release->listed.release, &access, view, &view->cache};
}

PythonView *lookup_python(Lookup *lookup, const StoredRelease *release) {
    return &lookup_view(lookup, release).cache->python;
}
