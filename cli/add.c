#include "cli/command.h"
#include "db/db.h"
#include "report/history.h"
#include "support/console.h"
#include "workflows/installed.h"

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

typedef VEC(Receipt) ReceiptVec;

static Error *add_distribution(Db *db, const Distribution *distribution, const Options *options,
                               ReceiptVec *receipts) {
    AUTO(snapshot_free) Snapshot snapshot = {0};
    TRY(installed_load(distribution, &options->load, &snapshot));
    if (!snapshot.release.evidence)
        return NULL;
    Receipt receipt;
    TRY(check_identity(&snapshot.release));
    TRY(db_add(db, &snapshot, options->replace, &receipt));
    VEC_PUSH(receipts, receipt);
    return NULL;
}

/* One bad distribution does not keep the others out. */
static Error *add_environment(const DistributionVec *distributions, const Options *options,
                              Outcome *outcome) {
    AUTO(db_close) Db *db = NULL;
    AUTO_VEC ReceiptVec receipts = {0};
    TRY(db_open(options->load.database, DB_WRITE, &db));
    FOR_EACH (distribution, *distributions) {
        console_progress("reading %s %s", distribution->package, distribution->version);
        const Error *error = add_distribution(db, distribution, options, &receipts);
        console_progress_clear();
        if (error) {
            console_note("error: %s %s: %s", distribution->package, distribution->version,
                         error->message);
            outcome->status = STATUS_ERROR;
        }
    }
    if (!receipts.count && outcome->status != STATUS_ERROR)
        return error_new("%s: nothing to analyse: no shared library, header or Python module is "
                         "installed there%s",
                         options->arguments.items[0],
                         options->load.package ? " for that package" : "");
    if (options->format == FORMAT_JSON)
        json_receipts(receipts.items, receipts.count, &outcome->text);
    else
        FOR_EACH (receipt, receipts)
            text_receipt(&outcome->terminal, receipt);
    return NULL;
}

static Error *run_add(const Options *options, Outcome *outcome) {
    StrList inputs = {options->arguments.items, options->arguments.count};
    AUTO(distributions_free) DistributionVec installed = {0};
    TRY(installed_select(inputs, &options->load, &installed));
    if (installed.count)
        return add_environment(&installed, options, outcome);
    AUTO(snapshot_free) Snapshot snapshot = {0};
    AnalysisRequest request = {inputs, .snapshot = &snapshot};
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
        "A virtual environment, site-packages, conda prefix or CUDA toolkit folder stores each\n"
        "package installed there under its own name and version; --package picks one.\n"
        "\n"
        "Examples:\n"
        "  sigtrail add pypi:nvidia-cuda-runtime==13.0.96 --package cuda\n"
        "  sigtrail add conda:nccl=2.27.3.1\n"
        "  sigtrail add git:.@v1.2.0\n"
        "  sigtrail add .venv --package torch\n"
        "  sigtrail add include/ build/libfoo.so --package foo --version 1.2.0\n",
    .option_groups = OPTIONS_READING | OPTIONS_PACKAGE | OPTIONS_VERSION | OPTIONS_STORING,
    .takes_files = true,
    .least_arguments = 1,
    .most_arguments = SIZE_MAX,
    .run = run_add,
};
