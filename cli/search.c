#include "cli/ask.h"
#include "cli/command.h"
#include "report/history.h"

static Error *search_changes(const Options *options, Outcome *outcome) {
    AUTO(answer_free) Answer answer = {0};
    TRY(ask_database(options, db_changes, &answer));
    if (options->format == FORMAT_JSON)
        json_changes(&answer, &outcome->text);
    else
        text_changes(&outcome->terminal, &answer);
    outcome->status = answer.findings.count ? STATUS_OK : STATUS_NO_MATCH;
    return NULL;
}

static Error *run_search(const Options *options, Outcome *outcome) {
    if (filter_is_set(&options->filter))
        return search_changes(options, outcome);
    if (!options->arguments.count)
        return error_new("usage: sigtrail search PATTERN, or a filter such as --kind");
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
    .usage = "[PATTERN]",
    .summary = "find stored names or changes",
    .description =
        "Lists the names that contain PATTERN, with the versions that have them. Case does\n"
        "not matter. A pattern with *, ? or [...] is a glob for the name or its last part.\n"
        "With --kind, --severity, --version, --since or --until it lists changes instead.\n"
        "\n"
        "Examples:\n"
        "  sigtrail search tensormap\n"
        "  sigtrail search 'ncclComm*' --package nccl --all\n"
        "  sigtrail search --kind typedef-removed --version 13.0\n"
        "  sigtrail search --kind parameter-renamed\n",
    .option_groups = OPTIONS_PACKAGE | OPTIONS_FILTERS,
    .least_arguments = 0,
    .most_arguments = 1,
    .run = run_search,
};
