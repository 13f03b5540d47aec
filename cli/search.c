#include "cli/ask.h"
#include "cli/command.h"
#include "report/history.h"

static Error *run_search(const Options *options, Outcome *outcome) {
    AUTO(answer_free) Answer answer = {0};
    TRY(ask_database(options, db_search, &answer));
    if (options->format == FORMAT_JSON)
        json_search(&answer, &outcome->text);
    else
        text_search(&outcome->terminal, &answer);
    outcome->status = answer.matches.count ? STATUS_OK : STATUS_NO_MATCH;
    return NULL;
}

const Command command_search = {
    .name = "search",
    .usage = "PATTERN",
    .summary = "find stored names",
    .description =
        "Lists the names that contain PATTERN, with the versions that have them. Case does\n"
        "not matter. A pattern with *, ? or [...] is a glob for the name or its last part.\n"
        "\n"
        "Examples:\n"
        "  sigtrail search tensormap\n"
        "  sigtrail search 'ncclComm*' --package nccl --all\n",
    .option_groups = OPTIONS_PACKAGE,
    .least_arguments = 1,
    .most_arguments = 1,
    .run = run_search,
};
