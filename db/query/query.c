#include "db/pool.h"
#include "db/query/declarations.h"
#include "db/query/filter.h"
#include "db/query/python/declarations.h"
#include "db/query/python/groups.h"
#include "db/query/resolve.h"
#include "db/query/suggest.h"
#include "db/query/timeline.h"

#include <string.h>

Error *db_when(Db *db, const Query *query, Answer *answer) {
    AUTO(lookup_free) Lookup lookup = lookup_start(db, query, answer);
    AUTO_VEC TrailVec trails = {0};
    resolve_name(&lookup, &trails);
    FOR_EACH (trail, trails)
        VEC_PUSH(&answer->matches, timeline_of(&lookup, trail));
    if (!trails.count && !query->without_suggestions)
        suggest_names(&lookup);
    return db->error;
}

/* The release to show: the wanted version, else the latest that has the subject. */
static bool find_release(const Trail *trail, Str version, size_t *index) {
    if (!version) {
        *index = trail->latest;
        return true;
    }
    for (*index = 0; *index < trail->history->releases.count; ++*index)
        if (release_has_version(trail->history->releases.items[*index], version))
            return true;
    return false;
}

Error *db_show(Db *db, const Query *query, Answer *answer) {
    AUTO(lookup_free) Lookup lookup = lookup_start(db, query, answer);
    AUTO_VEC TrailVec trails = {0};
    resolve_name(&lookup, &trails);
    FOR_EACH (trail, trails) {
        size_t index = 0;
        if (!find_release(trail, query->selection.version, &index))
            continue;
        Match match = trail_match(trail);
        match.version = release_version(trail->history->releases.items[index]);
        match.presence = trail->sightings[index].presence;
        if (match.presence == PRESENCE_PRESENT)
            (trail_is_python(trail) ? python_declarations : trail_declarations)(&lookup, trail,
                                                                                index, &match);
        VEC_PUSH(&answer->matches, match);
    }
    if (!trails.count && !query->without_suggestions)
        suggest_names(&lookup);
    else if (trails.count && !answer->matches.count)
        return error_new("%s@%s is not in the database; 'sigtrail list %s' shows what is",
                         trails.items[0].history->package, query->selection.version,
                         trails.items[0].history->package);
    return db->error;
}

/* Otherwise the name of a module or class would bring up all that it holds. */
static bool reaches_leaf(const char *text, const char *name) {
    size_t lead = (size_t)(name_leaf(name) - name), length = strlen(text);
    return strcasestr(name + (lead >= length && length ? lead - length + 1 : 0), text);
}

Error *db_search(Db *db, const Query *query, Answer *answer) {
    AUTO(lookup_free) Lookup lookup = lookup_start(db, query, answer);
    bool is_glob = strpbrk(query->text, "*?[") != NULL;
    AUTO_VEC TrailVec trails = {0};
    AUTO_VEC StrVec python_paths = {0};
    AUTO(rows_close) Rows rows = SQL_QUERY(db, "SELECT text FROM names ORDER BY text");
    while (rows_next(&rows)) {
        const char *text = row_bytes(&rows, 0);
        if (!matches_pattern(query->text, text))
            continue;
        if (is_mangled(text) && !strstr(query->text, "_Z") && !is_digit(*query->text))
            continue; /* its qualified name speaks for it */
        Str name = str_intern(text);
        trails_follow(&lookup, (Subject){.name = name}, &trails);
        if (is_glob || reaches_leaf(query->text, name))
            VEC_PUSH(&python_paths, name);
    }
    python_group_paths(&lookup, &python_paths, &trails);
    if (!trails.count && strpbrk(query->text, "(<"))
        resolve_name(&lookup, &trails);
    FOR_EACH (trail, trails) {
        if (query->with_private || trail->is_public)
            VEC_PUSH(&answer->matches, trail_match(trail));
        else
            answer->hidden++;
    }
    if (!answer->matches.count && !is_glob)
        suggest_names(&lookup);
    return db->error;
}
