#include "db/lookup.h"

#include "db/spans.h"

typedef struct Span {
    const StoredRelease *since, *until;
    Entity entity;
} Span;

typedef struct SpanList {
    const Span *items;
    size_t count;
} SpanList;

typedef struct ReleaseView {
    Lookup *lookup;
    const StoredRelease *release;
    PythonView python;
} ReleaseView;

Lookup lookup_start(Db *db, const Query *query, Answer *answer) {
    Lookup lookup = {.db = db, .query = query, .answer = answer};
    answer->question = query->text;
    answer->is_filtered = filter_is_set(&query->filter);
    catalog_read(db, query->selection.package, &lookup.catalog);
    lookup.views = memory_zeroed(lookup.catalog.releases.count, sizeof(ReleaseView));
    FOR_EACH (history, lookup.catalog.histories)
        answer->histories += lookup_covers(&lookup, history);
    if (!answer->histories)
        catalog_packages(db, &answer->packages);
    return lookup;
}

void lookup_free(Lookup *lookup) {
    for (size_t i = 0; i < lookup->catalog.releases.count; i++)
        python_view_free(&lookup->views[i].python);
    memory_release(&lookup->views);
    catalog_free(&lookup->catalog);
    map_free(&lookup->children_by_name);
    map_free(&lookup->spans_by_name);
}

bool lookup_covers(const Lookup *lookup, const History *history) {
    return variants_overlap(history->variant, lookup->query->selection.variant);
}

static int compare_spans(const void *left, const void *right) {
    return entity_compare_keys(&((const Span *)left)->entity, &((const Span *)right)->entity);
}

static SpanList read_spans(Lookup *lookup, Str name) {
    Arena *arena = &lookup->answer->arena;
    AUTO_VEC VEC(Span) spans = {0};
    AUTO_VEC MemberVec members = {0};
    AUTO(rows_close) Rows rows = SQL_QUERY(
        lookup->db,
        "SELECT ?1, space, (SELECT text FROM names WHERE id = scope),"
        " (SELECT bytes FROM contents WHERE id = signature), since, until"
        " FROM names CROSS JOIN series CROSS JOIN spans ON series = series.id AND name = names.id"
        " WHERE text = ?1 AND (?2 IS NULL OR package = ?2)",
        SQL_TEXT(name), SQL_TEXT(lookup->query->selection.package));
    while (rows_next(&rows)) {
        Span span = {catalog_release(&lookup->catalog, row_number(&rows, 4)),
                     catalog_release(&lookup->catalog, row_number(&rows, 5)),
                     span_entity(&rows, &members)};
        span.entity.members.items =
            arena_copy(arena, members.items, members.count * sizeof(Member));
        if (span.since && !lookup->db->error)
            VEC_PUSH(&spans, span);
    }
    VEC_SORT(&spans, compare_spans);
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

static bool covers(const Span *span, const StoredRelease *release, Space space) {
    return span->entity.space == space && span->since->series == release->series &&
           span->since->position <= release->position &&
           (!span->until || release->position < span->until->position);
}

bool lookup_knows(Lookup *lookup, Space space, Str name) {
    const SpanList *spans = spans_named(lookup, name);
    FOR_EACH (span, *spans)
        if (span->entity.space == space)
            return true;
    return false;
}

void lookup_named(Lookup *lookup, const StoredRelease *release, Space space, Str name,
                  EntityRefs *found) {
    const SpanList *spans = spans_named(lookup, name);
    FOR_EACH (span, *spans)
        if (covers(span, release, space) && !HAS(&span->entity, FOREIGN))
            VEC_PUSH(found, &span->entity);
}

const Entity *lookup_find(Lookup *lookup, const StoredRelease *release, Space space, Str name,
                          Str scope) {
    const SpanList *spans = spans_named(lookup, name);
    FOR_EACH (span, *spans)
        if (covers(span, release, space) && span->entity.scope == scope)
            return &span->entity;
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
    StrList children = {arena_copy(arena, names.items, names.count * sizeof(Str)), names.count};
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

void lookup_holders(Lookup *lookup, MemberKind kind, Str member, StrVec *names) {
    Str line = str_format("\n  %s %s", member_kind_names[kind], member);
    AUTO(rows_close) Rows rows = SQL_QUERY(
        lookup->db,
        "SELECT text FROM names WHERE id IN (SELECT name FROM spans WHERE signature IN"
        " (SELECT id FROM contents WHERE instr(bytes, ?1)"
        " AND instr(replace(bytes || ' ', char(10), ' ' || char(10)), ?1 || ' '))) ORDER BY text",
        SQL_BLOB(line, str_length(line)));
    while (rows_next(&rows))
        VEC_PUSH(names, row_str(&rows, 0));
}

static const Entity *find_python(const void *source, Str name, Str scope) {
    const ReleaseView *view = source;
    return lookup_find(view->lookup, view->release, SPACE_PYTHON, name, scope);
}

PythonView *lookup_python(Lookup *lookup, const StoredRelease *release) {
    ReleaseView *view = &lookup->views[release - lookup->catalog.releases.items];
    if (!view->lookup)
        *view = (ReleaseView){lookup, release, {.find = find_python, .source = view}};
    return &view->python;
}
