#include "workflows/explain/python_shortlist.h"

#include "signatures/versions/version.h"

#include <string.h>

/* Up to FEW are all tried, which also finds the releases in which one is inherited. */
enum { FEW = 256, SHORTLIST = 48 };

/* The fields are in the order in which they count, as in a candidate's score. */
typedef struct Prospect {
    const Namesake *namesake;
    bool is_named, has_cause, ever_works, is_entered, works_as_installed, is_private;
    Str package;
    size_t length; /* of the shortest path that it is imported by */
} Prospect;

static bool log_names(const Failure *failure, const Namesake *namesake) {
    Str owner = str_before(namesake->name, ".");
    FOR_EACH (statement, failure->statements)
        if (has_identifier(*statement, owner))
            return true;
    return has_identifier(failure->statement, owner);
}

static size_t shortest_path(const ReleaseView *release, Str path) {
    AUTO_VEC StrVec aliases = {0};
    Str owner = python_parent(path);
    size_t shortest = str_length(owner);
    release->access->symbols_of(release, owner, &aliases);
    FOR_EACH (alias, aliases)
        shortest = str_length(*alias) < shortest ? str_length(*alias) : shortest;
    return shortest;
}

static void add_attempts(const CauseSearch *search, const Namesake *namesake,
                         AttemptVec *attempts) {
    FOR_EACH (occurrence, namesake->occurrences) {
        ReleaseView release = stored_view(search->stored, occurrence->release);
        const Entity *callee = view_find(&release, SPACE_PYTHON, occurrence->path, NULL);
        if (callee)
            VEC_PUSH(attempts, (Attempt){release, callee, FIT_UNKNOWN});
    }
}

static Prospect assess(CauseSearch *search, const Namesake *namesake, SignatureFit *set_fits) {
    const Occurrence *any = namesake->occurrences.items;
    Prospect prospect = {namesake,
                         log_names(search->failure, namesake),
                         .is_entered = traceback_enters(search->failure, any->path),
                         .is_private = true,
                         .package = any->release->listed.release.package,
                         .length = SIZE_MAX};
    Str installed = search_installed(search, prospect.package);
    AUTO_VEC AttemptVec attempts = {0};
    add_attempts(search, namesake, &attempts);
    set_fits(search->failure, &attempts);
    bool ever_fails = false;
    FOR_EACH (attempt, attempts) {
        prospect.ever_works |= attempt->fit == FIT_WORKS;
        ever_fails |= attempt->fit == FIT_FAILS;
        prospect.is_private &= HAS(attempt->callee, PRIVATE);
        if (installed && version_compare_loosely(attempt->release.release->version, installed) <= 0)
            prospect.works_as_installed = attempt->fit == FIT_WORKS;
    }
    prospect.has_cause = prospect.ever_works && ever_fails;
    FOR_EACH (attempt, attempts) {
        if (attempt > attempts.items && attempt[-1].callee->name == attempt->callee->name)
            continue;
        size_t length = prospect.has_cause ? shortest_path(&attempt->release, attempt->callee->name)
                                           : str_length(attempt->callee->name);
        prospect.length = length < prospect.length ? length : prospect.length;
    }
    return prospect;
}

static int compare_prospects(const void *left_slot, const void *right_slot) {
    const Prospect *left = left_slot, *right = right_slot;
    int order = ORDER_OF(right->is_named, left->is_named);
    order = order ? order : ORDER_OF(right->has_cause, left->has_cause);
    order = order ? order : ORDER_OF(right->ever_works, left->ever_works);
    order = order ? order : ORDER_OF(right->is_entered, left->is_entered);
    order = order ? order : ORDER_OF(left->works_as_installed, right->works_as_installed);
    order = order ? order : ORDER_OF(left->is_private, right->is_private);
    order = order ? order : str_compare(left->package, right->package);
    order = order ? order : ORDER_OF(left->length, right->length);
    return order ? order : ORDER_OF(left->namesake, right->namesake);
}

void shortlist_callees(CauseSearch *search, Str leaf, SignatureFit *fit, Map *unlikely) {
    AUTO_VEC NamesakeVec namesakes = {0};
    if (search->db && is_identifier(leaf))
        stored_namesakes(search->stored, leaf, &namesakes);
    if (namesakes.count <= FEW)
        return;
    AUTO_VEC VEC(Prospect) prospects = {0};
    FOR_EACH (namesake, namesakes)
        VEC_PUSH(&prospects, assess(search, namesake, fit));
    VEC_SORT(&prospects, compare_prospects);
    for (size_t i = SHORTLIST; i < prospects.count; i++) {
        const Prospect *prospect = &prospects.items[i];
        namesake_add_paths(prospect->namesake, unlikely);
        search->untried_causes +=
            prospect->has_cause && prospect->is_entered == prospects.items->is_entered;
    }
}
