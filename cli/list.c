#include "cli/command.h"
#include "db/db.h"
#include "report/history.h"

static Error *run_list(const Options *options, Outcome *outcome) {
    Selection selection = {
        .package = options->arguments.count ? options->arguments.items[0] : options->load.package,
        .variant = options->load.variant,
    };
    AUTO(db_close) Db *db = NULL;
    AUTO_VEC Listing listing = {0};
    TRY(db_open(options->load.database, DB_READ, &db));
    TRY(db_list(db, selection, &listing));
    if (options->format == FORMAT_JSON)
        json_listing("releases", &listing, &outcome->text);
    else if (selection.package)
        text_releases(&outcome->terminal, &listing);
    else
        text_packages(&outcome->terminal, &listing);
    return NULL;
}

const Command command_list = {
    .name = "list",
    .usage = "[PACKAGE]",
    .summary = "what the database holds",
    .description = "Lists the stored packages, or the releases of one, oldest first.\n"
                   "\n"
                   "Examples:\n"
                   "  sigtrail list\n"
                   "  sigtrail list nccl --format json\n",
    .option_groups = OPTIONS_PACKAGE,
    .least_arguments = 0,
    .most_arguments = 1,
    .run = run_list,
};
