#include "cli/command.h"
#include "db/db.h"
#include "report/history.h"

static Error *run_remove(const Options *options, Outcome *outcome) {
    AUTO(db_close) Db *db = NULL;
    AUTO_VEC Listing removed = {0};
    TRY(db_open(options->load.database, DB_UPDATE, &db));
    TRY(db_remove(db, selection_parse(options->arguments.items[0], options->load.variant),
                  &removed));
    if (options->format == FORMAT_JSON)
        json_listing("removed", &removed, &outcome->text);
    else
        text_removed(&outcome->terminal, &removed);
    return NULL;
}

const Command command_remove = {
    .name = "remove",
    .usage = "PACKAGE[@VERSION[/VARIANT]]",
    .summary = "take releases out of the database",
    .description =
        "Removes one version of a package, or all of them. The versions on either side are\n"
        "then compared with each other.\n"
        "\n"
        "Examples:\n"
        "  sigtrail remove nccl@2.27.3.1\n"
        "  sigtrail remove foo@1.2/ppc64le\n"
        "  sigtrail remove nccl\n",
    .option_groups = OPTIONS_COMMON,
    .least_arguments = 1,
    .most_arguments = 1,
    .run = run_remove,
};
