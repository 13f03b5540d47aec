#include "workflows/stored_bases.h"

#include "db/history/views.h"
#include "signatures/resolve/release_set.h"

static bool has_unknown_base(const Change *change) {
    return change->circumstances & GIVEN(UNKNOWN_BASE);
}

Error *diff_consult_stored_bases(Str database, const Snapshot *new, Diff *diff) {
    bool is_needed = false;
    FOR_EACH (change, diff->changes)
        is_needed |= has_unknown_base(change);
    if (!is_needed || !db_exists(database))
        return NULL;
    AUTO(db_close) Db *db = NULL;
    TRY(db_open(database, DB_READ, &db));
    AUTO(stored_histories_close) StoredHistories stored = {0};
    TRY(stored_histories_open(db, (Selection){0}, &stored));
    AUTO(view_cache_free) ViewCache cache = {0};
    ReleaseView own = view_of_snapshot(new, &cache);
    AUTO(release_set_free) ReleaseSet set = {0};
    VEC_PUSH(&set.releases, &own);
    FOR_EACH (history, stored.histories)
        VEC_PUSH(&set.releases, &VEC_LAST(history->releases));
    FOR_EACH (change, diff->changes) {
        Reach reach = has_unknown_base(change)
                          ? python_resolve(release_set_python(&set), change->name).reach
                          : REACH_UNCERTAIN;
        if (reach == REACH_UNCERTAIN)
            continue;
        change->circumstances = reach == REACH_ABSENT ? 0 : GIVEN(INHERITED);
        change_classify(change);
    }
    VEC_SORT(&diff->changes, change_compare);
    return stored_histories_failure(&stored);
}
