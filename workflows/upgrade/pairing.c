#include "workflows/upgrade/pairing.h"

#include "packages/metadata.h"
#include "signatures/versions/specifier.h"

#include <string.h>

/* From the surest to the loosest. A conda prefix may hold one name from both installers. */
typedef enum Likeness { SAME_INSTALLER, SAME_NAME, SAME_FAMILY, LIKENESS_COUNT } Likeness;

static bool are_alike(const Distribution *old, const Distribution *new, Likeness likeness) {
    Str before = pypi_normal_name(old->package), after = pypi_normal_name(new->package);
    if (likeness == SAME_FAMILY)
        return package_family(before) == package_family(after);
    return before == after && (likeness == SAME_NAME || old->is_conda == new->is_conda);
}

/* 2.1 is 2.1.0, but 2.1.0+cpu is not 2.1.0+cu121. */
static bool is_same_version(Str old, Str new) {
    return old == new || (old && new &&version_compare_loosely(old, new) == 0 &&
                          str_equal(strchrnul(old, '+'), strchrnul(new, '+')));
}

/* One version may be built twice. Bytecode and the installer's own notes differ in any case. */
static bool files_differ(const Distribution *old, const Distribution *new) {
    FOR_EACH (name, new->files) {
        Str before = map_get(&old->hashes, *name), after = map_get(&new->hashes, *name);
        bool is_content = !strstr(*name, ".dist-info/") && !ends_with(*name, ".pyc");
        if (is_content && after && old->hashes.count && before != after)
            return true;
    }
    return false;
}

static PackageStatus status_of(const Distribution *old, const Distribution *new) {
    if (!old || !new)
        return old ? PACKAGE_REMOVED : PACKAGE_ADDED;
    if (!are_alike(old, new, SAME_NAME) || !is_same_version(old->version, new->version))
        return PACKAGE_CHANGED;
    if (!old->root || !new->root)
        return old->is_conda && new->is_conda && old->build != new->build ? PACKAGE_CHANGED
                                                                          : PACKAGE_UNCHANGED;
    /* An editable install's version says nothing about its source. */
    bool differs = old->is_conda != new->is_conda || old->build != new->build ||
                   ((old->is_editable || new->is_editable) && old->root != new->root) ||
                   files_differ(old, new) || files_differ(new, old);
    return differs ? PACKAGE_CHANGED : PACKAGE_UNCHANGED;
}

static int compare_pairs(const void *left_slot, const void *right_slot) {
    const Distribution *left = pair_latest(left_slot), *right = pair_latest(right_slot);
    int order = str_compare(pypi_normal_name(left->package), pypi_normal_name(right->package));
    return order ? order : str_compare(left->version, right->version);
}

PackagePairs pair_packages(const Stack *old, const Stack *new) {
    PackagePairs pairs = {0};
    AUTO(map_free) Map paired = {0};
    FOR_EACH (package, new->packages)
        VEC_PUSH(&pairs, (PackagePair){.sides[SIDE_NEW] = package});
    for (Likeness likeness = 0; likeness < LIKENESS_COUNT; likeness++)
        FOR_EACH (pair, pairs)
            FOR_EACH (package, old->packages)
                if (!pair->sides[SIDE_OLD] && !map_has(&paired, package) &&
                    are_alike(package, pair->sides[SIDE_NEW], likeness)) {
                    pair->sides[SIDE_OLD] = package;
                    map_add(&paired, package);
                }
    FOR_EACH (package, old->packages)
        if (!map_has(&paired, package))
            VEC_PUSH(&pairs, (PackagePair){.sides[SIDE_OLD] = package});
    FOR_EACH (pair, pairs)
        pair->status = status_of(pair->sides[SIDE_OLD], pair->sides[SIDE_NEW]);
    VEC_SORT(&pairs, compare_pairs);
    return pairs;
}
