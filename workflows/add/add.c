#include "workflows/add/add.h"

#include "db/db.h"
#include "support/console.h"
#include "workflows/add/installed.h"

#include <string.h>

/* A stored release must be one that PACKAGE@VERSION/VARIANT can name. */
static Error *check_identity(const Release *release) {
    if (!release->package && !release->version)
        return error_new("the input names no package or version; give --package and --version");
    if (!release->package)
        return error_new("the input names no package; give --package");
    if (!release->version)
        return error_new("the input names no version of %s; give --version", release->package);
    if (strpbrk(release->package, "@/"))
        return error_new("a package's name cannot hold '@' or '/': %s; give another with --package",
                         release->package);
    if (strpbrk(release->version, "@/"))
        return error_new("a version cannot hold '@' or '/': %s; give another with --version",
                         release->version);
    return NULL;
}

static Error *store(const Snapshot *snapshot, const LoadOptions *options, bool replace,
                    Additions *additions) {
    TRY(check_identity(&snapshot->release));
    AUTO(db_close) Db *db = NULL;
    Receipt receipt;
    TRY(db_open(options->database, DB_WRITE, &db));
    TRY(db_add(db, snapshot, replace, &receipt));
    VEC_PUSH(&additions->receipts, receipt);
    return NULL;
}

/* A failure is printed and counted, so that the other distributions are still added. */
static void add_distribution(const Distribution *distribution, const LoadOptions *options,
                             bool replace, Additions *additions) {
    AUTO(snapshot_free) Snapshot snapshot = {0};
    console_progress("reading %s %s", distribution->package, distribution->version);
    const Error *error = installed_load(distribution, options, &snapshot);
    if (!error && snapshot.release.evidence)
        error = store(&snapshot, options, replace, additions);
    console_progress_clear();
    if (error) {
        console_note("error: %s %s: %s", distribution->package, distribution->version,
                     error->message);
        additions->failures++;
    }
}

static Error *add_environment(Str folder, const DistributionVec *installed,
                              const LoadOptions *options, bool replace, Additions *additions) {
    /* A database that cannot be opened is one error, not one for each package. */
    AUTO(db_close) Db *db = NULL;
    TRY(db_open(options->database, DB_WRITE, &db));
    FOR_EACH (distribution, *installed)
        if (distribution->is_damaged)
            console_note("skipped %s %s: it might be stored with files missing",
                         distribution->package, distribution->version);
        else
            add_distribution(distribution, options, replace, additions);
    if (additions->receipts.count || additions->failures)
        return NULL;
    return error_new("%s: nothing to analyse: no shared library, header or Python module is "
                     "installed there%s",
                     folder, options->package ? " for that package" : "");
}

Error *add_inputs(StrList inputs, const LoadOptions *options, bool replace, Additions *additions) {
    AUTO(stack_free) Stack stack = {0};
    TRY(installed_select(inputs, options, &stack, &additions->is_environment));
    if (stack.kind == STACK_PINS)
        additions->failures = stack.unread_packages.count;
    if (additions->is_environment)
        return add_environment(inputs.items[0], &stack.packages, options, replace, additions);
    AUTO(snapshot_free) Snapshot snapshot = {0};
    AnalysisRequest request = {inputs, .snapshot = &snapshot};
    TRY(load_releases(&request, 1, options));
    return store(&snapshot, options, replace, additions);
}

void additions_free(Additions *additions) {
    VEC_FREE(&additions->receipts);
}
