#include "cli/ask.h"
#include "cli/command.h"
#include "report/history.h"

static bool shows_anything(const Answer *answer) {
    FOR_EACH (match, answer->matches)
        if (match->declarations.count)
            return true;
    return answer->required.count;
}

static Error *ask_name_and_package(Db *db, const Query *query, Answer *answer) {
    TRY(db_show(db, query, answer));
    return db_show_requirements(db, query, answer);
}

static Error *run_show(const Options *options, Outcome *outcome) {
    AUTO(answer_free) Answer answer = {0};
    TRY(ask_database(options, ask_name_and_package, &answer));
    if (options->format == FORMAT_JSON)
        json_show(&answer, &outcome->text);
    else
        text_show(&outcome->terminal, &answer);
    outcome->status = shows_anything(&answer) ? STATUS_OK : STATUS_NO_MATCH;
    return NULL;
}

const Command command_show = {
    .name = "show",
    .usage = "NAME",
    .summary = "the declaration of one name",
    .description =
        "Prints a declaration as C or Python, with its layout and what an alias resolves to.\n"
        "Without --version it comes from the latest stored release that has the name.\n"
        "For a package's name it also prints what that release requires.\n"
        "\n"
        "Examples:\n"
        "  sigtrail show ncclConfig_t\n"
        "  sigtrail show cuCtxCreate --package cuda --version 12.9.79\n",
    .option_groups = OPTIONS_PACKAGE | OPTIONS_VERSION,
    .least_arguments = 1,
    .most_arguments = 1,
    .run = run_show,
};
