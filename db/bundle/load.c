/* Reads a bundle from a database. The result does not depend on the order of adding. */
#include "db/bundle/bundle.h"

#include "db/changes.h"
#include "db/lines.h"
#include "db/load.h"
#include "db/release_rows.h"
#include "db/spans.h"
#include "signatures/diff/diff.h"

#include <stdlib.h>

typedef struct Loading {
    Db *db;
    const Catalog *catalog;
    Bundle *bundle;
    ReleaseVec releases; /* in the bundle's order */
} Loading;

static int compare_by_series(const void *left_slot, const void *right_slot) {
    const StoredRelease *left = *(const StoredRelease *const *)left_slot;
    const StoredRelease *right = *(const StoredRelease *const *)right_slot;
    int order = str_compare(left->listed.release.variant, right->listed.release.variant);
    return order ? order : ORDER_OF(left->position, right->position);
}

static int compare_spans(const void *left_slot, const void *right_slot) {
    const BundleSpan *left = left_slot, *right = right_slot;
    int order = bundle_span_compare_keys(left, right);
    return order ? order : ORDER_OF(left->since, right->since);
}

/* The first of the series' chosen releases that is not before the stored release `id`. */
static uint32_t index_from(const Loading *loading, const BundleSeries *series, RowId id) {
    const StoredRelease *release = catalog_release(loading->catalog, id);
    size_t low = series->first_release, high = series->end_release;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (release && loading->releases.items[middle]->position >= release->position)
            high = middle;
        else
            low = middle + 1;
    }
    return (uint32_t)low;
}

static void load_spans(const Loading *loading, BundleSeries *series) {
    Bundle *bundle = loading->bundle;
    AUTO_VEC MemberVec members = {0};
    AUTO(text_free) Text scratch = {0};
    AUTO(rows_close) Rows rows =
        SQL_QUERY(loading->db, "SELECT " SPAN_ENTITY ", since, until FROM spans WHERE series = ?",
                  SQL_INT(loading->releases.items[series->first_release]->series));
    series->first_span = bundle->spans.count;
    while (rows_next(&rows)) {
        uint32_t since = index_from(loading, series, row_number(&rows, 6));
        uint32_t until = index_from(loading, series, row_number(&rows, 7));
        if (since >= until)
            continue;
        Entity key = span_key(&rows);
        signature_load_text(loading->db, key.name, row_signature(&rows, 3), &scratch);
        BundleSpan span = {
            .space = key.space,
            .name = key.name,
            .scope = key.scope,
            .since = since,
            .count = until - since,
            .signature = arena_copy(&bundle->arena, text_string(&scratch), scratch.length + 1),
            .lines = arena_alloc(&bundle->arena, (until - since) * sizeof *span.lines),
        };
        const Error *error = bundle_span_complete(&span, &members, &scratch);
        if (error)
            db_fail(loading->db, "%s", error->message);
        VEC_PUSH(&bundle->spans, span);
    }
    series->end_span = bundle->spans.count;
    if (series->end_span > series->first_span)
        qsort(&bundle->spans.items[series->first_span], series->end_span - series->first_span,
              sizeof(BundleSpan), compare_spans);
}

static void load_lines(const Loading *loading) {
    size_t count = loading->releases.count;
    AUTO_FREE LineReader *readers = memory_zeroed(count + 1, sizeof *readers);
    for (size_t i = 0; i < count; i++)
        line_reader_open(loading->db, loading->releases.items[i]->id, &readers[i]);
    FOR_EACH (span, loading->bundle->spans)
        for (size_t i = 0; i < span->count; i++)
            span->lines[i] = line_reader_next(&readers[span->since + i], span->file);
    for (size_t i = 0; i < count; i++)
        line_reader_free(&readers[i]);
}

static void load_comparisons(const Loading *loading) {
    Db *db = loading->db;
    Bundle *bundle = loading->bundle;
    AUTO(map_free) Map numbers = {0}; /* a release -> its index, plus one */
    for (size_t i = 0; i < loading->releases.count; i++)
        *map_counter(&numbers, loading->releases.items[i]) = i + 1;
    AUTO(rows_close) Rows rows =
        SQL_QUERY(db, "SELECT id, older, newer FROM comparisons WHERE diff_version = ?",
                  SQL_INT(DIFF_VERSION));
    while (rows_next(&rows)) {
        const StoredRelease *old = catalog_release(loading->catalog, row_number(&rows, 1));
        const StoredRelease *new = catalog_release(loading->catalog, row_number(&rows, 2));
        if (!map_has(&numbers, old) || !map_has(&numbers, new) ||
            !changes_are_known(db, row_number(&rows, 0)))
            continue;
        BundleComparison comparison = {.old = map_number(&numbers, old) - 1,
                                       .new = map_number(&numbers, new) - 1};
        changes_between(db, old, new, NULL, true, &bundle->arena, &comparison.changes);
        VEC_PUSH(&bundle->comparisons, comparison);
    }
    VEC_SORT(&bundle->comparisons, bundle_comparison_compare);
}

void bundle_load(Db *db, const Catalog *catalog, const ReleaseVec *releases, Bundle *bundle) {
    Loading loading = {db, catalog, bundle, {0}};
    FOR_EACH (release, *releases)
        VEC_PUSH(&loading.releases, *release);
    if (!loading.releases.count)
        return;
    VEC_SORT(&loading.releases, compare_by_series);
    for (size_t i = 0; i < loading.releases.count; i++) {
        const StoredRelease *stored = loading.releases.items[i];
        if (!i || loading.releases.items[i - 1]->series != stored->series)
            VEC_PUSH(&bundle->series, (BundleSeries){.first_release = i});
        VEC_LAST(bundle->series).end_release = i + 1;
        BundleRelease release = {.digest = release_digest(db, stored->id)};
        load_heading(db, stored, &release.heading);
        snapshot_finish(&release.heading);
        VEC_PUSH(&bundle->releases, release);
        bundle->package = stored->listed.release.package;
    }
    FOR_EACH (series, bundle->series)
        load_spans(&loading, series);
    load_lines(&loading);
    load_comparisons(&loading);
    VEC_FREE(&loading.releases);
    const Error *error = db->error ? NULL : bundle_verify(bundle);
    if (error)
        db_fail(db, "%s", error->message);
}
