#include "workflows/check/sides.h"

#include "db/db.h"
#include "packages/git/git_input.h"
#include "packages/git/latest.h"
#include "packages/git/repository.h"
#include "packages/inventory.h"
#include "packages/registry/registry.h"
#include "signatures/versions/version.h"
#include "support/file.h"

#include <glob.h>
#include <string.h>

static Error *expand_pattern(Str input, StrVec *inputs) {
    if (!names_pattern(input)) {
        VEC_PUSH(inputs, input);
        return NULL;
    }
    AUTO(globfree) glob_t found = {0};
    if (glob(input, 0, NULL, &found) != 0)
        return error_new("%s: no file fits this pattern; is the project built?", input);
    for (size_t i = 0; i < found.gl_pathc; i++)
        VEC_PUSH(inputs, str_intern(found.gl_pathv[i]));
    return NULL;
}

static Error *list_releases(Str source, const LoadOptions *options, ListedVersions *releases) {
    if (is_registry_input(source))
        return error_in(
            source, registry_list(source, target_with_variant((BuildTarget){0}, options->variant),
                                  releases));
    if (is_git_input(source)) {
        AUTO_VEC GitRevisionVec tags = {0};
        TRY(git_list_tags(source_repository(source), &tags));
        FOR_EACH (tag, tags)
            VEC_PUSH(releases, (ListedVersion){.version = tag->version,
                                               .input = str_format("%s@%s", source, tag->ref)});
        return NULL;
    }
    AUTO(db_close) Db *db = NULL;
    AUTO_VEC Listing listing = {0};
    TRY(db_open(options->database, DB_READ, &db));
    TRY(db_list(db, (Selection){.package = source, .variant = options->variant}, &listing));
    FOR_EACH (stored, listing)
        VEC_PUSH(releases,
                 (ListedVersion){.version = stored->release.version,
                                 .input = str_format("%s@%s", source, stored->release.version)});
    return NULL;
}

/* Whether the check is of the checkout at `top`, as opposed to another project's clone. */
static bool is_checked(Str top, StrList inputs) {
    FOR_EACH (input, inputs)
        if (names_path(*input) && work_tree_name(top, *input))
            return true;
    return work_tree_name(top, ".") != NULL;
}

/* Replaces the version or ref "latest" with the newest release that is not a pre-release. Of the
 * project's own repository, that is the one which the work tree follows. */
static Error *resolve_latest(const LoadOptions *options, StrList inputs, Str *input) {
    size_t end = ends_with(*input, "latest") ? str_length(*input) - strlen("latest") : 0;
    size_t length = end;
    while (length && strchr("@=", (*input)[length - 1]))
        length--;
    if (length == end || names_path(*input))
        return NULL;
    Str top = git_input_work_tree(*input);
    if (top && is_checked(top, inputs)) {
        GitRevision followed = {0};
        TRY(error_in(input_label(*input), git_followed_release(top, &followed)));
        *input = str_format("%.*s@%s", (int)length, *input, followed.ref);
        return NULL;
    }
    AUTO_VEC ListedVersions releases = {0};
    TRY(list_releases(str_intern_n(*input, length), options, &releases));
    const ListedVersion *newest = NULL;
    FOR_EACH (listed, releases)
        if (listed->input && !version_is_prerelease(listed->version) &&
            (!newest || version_compare(listed->version, newest->version) > 0))
            newest = listed;
    if (!newest)
        return error_new("%s: there is no release%s", input_label(*input),
                         is_git_input(*input) ? "; a shallow clone needs 'git fetch --tags'" : "");
    *input = newest->input;
    return NULL;
}

static Error *resolve_baseline(StrList given, StrList inputs, const LoadOptions *options,
                               StrVec *resolved) {
    FOR_EACH (input, given)
        TRY(expand_pattern(*input, resolved));
    for (size_t i = 0; i < resolved->count; i++) {
        Str *input = &resolved->items[i];
        if (names_path(*input) && !file_exists(*input))
            return error_new("%s: no such baseline; 'sigtrail check --update' writes one",
                             input_label(*input));
        TRY(resolve_latest(options, inputs, input));
    }
    return NULL;
}

/* If the baseline is a commit of this repository, reads only the inputs' paths from it. If the
 * input is the whole work tree, skips the files that git ignores, as a commit would. */
static Error *align_with_commit(AnalysisRequest *old, AnalysisRequest *new, StrVec *names) {
    Str top = old->inputs.count == 1 ? git_input_work_tree(old->inputs.items[0]) : NULL;
    FOR_EACH (input, new->inputs) {
        Str part = top && names_path(*input) ? work_tree_name(top, *input) : NULL;
        if (part)
            VEC_PUSH(names, part);
    }
    if (names->count == 1 && new->inputs.count == 1 && !*names->items[0]) {
        names->count = 0;
        TRY(work_tree_files(top, names));
        new->listed_files = (StrList){names->items, names->count};
    } else {
        old->parts = (StrList){names->items, names->count};
    }
    return NULL;
}

Error *sides_load(StrList baseline, StrList inputs, const LoadOptions *options, CheckSides *sides) {
    FOR_EACH (input, inputs)
        TRY(expand_pattern(*input, &sides->inputs));
    TRY(resolve_baseline(baseline, inputs, options, &sides->baseline));
    AnalysisRequest requests[] = {
        {{sides->inputs.items, sides->inputs.count}, &sides->new, .paths = &sides->paths},
        {{sides->baseline.items, sides->baseline.count}, .snapshot = &sides->old},
    };
    AUTO_VEC StrVec names = {0};
    TRY(align_with_commit(&requests[1], &requests[0], &names));
    LoadOptions reading = *options;
    reading.version = NULL; /* --version names the build, not the baseline */
    reading.analysis.checks_bodies = true;
    TRY(load_releases(requests, baseline.count ? 2 : 1, &reading));
    if (options->version)
        sides->new.release.version = options->version;
    return NULL;
}

void sides_free(CheckSides *sides) {
    VEC_FREE(&sides->baseline);
    VEC_FREE(&sides->inputs);
    snapshot_free(&sides->old);
    snapshot_free(&sides->new);
    map_free(&sides->paths);
}
