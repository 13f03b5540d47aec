/* Compares run paths, and follows them as the loader does to see which dependencies they find. */
#include "signatures/diff/binaries.h"
#include "signatures/model/library_name.h"
#include "signatures/model/load_needs.h"
#include "support/path.h"
#include "support/text.h"
#include "support/word_table.h"

#include <string.h>

static bool passes_path_on(const Entity *library) {
    return entity_member(library, MEMBER_LOAD_NEED, str_intern(NEED_INHERITED_RUN_PATH));
}

static Str spell_run_path(const Entity *library) {
    AUTO(text_free) Text path = {0};
    MemberList entries = members_of_kind(library, MEMBER_RUN_PATH);
    FOR_EACH (entry, entries)
        text_printf(&path, "%s%s", path.length ? ":" : "", entry->name);
    return path.length ? text_intern(&path) : NULL;
}

/* What follows $ORIGIN in an entry of a run path; NULL if it does not start with that. */
static const char *after_origin(Str entry) {
    return starts_with(entry, "$ORIGIN")     ? entry + strlen("$ORIGIN")
           : starts_with(entry, "${ORIGIN}") ? entry + strlen("${ORIGIN}")
                                             : NULL;
}

/* An entry's folder, relative to the top of the release. An absolute one can match a release that
 * is installed at the root, such as a Debian package. */
static Str folder_of(const Entity *library, Str entry) {
    const char *rest = after_origin(entry);
    if (!rest)
        return starts_with(entry, "/") ? path_confine(entry) : entry;
    return path_normalize(str_format("%s%s", path_dirname(library->file), rest));
}

static bool path_leads_to(const Entity *library, const Entity *dependency) {
    MemberList entries = members_of_kind(library, MEMBER_RUN_PATH);
    FOR_EACH (entry, entries)
        if (path_normalize(folder_of(library, entry->name)) ==
            path_normalize(path_dirname(dependency->file)))
            return true;
    return false;
}

typedef struct Step {
    const Entity *library;
    size_t loaded_by; /* an index; the first step's is its own */
} Step;

/* Loading one library with nothing but run paths. Shipped dependencies are in one of the maps. */
typedef struct Search {
    VEC(Step) steps;
    Map found;  /* their names */
    Map missed; /* their names -> the library that needs them */
    StrVec missed_names;
} Search;

static void search_free(Search *search) {
    VEC_FREE(&search->steps);
    map_free(&search->found);
    map_free(&search->missed);
    VEC_FREE(&search->missed_names);
}

/* A library with a RUNPATH uses only that. Any other also uses the RPATHs of those that loaded
 * it. */
static bool finds(const Search *search, size_t index, const Entity *dependency) {
    const Entity *asker = search->steps.items[index].library;
    if (path_leads_to(asker, dependency))
        return true;
    if (members_of_kind(asker, MEMBER_RUN_PATH).count && !passes_path_on(asker))
        return false;
    while (index) {
        index = search->steps.items[index].loaded_by;
        const Entity *loader = search->steps.items[index].library;
        if (passes_path_on(loader) && path_leads_to(loader, dependency))
            return true;
    }
    return false;
}

static Search search_from(const ReleaseView *release, const Entity *root) {
    Search search = {0};
    VEC_PUSH(&search.steps, (Step){root, 0});
    map_add(&search.found, root->name);
    for (size_t i = 0; i < search.steps.count; i++) {
        const Entity *asker = search.steps.items[i].library;
        MemberList sonames = members_of_kind(asker, MEMBER_NEEDED);
        FOR_EACH (soname, sonames) {
            const Entity *needed = loader_find_library(release, soname->name);
            if (!needed || !needed->file || map_has(&search.found, needed->name) ||
                map_has(&search.missed, needed->name))
                continue;
            if (strchr(soname->name, '/') || finds(&search, i, needed)) {
                map_add(&search.found, needed->name);
                VEC_PUSH(&search.steps, (Step){needed, i});
            } else {
                map_put(&search.missed, needed->name, asker);
                VEC_PUSH(&search.missed_names, needed->name);
            }
        }
    }
    return search;
}

/* Appends the shipped dependencies that the root no longer finds: its own, or else the indirect
 * ones. `told` keeps each failure from being repeated for every library above it. */
static void find_lost_shipped(Comparison *comparison, Pair pair, bool indirect, Map *told,
                              StrVec *lost) {
    AUTO(search_free) Search after = search_from(&comparison->views[SIDE_NEW], pair.new);
    if (!after.missed.count)
        return;
    AUTO(search_free) Search before = search_from(&comparison->views[SIDE_OLD], pair.old);
    FOR_EACH (name, after.missed_names) {
        const Entity *asker = map_get(&after.missed, *name);
        const Entity *earlier = library_predecessor(comparison, *name);
        if ((asker != pair.new) == indirect && earlier && map_has(&before.found, earlier->name) &&
            map_add(told, str_format("%s %s", asker->name, *name)))
            VEC_PUSH(lost, *name);
    }
}

/* The folders that are relative to the library, which is how a package reaches its neighbours. */
static StrVec relative_folders(const Entity *library) {
    StrVec folders = {0};
    MemberList entries = members_of_kind(library, MEMBER_RUN_PATH);
    FOR_EACH (entry, entries)
        if (after_origin(entry->name))
            VEC_PUSH(&folders, folder_of(library, entry->name));
    return folders;
}

/* Whether a folder is named after the library, as "nvidia/cublas/lib" is after libcublas.so.12. */
static bool any_is_named_after(const StrVec *folders, Str soname) {
    Str stem = str_before(soname + (starts_with(soname, "lib") ? strlen("lib") : 0), ".");
    FOR_EACH (folder, *folders)
        if (strstr(str_format("/%s/", *folder), str_format("/%s/", stem)))
            return true;
    return false;
}

/* What other packages' folders hold is unknown. So a dependency outside the release counts as lost
 * only if no folder was gained, and either none is left or the one named after it is gone. */
static void find_lost_outside(Comparison *comparison, Pair pair, StrVec *lost) {
    AUTO_VEC StrVec before = relative_folders(pair.old), after = relative_folders(pair.new);
    FOR_EACH (folder, after)
        if (!str_vec_contains(&before, *folder))
            return;
    MemberList sonames = members_of_kind(pair.new, MEMBER_NEEDED);
    FOR_EACH (soname, sonames) {
        Str name = soname->name;
        bool was_supplied =
            after.count ? any_is_named_after(&before, name) && !any_is_named_after(&after, name)
                        : before.count > 0;
        if (was_supplied && entity_member(pair.old, MEMBER_NEEDED, name) &&
            !word_row_matches(word_table_row("runtime-libraries.txt", "names"),
                              library_name(name)) &&
            !loader_find_library(&comparison->views[SIDE_NEW], name))
            VEC_PUSH(lost, library_name(name));
    }
}

/* Spells the tags too if they differ. */
static Change *record(Comparison *comparison, ChangeKind kind, Pair pair) {
    Str before = spell_run_path(pair.old), after = spell_run_path(pair.new);
    if (before && after && passes_path_on(pair.old) != passes_path_on(pair.new)) {
        before = str_format("%s %s", passes_path_on(pair.old) ? "RPATH" : "RUNPATH", before);
        after = str_format("%s %s", passes_path_on(pair.new) ? "RPATH" : "RUNPATH", after);
    }
    if (before == after && kind == CHANGE_RUN_PATH_CHANGED)
        return NULL;
    Str member = kind == CHANGE_RUN_PATH_CHANGED ? NULL : str_intern("run-path");
    return record_library_fact(comparison, kind, pair, member, before, after);
}

static void compare_run_path(Comparison *comparison, Pair pair, bool indirect, Map *told) {
    AUTO_VEC StrVec lost = {0};
    /* A private library is only ever loaded by another, whose run path may serve it. */
    if (pair.old->file && pair.new->file && !HAS(pair.old, PRIVATE)) {
        find_lost_shipped(comparison, pair, indirect, told, &lost);
        if (!indirect)
            find_lost_outside(comparison, pair, &lost);
    }
    if (lost.count)
        record(comparison, CHANGE_DEPENDENCY_UNREACHABLE, pair)->affects =
            comparison_keep_names(comparison, &lost);
    const Change *change = indirect ? NULL : record(comparison, CHANGE_RUN_PATH_CHANGED, pair);
    if (change)
        fold_under_name(comparison, change,
                        (CauseName){.space = SPACE_LIBRARY,
                                    .name = change->name,
                                    .member = str_intern("run-path")});
}

void compare_run_paths(Comparison *comparison) {
    AUTO(map_free) Map told = {0};
    for (int indirect = 0; indirect < 2; indirect++) {
        FOR_EACH (old, comparison->old->spaces[SPACE_LIBRARY]) {
            Pair pair = {.old = old, .new = library_successor(comparison, old->name)};
            if (pair.new &&are_comparable(pair) && !HAS(old, ARCHIVE))
                compare_run_path(comparison, pair, indirect, &told);
        }
    }
}
