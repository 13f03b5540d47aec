#include "report/html/when.h"
#include "cli/ask.h"
#include "cli/command.h"
#include "report/history.h"

static Error *run_when(const Options *options, Outcome *outcome) {
    AUTO(answer_free) Answer answer = {0};
    TRY(ask_database(options, db_when, &answer));
    if (options->format == FORMAT_JSON)
        json_when(&answer, &outcome->text);
    else if (options->format == FORMAT_MARKDOWN)
        markdown_when(&answer, &outcome->text);
    else if (options->format == FORMAT_HTML)
        html_when(&answer, &outcome->text);
    else
        text_when(&outcome->terminal, &answer, options->verbose);
    outcome->status = answer.matches.count ? STATUS_OK : STATUS_NO_MATCH;
    return NULL;
}

const Command command_when = {
    .name = "when",
    .usage = "NAME",
    .summary = "the history of one name",
    .description =
        "Says which stored versions have a name, and how it changed from each to the next.\n"
        "NAME is a function, type, macro, symbol, header, library or Python path, a field\n"
        "(Type.field), a parameter (function(parameter)), or the end of a qualified name.\n"
        "\n"
        "Examples:\n"
        "  sigtrail when PFN_cuTensorMapEncodeTiled\n"
        "  sigtrail when cudaDeviceProp.clockRate\n"
        "  sigtrail when 'transformers.Trainer(tokenizer)'\n"
        "  sigtrail when cudaDeviceProp --severity abi-break --since 12.0\n"
        "  sigtrail when 'cuCtxCreate(ctxCreateParams)' --package cuda --format json\n",
    .option_groups = OPTIONS_PACKAGE | OPTIONS_FILTERS,
    .formats = FORMAT_BIT(MARKDOWN) | FORMAT_BIT(HTML),
    .least_arguments = 1,
    .most_arguments = 1,
    .run = run_when,
};
