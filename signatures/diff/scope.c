#include "signatures/diff/scope.h"

#include "signatures/diff/idioms.h"
#include "signatures/diff/public_modules.h"
#include "signatures/model/private_libraries.h"
#include "support/path.h"

#include <fnmatch.h>

/* A library goes by its name, with or without the extension, its soname and its file. */
static bool fits(Str pattern, const Entity *library) {
    const char *file = library->file ? library->file : library->name;
    const char *names[] = {library->name, str_before(library->name, "."), library->soname, file,
                           path_basename(file)};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i] && fnmatch(pattern + (*pattern == '!'), names[i], 0) == 0)
            return true;
    return false;
}

static bool fits_a_library(Str pattern, const Snapshot *release) {
    FOR_EACH (library, release->spaces[SPACE_LIBRARY])
        if (fits(pattern, library))
            return true;
    return false;
}

/* A list that starts by excluding leaves the other libraries as they were found. */
static bool is_listed(StrList patterns, const Entity *library) {
    for (size_t i = patterns.count; i--;)
        if (fits(patterns.items[i], library))
            return *patterns.items[i] != '!';
    return *patterns.items[0] == '!' && !HAS(library, OF_PRIVATE_LIBRARY);
}

/* The choice is made on a copy, so that a baseline that is written later does not depend on it. */
static const Snapshot *with_libraries(const Snapshot *release, StrList patterns, Snapshot *copy) {
    if (!patterns.count)
        return release;
    AUTO(map_free) Map hidden = {0};
    FOR_EACH (library, release->spaces[SPACE_LIBRARY])
        if (!is_listed(patterns, library))
            map_add(&hidden, library->name);
    snapshot_absorb(copy, release);
    copy->release = release->release;
    snapshot_finish(copy);
    snapshot_set_private_libraries(copy, &hidden);
    return copy;
}

Error *diff_in_scope(const Snapshot *old, const Snapshot *new, const DiffScope *scope, Diff *diff) {
    StrList libraries = LIST_OF(scope->libraries);
    bool has_symbols = old->release.evidence & new->release.evidence &EVIDENCE_SYMBOLS;
    FOR_EACH (pattern, libraries)
        if (has_symbols && **pattern != '!' && !fits_a_library(*pattern, old) &&
            !fits_a_library(*pattern, new))
            return error_new("--library %s: neither side has such a library", *pattern);
    AUTO(snapshot_free) Snapshot old_copy = {0};
    AUTO(snapshot_free) Snapshot new_copy = {0};
    diff_snapshots(with_libraries(old, libraries, &old_copy),
                   with_libraries(new, libraries, &new_copy), diff);
    diff_drop_idioms(diff, scope->idioms_off);
    TRY(diff_keep_modules(diff, old, new, LIST_OF(scope->modules)));
    FOR_EACH (change, diff->changes)
        change->is_public |= scope->counts_private;
    return NULL;
}
