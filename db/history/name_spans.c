#include "db/history/name_spans.h"

#include "db/columns.h"
#include "db/names.h"

static int compare_runs(const Span *left, const Span *right) {
    if (left->since->series != right->since->series)
        return ORDER_OF(left->since->series, right->since->series);
    if (left->space != right->space)
        return ORDER_OF(left->space, right->space);
    return left->scope == right->scope ? 0 : str_compare(left->scope, right->scope);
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

SpanList name_spans_read(Db *db, const Catalog *catalog, Str name, Arena *arena) {
    RowId id = name_find(db, name);
    if (!id)
        return (SpanList){0};
    AUTO_VEC VEC(Span) spans = {0};
    AUTO(rows_close) Rows rows =
        SQL_QUERY(db,
                  "SELECT since, until, space, scope, signature, file, parent"
                  " FROM name_series CROSS JOIN spans USING (series)"
                  " WHERE block = " NAME_BLOCK("?1") " AND name = ?1",
                  SQL_INT(id));
    while (rows_next(&rows)) {
        const StoredRelease *since = catalog_release(catalog, row_number(&rows, 0));
        unsigned space;
        if (since && try_known_name(db, space_names, SPACE_COUNT, row_space(&rows, 2), &space))
            VEC_PUSH(&spans, (Span){since, catalog_release(catalog, row_number(&rows, 1)), space,
                                    row_name(&rows, 3), .signature = row_signature(&rows, 4)});
    }
    VEC_SORT(&spans, compare_spans);
    measure_runs(spans.items, spans.count);
    return (SpanList){arena_copy(arena, spans.items, spans.count * sizeof(Span)), spans.count};
}

static size_t count_before(SpanList spans, RowId series) {
    size_t low = 0, high = spans.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (spans.items[middle].since->series < series)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

SpanList spans_in_series(SpanList spans, const StoredRelease *release) {
    if (!spans.count || (spans.items->since->series == release->series &&
                         VEC_LAST(spans).since->series == release->series))
        return spans;
    size_t first = count_before(spans, release->series);
    return (SpanList){spans.items + first, count_before(spans, release->series + 1) - first};
}

Span *run_span_at(Span *run, const StoredRelease *release) {
    Span *span = run;
    for (size_t count = run->run_length; count > 1; count -= count / 2)
        if (span[count / 2].since->position <= release->position)
            span += count / 2;
    bool covers = span->since->position <= release->position &&
                  (!span->until || release->position < span->until->position);
    return covers ? span : NULL;
}

/* Stands in for an entity whose signature has words that only a later sigtrail knows. */
static Entity unreadable(Db *db, const Span *span, Str name) {
    AUTO(text_free) Text text = {0};
    signature_load_text(db, name, span->signature, &text);
    unsigned kind;
    bool is_known = try_known_name(db, entity_kind_names, ENTITY_KIND_COUNT,
                                   str_before(text_string(&text), " \n"), &kind);
    Entity entity = {.space = span->space, .name = name, .scope = span->scope};
    entity.kind = is_known ? kind : ENTITY_VARIABLE;
    flags_set(&entity.flags, FLAG_UNREADABLE);
    return entity;
}

const Entity *span_load(Db *db, Span *span, Str name, Arena *arena) {
    if (span->entity)
        return span->entity;
    AUTO_VEC MemberVec members = {0};
    Entity entity = {.space = span->space, .name = name, .scope = span->scope};
    const Error *error = signature_load(db, span->signature, &entity, &members);
    if (error && error->code != ERROR_UNKNOWN_WORD)
        db_fail(db, "%s: %s", name, error->message);
    if (error)
        entity = unreadable(db, span, name);
    else
        entity.members.items = arena_copy(arena, members.items, members.count * sizeof(Member));
    return span->entity = arena_copy(arena, &entity, sizeof entity);
}
