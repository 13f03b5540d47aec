#include "workflows/compat/given.h"

#include "packages/stack/stack.h"
#include "support/file.h"
#include "workflows/stack_reader.h"

#include <stdlib.h>
#include <string.h>

bool names_given_release(const char *against) {
    return !names_stored_release(against) &&
           (!names_path(against) || file_exists(against) || is_pattern(against) ||
            (strchr(against, '/') && !strchr(against, '@')));
}

/* Takes the snapshot. */
static void add_release(GivenReleases *releases, Snapshot *snapshot) {
    GivenRelease *given = memory_zeroed(1, sizeof *given);
    VEC_PUSH(releases, given);
    given->snapshot = *snapshot;
    *snapshot = (Snapshot){0};
    Release *release = &given->snapshot.release;
    given->view = view_of_snapshot(&given->snapshot, &given->cache);
    given->history = (History){
        release->package, release->variant, {&given->view, 1, 1}, {&release->version, 1, 1}};
}

static Error *add_stack(GivenReleases *releases, Str input, const LoadOptions *options,
                        GapVec *gaps) {
    AUTO(stack_free) Stack stack = {0};
    TRY(stack_open(input, &stack));
    AUTO(stack_reader_free) StackReader reader = {&stack, .options = *options};
    FOR_EACH (gap, stack.gaps)
        VEC_PUSH(gaps, *gap);
    FOR_EACH (package, stack.packages)
        if (!package->is_inactive)
            stack_reader_offer(&reader, package);
    FOR_EACH (package, stack.packages) {
        if (package->is_inactive || package->is_damaged)
            continue;
        AUTO(snapshot_free) Snapshot snapshot = {0};
        const Error *error = stack_reader_load(&reader, package, &snapshot);
        if (error)
            VEC_PUSH(gaps, (Gap){EVIDENCE_SYMBOLS, package->package, error->message});
        else
            add_release(releases, &snapshot);
    }
    return NULL;
}

Error *given_releases_add(GivenReleases *releases, Str input, const LoadOptions *options,
                          GapVec *gaps) {
    if (names_stack(input))
        return add_stack(releases, input, options, gaps);
    /* All of it is read, so that a release without what the code needs is no error. */
    LoadOptions whole = *options;
    whole.analysis.evidence = EVIDENCE_ALL & ~(unsigned)EVIDENCE_DWARF;
    AUTO(snapshot_free) Snapshot snapshot = {0};
    TRY(load_releases(&(AnalysisRequest){{&input, 1}, .snapshot = &snapshot}, 1, &whole));
    Release *release = &snapshot.release;
    release->package = release->package ? release->package : input_label(input);
    release->version = release->version ? release->version : str_intern("as given");
    add_release(releases, &snapshot);
    return NULL;
}

void given_releases_free(GivenReleases *releases) {
    FOR_EACH (given, *releases) {
        view_cache_free(&(*given)->cache);
        snapshot_free(&(*given)->snapshot);
        free(*given);
    }
    VEC_FREE(releases);
}
