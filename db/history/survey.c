#include "db/history/survey.h"

#include "db/history/python/names.h"
#include "db/history/timeline.h"
#include "db/load.h"
#include "db/spans.h"

static const StoredRelease *comparable_before(const CatalogHistory *history, size_t index) {
    unsigned evidence = history->releases.items[index]->listed.release.evidence;
    return history_previous(history, index, (Evidence)evidence);
}

static Error *visit_history(Db *db, const CatalogHistory *history, ReleaseVisitor *visit,
                            void *context) {
    AUTO(snapshot_cache_free) SnapshotCache cache = {0};
    for (size_t i = 0; i < history->releases.count; i++) {
        const StoredRelease *before = comparable_before(history, i);
        const Snapshot *old = before ? snapshot_cache_get(&cache, db, before) : NULL;
        const Snapshot *new = snapshot_cache_get(&cache, db, history->releases.items[i]);
        TRY(db->error);
        TRY(visit(context, history->variant, old, new));
    }
    return NULL;
}

Error *db_visit_releases(Db *db, Selection selection, ReleaseVisitor *visit, void *context) {
    AUTO(catalog_free) Catalog catalog = {0};
    AUTO_VEC ReleaseVec selected = {0};
    catalog_read(db, selection.package, &catalog);
    if (selection.package || selection.variant)
        TRY(catalog_select(db, &catalog, selection, &selected));
    FOR_EACH (history, catalog.histories)
        if (variants_overlap(history->variant, selection.variant))
            TRY(visit_history(db, history, visit, context));
    return db->error;
}

#define IS_SYMBOL_SPAN "space = " SPACE_IDS("'symbol'")

Error *db_names(Db *db, Str package, StoredNameVec *names) {
    AUTO(rows_close) Rows rows =
        SQL_QUERY(db,
                  "WITH chosen AS (SELECT id FROM series WHERE ?1 IS NULL OR package = ?1)"
                  " SELECT text, NULL FROM name_texts WHERE id IN"
                  " (SELECT name FROM spans WHERE series IN chosen AND " IS_API_SPAN
                  " UNION SELECT parent FROM spans WHERE series IN chosen AND " IS_SYMBOL_SPAN ")"
                  " UNION SELECT name, member FROM change_texts JOIN change_types t ON t.id = type"
                  " WHERE member IS NOT NULL AND space IN ('source', 'debug') AND comparison IN"
                  " (SELECT comparisons.id FROM comparisons JOIN releases ON releases.id = newer"
                  " WHERE series IN chosen) ORDER BY 1, 2",
                  SQL_TEXT(package));
    while (rows_next(&rows))
        VEC_PUSH(names, (StoredName){row_str(&rows, 0), row_str(&rows, 1)});
    return db->error;
}

Error *db_timelines(Db *db, const Query *query, const StoredNameVec *names, Answer *answer) {
    AUTO(lookup_free) Lookup lookup = lookup_start(db, query, answer);
    FOR_EACH (stored, *names) {
        Subject subject = {.name = stored->name, .member = stored->member};
        AUTO_VEC TrailVec trails = {0};
        trails_follow(&lookup, subject, &trails);
        if (!subject.member)
            python_follow_path(&lookup, subject, &trails);
        FOR_EACH (trail, trails)
            if (trail->is_public || query->with_private)
                VEC_PUSH(&answer->matches, timeline_of(&lookup, trail));
    }
    return db->error;
}
