/* Pairs libraries, and compares their sonames, dependencies and what else decides if they load. */
#include "signatures/diff/binaries.h"
#include "signatures/diff/name_words.h"
#include "signatures/model/library_name.h"

struct LibraryPairs {
    Map successors, predecessors; /* a library's name -> the library of the other side */
    Map contents[2][SPACE_COUNT]; /* by side: a library's name -> its EntityChain */
    Arena arena;
};

static bool is_unpaired(const Snapshot *other, const Entity *library) {
    return !snapshot_find(other, SPACE_LIBRARY, library->name, NULL);
}

/* Indexes the libraries whose name `other` lacks by their name without numbers, so that
 * libpython3.11.so pairs with libpython3.12.so. An ambiguous stem maps to NULL. */
static Map unpaired_by_stem(const Snapshot *release, const Snapshot *other) {
    Map stems = {0};
    FOR_EACH (library, release->spaces[SPACE_LIBRARY]) {
        Str stem = name_without_numbers(library->name);
        if (is_unpaired(other, library))
            map_put(&stems, stem, map_has(&stems, stem) ? NULL : library);
    }
    return stems;
}

/* The release's one library with the soname; NULL if it has none or several. */
static const Entity *only_with_soname(const Snapshot *release, Str soname) {
    const Entity *found = NULL;
    FOR_EACH (library, release->spaces[SPACE_LIBRARY]) {
        if (!soname || library->soname != soname)
            continue;
        if (found)
            return NULL;
        found = library;
    }
    return found;
}

/* The loader goes by sonames, and tells libfoo-8.so.0 from libfoo-16.so.0 where names do not. */
static const Entity *same_soname_in(const Snapshot *other, const Snapshot *own,
                                    const Entity *library) {
    return only_with_soname(own, library->soname) ? only_with_soname(other, library->soname) : NULL;
}

static const Entity *successor_by_name(const Comparison *comparison, const Entity *old,
                                       const Map *old_stems, const Map *new_stems) {
    /* Users find an archive or a module by its file name alone, so that name matters unless the
     * file was given directly. */
    LibraryForm form = library_form(old);
    const Entity *only = snapshot_only_library(comparison->new, form);
    if (only && snapshot_only_library(comparison->old, form) &&
        (form == LIBRARY_SHARED || HAS(old, LONE) || HAS(only, LONE)))
        return only;
    if (!is_unpaired(comparison->new, old))
        return snapshot_find(comparison->new, SPACE_LIBRARY, old->name, NULL);
    Str stem = name_without_numbers(old->name);
    return map_get(old_stems, stem) ? map_get(new_stems, stem) : NULL;
}

static const Entity *successor(const Comparison *comparison, const Entity *old,
                               const Map *old_stems, const Map *new_stems) {
    const Entity *new = same_soname_in(comparison->new, comparison->old, old);
    if (new)
        return new;
    new = successor_by_name(comparison, old, old_stems, new_stems);
    return new && !same_soname_in(comparison->old, comparison->new, new) ? new : NULL;
}

Change *record_library_fact(Comparison *comparison, ChangeKind kind, Pair pair, Str member,
                            Str before, Str after) {
    Change *change = comparison_record(comparison, kind, pair);
    change->member = member;
    change->before = before;
    change->after = after;
    return change;
}

static Str needed_like(const Entity *library, Str soname) {
    if (entity_member(library, MEMBER_NEEDED, soname))
        return soname;
    FOR_EACH (member, library->members)
        if (member->kind == MEMBER_NEEDED && library_name(member->name) == library_name(soname))
            return member->name;
    return NULL;
}

static bool is_provided(const Snapshot *release, Str soname) {
    return snapshot_find(release, SPACE_LIBRARY, library_name(soname), NULL) ||
           word_in(soname, "libm.so.6 libdl.so.2 librt.so.1 libpthread.so.0 "
                           "libutil.so.1 libgcc_s.so.1");
}

/* Every program has the C library and the loader; whether a library lists them too varies with the
 * toolchain. */
static bool is_dependency(const Member *member) {
    return member->kind == MEMBER_NEEDED && !str_equal(member->name, "libc.so.6") &&
           !starts_with(member->name, "ld-linux") && !starts_with(member->name, "ld64.so");
}

/* The modules of a package run in one Python, which had the C++ runtime if any of them needed it.
 */
static bool had_runtime(Comparison *comparison, const Entity *module, Str soname) {
    if (!str_equal(soname, "libstdc++.so.6") || !is_only_module(comparison, SIDE_NEW, module))
        return false;
    FOR_EACH (library, comparison->old->spaces[SPACE_LIBRARY])
        if (entity_member(library, MEMBER_NEEDED, soname))
            return true;
    return false;
}

static void compare_dependencies(Comparison *comparison, Pair pair) {
    FOR_EACH (needed, pair.old->members)
        if (is_dependency(needed) && !needed_like(pair.new, needed->name))
            record_library_fact(comparison, CHANGE_DEPENDENCY_REMOVED, pair,
                                library_name(needed->name), needed->name, NULL);
    FOR_EACH (needed, pair.new->members) {
        Str before = is_dependency(needed) ? needed_like(pair.old, needed->name) : NULL;
        if (!is_dependency(needed) || before == needed->name)
            continue;
        Change *change = record_library_fact(
            comparison, before ? CHANGE_DEPENDENCY_CHANGED : CHANGE_DEPENDENCY_ADDED, pair,
            library_name(needed->name), before, needed->name);
        if (is_provided(comparison->new, needed->name) ||
            had_runtime(comparison, pair.new, needed->name))
            change->circumstances |= GIVEN(SHIPPED);
    }
}

bool are_comparable(Pair libraries) {
    return !HAS(libraries.old, UNREADABLE) && !HAS(libraries.new, UNREADABLE) &&
           libraries.old->architecture == libraries.new->architecture;
}

static void compare_library(Comparison *comparison, Pair pair) {
    const Entity *old = pair.old, *new = pair.new;
    if (HAS(old, UNREADABLE) || HAS(new, UNREADABLE))
        return;
    if (old->soname && old->soname != new->soname)
        record_library_fact(comparison, CHANGE_SONAME_CHANGED, pair, NULL, old->soname, new->soname)
            ->hint = (Hint){HINT_REBUILD, NULL};
    if (old->architecture != new->architecture) {
        pair.given = HAS(old, ARCHIVE) ? GIVEN(STATIC_LINK) : 0;
        record_library_fact(comparison, CHANGE_ARCHITECTURE_CHANGED, pair, NULL, old->architecture,
                            new->architecture);
        return;
    }
    compare_dependencies(comparison, pair);
    compare_platform_needs(comparison, pair);
    compare_imports(comparison, pair);
}

/* An archive that comes or goes with the shared library of its name is no news of its own. */
static void record_presence(Comparison *comparison, ChangeKind kind, Pair pair) {
    const Entity *library = pair.old ? pair.old : pair.new;
    bool is_static = library_form(library) == LIBRARY_STATIC;
    pair.given = is_static && pair.old ? GIVEN(STATIC_LINK) : 0;
    Change *change = comparison_record(comparison, kind, pair);
    change->is_public &= !pair.old || !module_goes_unnoticed(comparison, library);
    Str shared = is_static ? shared_name_of_archive(library->name) : NULL;
    if (shared)
        fold_under_name(comparison, change,
                        (CauseName){.space = SPACE_LIBRARY, .name = shared, .same_kind = true});
}

/* What a new library asks of the system, the libraries that load it now ask too. */
static void check_new_dependencies(Comparison *comparison) {
    AUTO(map_free) Map checked = {0};
    FOR_EACH (new, comparison->new->spaces[SPACE_LIBRARY]) {
        if (!library_predecessor(comparison, new->name))
            continue;
        FOR_EACH (loaded, loader_of(comparison, SIDE_NEW, new)->loaded)
            if (!library_predecessor(comparison, loaded->library->name) &&
                map_add(&checked, loaded->library))
                compare_platform_needs(comparison, (Pair){.new = loaded->library});
    }
}

void compare_libraries(Comparison *comparison) {
    AUTO(map_free) Map old_stems = unpaired_by_stem(comparison->old, comparison->new);
    AUTO(map_free) Map new_stems = unpaired_by_stem(comparison->new, comparison->old);
    FOR_EACH (old, comparison->old->spaces[SPACE_LIBRARY]) {
        const Entity *new = successor(comparison, old, &old_stems, &new_stems);
        if (!new) {
            record_presence(comparison, CHANGE_LIBRARY_REMOVED, (Pair){.old = old});
            continue;
        }
        map_put(&comparison->libraries->successors, old->name, new);
        map_put(&comparison->libraries->predecessors, new->name, old);
        compare_library(comparison, (Pair){.old = old, .new = new});
    }
    FOR_EACH (new, comparison->new->spaces[SPACE_LIBRARY])
        if (!map_has(&comparison->libraries->predecessors, new->name))
            record_presence(comparison, CHANGE_LIBRARY_ADDED, (Pair){.new = new});
    check_new_dependencies(comparison);
    compare_run_paths(comparison);
}

const Entity *library_successor(const Comparison *comparison, Str old) {
    return map_get(&comparison->libraries->successors, old);
}

const Entity *library_predecessor(const Comparison *comparison, Str new) {
    return map_get(&comparison->libraries->predecessors, new);
}

const EntityChain *library_contents(Comparison *comparison, Side side, Space space, Str library) {
    Map *contents = &comparison->libraries->contents[side][space];
    if (map_needs_filling(contents)) {
        EntityList all = comparison_side(comparison, side)->spaces[space];
        for (size_t i = all.count; i-- > 0;) {
            EntityChain link = {&all.items[i], map_get(contents, all.items[i].owner)};
            if (link.entity->owner)
                map_put(contents, link.entity->owner,
                        arena_copy(&comparison->libraries->arena, &link, sizeof link));
        }
    }
    return map_get(contents, library);
}

void libraries_open(Comparison *comparison) {
    comparison->libraries = memory_zeroed(1, sizeof *comparison->libraries);
}

void libraries_close(Comparison *comparison) {
    LibraryPairs *pairs = comparison->libraries;
    map_free(&pairs->successors);
    map_free(&pairs->predecessors);
    for (Space space = 0; space < SPACE_COUNT; space++) {
        map_free(&pairs->contents[SIDE_OLD][space]);
        map_free(&pairs->contents[SIDE_NEW][space]);
    }
    arena_free(&pairs->arena);
    memory_release(&comparison->libraries);
}
