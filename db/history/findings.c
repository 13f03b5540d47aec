/* Listing stored changes by kind, severity, version and name. */
#include "db/changes.h"
#include "db/history/filter.h"
#include "db/history/interval.h"

static bool has_name(const Change *change, Str pattern) {
    return !pattern || matches_pattern(pattern, change->name) ||
           (change->member && matches_pattern(pattern, change->member));
}

/* Whether to list a change. A search by kind or name lists folded changes too, except those to
 * Python members, which only repeat a change under other paths. */
static bool stands_alone(const Query *query, const Change *change) {
    return !change->folded || query->with_folded ||
           ((query->filter.kinds.any || query->text) &&
            !(change->space == SPACE_PYTHON && change->member));
}

/* Adds the changes of one comparison that come from the `evidence` bits. */
static void add_findings(Lookup *lookup, const CatalogHistory *history, size_t old, size_t new,
                         unsigned evidence) {
    const Query *query = lookup->query;
    const StoredRelease *before = history->releases.items[old],
                        *after = history->releases.items[new];
    Answer *answer = lookup->answer;
    AUTO_VEC ChangeVec changes = {0};
    unsigned severities = query->filter.severities;
    changes_between(lookup->db, before, after, filter_kind_words(&query->filter),
                    !severities || (severities & 1U << SEVERITY_COMPATIBLE), &answer->arena,
                    &changes);
    VEC_SORT(&changes, change_compare);
    Interval interval = interval_between(lookup, history, old, new);
    FOR_EACH (change, changes) {
        if (!(space_evidence[change->space] & evidence) || !stands_alone(query, change) ||
            !has_name(change, query->text) || !filter_takes_change(lookup, before, after, change))
            continue;
        Event event = event_between(*change, before, after);
        event.interval = interval;
        if (change->is_public || query->with_private)
            VEC_PUSH(&answer->findings, (Finding){history->package, history->variant, event});
        else
            answer->hidden++;
    }
}

/* Each kind of evidence was compared with the nearest earlier release that has it. */
static void add_release(Lookup *lookup, const CatalogHistory *history, size_t new) {
    unsigned pending = history->releases.items[new]->listed.release.evidence;
    for (size_t old = new; pending &&old--;) {
        unsigned shared = pending & history->releases.items[old]->listed.release.evidence;
        if (shared)
            add_findings(lookup, history, old, new, shared);
        pending &= ~shared;
    }
}

Error *db_changes(Db *db, const Query *query, Answer *answer) {
    AUTO(lookup_free) Lookup lookup = lookup_start(db, query, answer);
    answer->question = NULL; /* an empty result may be due to the filters, not the pattern */
    FOR_EACH (history, lookup.catalog->histories)
        for (size_t i = 1; lookup_covers(&lookup, history) && i < history->releases.count; i++)
            if (filter_takes_version(&query->filter, release_version(history->releases.items[i])))
                add_release(&lookup, history, i);
    FOR_EACH (history, lookup.catalog->histories)
        if (lookup_covers(&lookup, history))
            lookup_note_stale(&lookup, history->package);
    return db->error;
}
