#include "cli/command.h"
#include "db/db.h"
#include "report/history.h"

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

static Error *run_add(const Options *options, Outcome *outcome) {
    AUTO(snapshot_free) Snapshot snapshot = {0};
    AnalysisRequest request = {{options->arguments.items, options->arguments.count}, &snapshot};
    TRY(load_releases(&request, 1, &options->load));
    TRY(check_identity(&snapshot.release));
    AUTO(db_close) Db *db = NULL;
    Receipt receipt;
    TRY(db_open(options->load.database, DB_WRITE, &db));
    TRY(db_add(db, &snapshot, options->replace, &receipt));
    if (options->format == FORMAT_JSON)
        json_receipt(&receipt, &outcome->text);
    else
        text_receipt(&outcome->terminal, &receipt);
    return NULL;
}

const Command command_add = {
    .name = "add",
    .usage = "INPUT...",
    .summary = "store a release in the database",
    .description =
        "Stores one release, made of all the inputs, and compares it with its neighbours.\n"
        "Versions may be added in any order. The package and version come from the inputs'\n"
        "metadata, unless --package and --version say otherwise.\n"
        "\n"
        "Examples:\n"
        "  sigtrail add pypi:nvidia-cuda-runtime==13.0.96 --package cuda\n"
        "  sigtrail add conda:nccl=2.27.3.1\n"
        "  sigtrail add include/ build/libfoo.so --package foo --version 1.2.0\n",
    .option_groups = OPTIONS_READING | OPTIONS_PACKAGE | OPTIONS_VERSION | OPTIONS_STORING,
    .least_arguments = 1,
    .most_arguments = SIZE_MAX,
    .run = run_add,
};
