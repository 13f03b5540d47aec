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

Lookup lookup_start(Db *db, const Query *query, Answer *answer) {
    Lookup lookup = {.db = db, .query = query, .answer = answer};
    answer->question = query->text;
    catalog_read(db, query->selection.package, &lookup.catalog);
    FOR_EACH (history, lookup.catalog.histories)
        answer->histories += lookup_covers(&lookup, history);
    if (!answer->histories)
        catalog_packages(db, &answer->packages);
    return lookup;
}

void lookup_free(Lookup *lookup) {
    catalog_free(&lookup->catalog);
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

void lookup_enumerators(Lookup *lookup, const StoredRelease *release, const Entity *owner,
                        EntityRefs *found) {
    AUTO(rows_close) Rows rows = SQL_QUERY(
        lookup->db,
        "SELECT DISTINCT text FROM spans INDEXED BY spans_by_parent"
        " CROSS JOIN names ON names.id = name"
        " WHERE parent = (SELECT id FROM names WHERE text = ?) AND parent <> 0 AND series = ?",
        SQL_TEXT(owner->name), SQL_INT(release->series));
    while (rows_next(&rows)) {
        const Entity *entity = lookup_find(lookup, release, owner->space, row_str(&rows, 0), NULL);
        if (entity && entity->kind == ENTITY_ENUMERATOR && entity->owner == owner->name)
            VEC_PUSH(found, entity);
    }
}
