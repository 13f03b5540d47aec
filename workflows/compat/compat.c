#include "workflows/compat/compat.h"

#include "analyzer/input/metadata.h"
#include "analyzer/usage/requirements.h"
#include "db/query/shelves.h"
#include "workflows/compat/docket.h"

#include <string.h>

/* A requirement may also name a wheel that the history is made of, as nvidia-nccl-cu12 for nccl. */
static bool names_history(const Requirement *requirement, const Shelf *shelf) {
    bool found = requirement->name == pypi_normal_name(shelf->package);
    FOR_EACH (shelved, shelf->releases) {
        Str origin = shelved->release->origin;
        found |= origin && ends_with(origin, ".whl") &&
                 requirement->name == pypi_normal_name(str_before(origin, "-"));
    }
    return found;
}

static void check_requirements(const RequirementVec *requirements, const Shelf *shelf,
                               const bool *fails, PackageFit *fit) {
    AUTO_FREE bool *admitted = memory_zeroed(shelf->releases.count, sizeof(bool));
    FOR_EACH (requirement, *requirements) {
        if (!names_history(requirement, shelf))
            continue;
        for (size_t i = 0; i < shelf->releases.count; i++)
            admitted[i] = fails[i] && specifier_admits(requirement->specifier,
                                                       shelf->releases.items[i].release->version);
        LooseRequirement loose = {requirement->text, requirement->file, requirement->line,
                                  ranges_of(shelf, admitted)};
        if (loose.failing.count)
            VEC_PUSH(&fit->loose_requirements, loose);
    }
}

/* With `against`, an index of the shelf, only the objections to that release are listed. */
static PackageFit fit_of(const Shelf *shelf, const Docket *docket, size_t against,
                         const RequirementVec *requirements) {
    size_t count = shelf->releases.count;
    PackageFit fit = {.package = shelf->package,
                      .variant = shelf->variant,
                      .uses = docket->names.count,
                      .stored = count};
    AUTO_FREE bool *fails = memory_zeroed(count, sizeof(bool));
    AUTO_FREE bool *works = memory_zeroed(count, sizeof(bool));
    FOR_EACH (entry, docket->entries) {
        bool blocks = entry->objection.cause < CAUSE_NEVER_SEEN;
        for (size_t i = 0; blocks && i < count; i++)
            fails[i] |= entry->releases[i];
        if (against >= count || entry->releases[against])
            VEC_PUSH(blocks ? &fit.blockers : &fit.unchecked,
                     (Blocker){entry->objection, ranges_of(shelf, entry->releases)});
    }
    for (size_t i = 0; i < count; i++)
        works[i] = !fails[i];
    fit.works = ranges_of(shelf, works);
    fit.fails = ranges_of(shelf, fails);
    fit.specifier = specifier_of(shelf, works);
    check_requirements(requirements, shelf, fails, &fit);
    return fit;
}

static Error *parse_against(Str against, Selection *selection, Str *version) {
    Selection named = selection_parse(against, selection->variant);
    if (!*named.package || !named.version || !*named.version)
        return error_new("--against takes PACKAGE@VERSION, not '%s'", against);
    *selection = (Selection){.package = named.package, .variant = named.variant};
    *version = named.version;
    return NULL;
}

/* SIZE_MAX if the shelf lacks it. */
static size_t index_of(const Shelf *shelf, Str version) {
    size_t found = SIZE_MAX;
    for (size_t i = 0; version && i < shelf->releases.count; i++) {
        Str stored = shelf->releases.items[i].release->version;
        if (stored == version ||
            (found == SIZE_MAX && version_compare_loosely(stored, version) == 0))
            found = i;
    }
    return found;
}

Error *compat_run(const CompatRequest *request, Compatibility *result) {
    Selection selection = {.package = request->package, .variant = request->variant};
    if (request->against)
        TRY(parse_against(request->against, &selection, &result->against));
    AUTO(db_close) Db *db = NULL;
    TRY(db_open(request->database, DB_READ, &db));
    AUTO(shelves_close) Shelves stored = {0};
    TRY(shelves_open(db, selection, &stored));
    AUTO(hearing_close) Hearing hearing = {0};
    TRY(hearing_open(&hearing, request->paths, &result->gaps));
    AUTO_VEC RequirementVec requirements = {0};
    requirements_read(&hearing.consumer, &requirements, &result->gaps);
    FOR_EACH (file, hearing.consumer.files)
        result->files += file->kind != CONSUMER_REQUIREMENTS;
    FOR_EACH (shelf, stored.shelves) {
        size_t against = index_of(shelf, result->against);
        if (result->against && against == SIZE_MAX)
            continue;
        VEC_PUSH(&result->stored_packages, shelf->package);
        AUTO(docket_free) Docket docket = hearing_judge(&hearing, shelf);
        if (docket.names.count || docket.entries.count)
            VEC_PUSH(&result->packages, fit_of(shelf, &docket, against, &requirements));
    }
    str_sort_unique(&result->stored_packages);
    if (selection.package && !result->stored_packages.count)
        return error_new("%s is not in the database; 'sigtrail list' shows what is, and 'sigtrail "
                         "track' adds more",
                         request->against ? request->against : selection.package);
    return shelves_failure(&stored);
}
