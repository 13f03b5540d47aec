#include "workflows/add/add.h"
#include "cli/command.h"
#include "report/history.h"

static Error *run_add(const Options *options, Outcome *outcome) {
    AUTO(additions_free) Additions added = {0};
    TRY(add_inputs(LIST_OF(options->arguments), &options->load, options->replace, &added));
    if (options->format != FORMAT_JSON)
        FOR_EACH (receipt, added.receipts)
            text_receipt(&outcome->terminal, receipt);
    else if (added.is_environment)
        json_receipts(added.receipts.items, added.receipts.count, &outcome->text);
    else
        json_receipt(added.receipts.items, &outcome->text);
    if (added.failures)
        outcome->status = STATUS_ERROR;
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
        "An environment, a CUDA toolkit, a saved image or a file of pins stores each of its\n"
        "packages under its own name and version; --package picks one.\n"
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
