/* The queries about one name or pattern: db_when, db_show and db_search. */
#include "db/history/filter.h"
#include "db/history/python/declarations.h"
#include "db/history/python/definitions.h"
#include "db/history/ranking.h"
#include "db/history/suggest.h"
#include "db/history/timeline.h"
#include "db/history/trail.h"
#include "db/history/typed_names.h"
#include "db/lines.h"
#include "db/names.h"

#include <stdlib.h>
#include <string.h>

static int compare_enumerators(const void *left_slot, const void *right_slot) {
    const Entity *left = left_slot, *right = right_slot;
    long double first = left->value ? strtold(left->value, NULL) : 0;
    long double second = right->value ? strtold(right->value, NULL) : 0;
    return first != second ? ORDER_OF(first, second) : str_compare(left->name, right->name);
}

static EntityList enumerators_of(Lookup *lookup, const StoredRelease *release,
                                 const Entity *owner) {
    AUTO_VEC EntityRefs found = {0};
    lookup_enumerators(lookup, release, owner, &found);
    AUTO_VEC VEC(Entity) sorted = {0};
    FOR_EACH (entity, found)
        VEC_PUSH(&sorted, **entity);
    VEC_SORT(&sorted, compare_enumerators);
    return (EntityList){
        arena_copy(&lookup->answer->arena, sorted.items, sorted.count * sizeof(Entity)),
        sorted.count};
}

static void declare(Lookup *lookup, const StoredRelease *release, const Entity *entity,
                    Match *match) {
    Declaration declaration = {.entity = *entity};
    declaration.entity.line = lines_find(lookup->db, release->id, entity);
    if (entity->kind == ENTITY_ENUM)
        declaration.children = enumerators_of(lookup, release, entity);
    VEC_PUSH(&match->declarations, declaration);
}

/* Fills the match's declarations from the release at `index`, which must have the subject. */
static void trail_declarations(Lookup *lookup, const Trail *trail, size_t index, Match *match) {
    const StoredRelease *release = trail->history->releases.items[index];
    const Entity *found = trail->states[index].entity;
    AUTO_VEC EntityRefs named = {0};
    AUTO(map_free) Map declared = {0};
    VEC_PUSH(&named, found);
    subject_entities(lookup, release, found->space, &trail->subject, &named);
    FOR_EACH (start, named)
        for (const Entity *entity = *start; entity && map_add(&declared, entity);
             entity = lookup_target(lookup, release, entity))
            declare(lookup, release, entity, match);
}

Error *db_when(Db *db, const Query *query, Answer *answer) {
    AUTO(lookup_free) Lookup lookup = lookup_start(db, query, answer);
    AUTO_VEC TrailVec trails = {0};
    (query->most_names ? resolve_best_names : resolve_name)(&lookup, &trails);
    FOR_EACH (trail, trails) {
        bool is_only_listed = answer->left_out && answer->matches.count >= answer->exact;
        VEC_PUSH(&answer->matches,
                 is_only_listed ? trail_match(trail) : timeline_of(&lookup, trail));
    }
    FOR_EACH (match, answer->matches)
        lookup_note_stale(&lookup, match->package);
    if (!trails.count && !query->without_suggestions)
        suggest_names(&lookup);
    return db->error;
}

/* The release to show: the wanted version, else the latest that has the subject. */
static bool find_release(const Catalog *catalog, const Trail *trail, Str version, size_t *index) {
    if (!version) {
        *index = trail->latest;
        return true;
    }
    for (*index = 0; *index < trail->history->releases.count; ++*index)
        if (release_has_version(catalog, trail->history->releases.items[*index], version))
            return true;
    return false;
}

Error *db_show(Db *db, const Query *query, Answer *answer) {
    AUTO(lookup_free) Lookup lookup = lookup_start(db, query, answer);
    AUTO_VEC TrailVec trails = {0};
    resolve_name(&lookup, &trails);
    FOR_EACH (trail, trails) {
        size_t index = 0;
        if (!find_release(lookup.catalog, trail, query->selection.version, &index))
            continue;
        Match match = trail_match(trail);
        match.version = release_version(trail->history->releases.items[index]);
        match.presence = trail->states[index].presence;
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
                         shell_word(trails.items[0].history->package, "PACKAGE"));
    return db->error;
}

/* Whether `text` occurs in or overlaps the last component of `name`. Without this test, searching
 * for a module or class would list all of its members. */
static bool reaches_leaf(const char *text, const char *name) {
    size_t lead = (size_t)(name_leaf(name) - name), length = strlen(text);
    return strcasestr(name + (lead >= length && length ? lead - length + 1 : 0), text);
}

static StrVec names_matching(Db *db, const char *pattern) {
    /* Otherwise a symbol is found by its qualified name. */
    bool takes_mangled = strstr(pattern, "_Z") || is_digit(*pattern);
    StrVec names = {0};
    AUTO(name_scan_end) NameScan scan = name_scan_start(db);
    for (const char *name; (name = name_scan_next(&scan));)
        if ((takes_mangled || !is_mangled(name)) && matches_pattern(pattern, name))
            VEC_PUSH(&names, name_scan_keep(&scan));
    str_sort_unique(&names);
    return names;
}

Error *db_search(Db *db, const Query *query, Answer *answer) {
    AUTO(lookup_free) Lookup lookup = lookup_start(db, query, answer);
    bool is_glob = strpbrk(query->text, "*?[") != NULL;
    AUTO_VEC TrailVec trails = {0};
    AUTO_VEC StrVec python_paths = {0};
    AUTO_VEC StrVec names = names_matching(db, query->text);
    FOR_EACH (name, names) {
        trails_follow_thinly(&lookup, *name, &trails);
        if (is_glob || reaches_leaf(query->text, *name))
            VEC_PUSH(&python_paths, *name);
    }
    python_group_thinly(&lookup, &python_paths, &trails);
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
