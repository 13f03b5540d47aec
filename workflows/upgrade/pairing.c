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

/* The lines of a wheel's RECORD, without bytecode, scripts and the installer's own notes, which
 * differ between any two installs. */
static StrVec recorded_content(const Distribution *package) {
    StrVec lines = {0};
    const char *at = package->record ? read_metadata(package->record, "RECORD") : "";
    for (size_t length; *at; at += length + strspn(at + length, "\r\n")) {
        length = strcspn(at, "\r\n");
        Str line = str_intern_n(at, length);
        if (!strstr(line, ".dist-info/") && !strstr(line, ".pyc,") && !starts_with(line, "../") &&
            !starts_with(line, "bin/"))
            VEC_PUSH(&lines, line);
    }
    str_sort_unique(&lines);
    return lines;
}

/* One version may be built twice. */
static bool files_differ(const Distribution *old, const Distribution *new) {
    AUTO_VEC StrVec before = recorded_content(old), after = recorded_content(new);
    return before.count && after.count &&
           (before.count != after.count ||
            memcmp(before.items, after.items, before.count * sizeof(Str)) != 0);
}

static PackageStatus status_of(const Distribution *old, const Distribution *new) {
    if (!old || !new)
        return old ? PACKAGE_REMOVED : PACKAGE_ADDED;
    if (!are_alike(old, new, SAME_NAME) || !is_same_version(old->version, new->version))
        return PACKAGE_CHANGED;
    /* Two files on this machine may be two builds, whatever their names say. */
    if (!old->root && !new->root && old->input != new->input && * old->input == '/' &&
        *new->input == '/')
        return PACKAGE_CHANGED;
    if (!old->root || !new->root)
        return old->is_conda && new->is_conda && old->build != new->build ? PACKAGE_CHANGED
                                                                          : PACKAGE_UNCHANGED;
    /* An editable install's version says nothing about its source. */
    bool differs = old->is_conda != new->is_conda || old->build != new->build ||
                   ((old->is_editable || new->is_editable) && old->root != new->root) ||
                   files_differ(old, new);
    return differs ? PACKAGE_CHANGED : PACKAGE_UNCHANGED;
}

/* A requirement that is not pinned does not remove the package. */
static void settle_status(PackagePair *pair, const Stack *const stacks[2]) {
    Str name = pypi_normal_name(pair_latest(pair)->package);
    pair->status = status_of(pair->sides[SIDE_OLD], pair->sides[SIDE_NEW]);
    for (Side side = SIDE_OLD; side <= SIDE_NEW && pair->status != PACKAGE_UNCHANGED; side++) {
        pair->is_unknown[side] = str_vec_contains(&stacks[side]->unread_packages, name) ||
                                 (pair->sides[side] && pair->sides[side]->is_damaged);
        pair->status = pair->is_unknown[side] ? PACKAGE_CHANGED : pair->status;
    }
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
        if (!package->is_inactive)
            VEC_PUSH(&pairs, (PackagePair){.sides[SIDE_NEW] = package});
    FOR_EACH (package, old->packages)
        if (package->is_inactive)
            map_add(&paired, package);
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
        settle_status(pair, (const Stack *[]){old, new});
    VEC_SORT(&pairs, compare_pairs);
    return pairs;
}
