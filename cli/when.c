#include "report/html/when.h"
#include "cli/ask.h"
#include "cli/command.h"
#include "cli/fetch.h"
#include "report/history.h"

/* A reader can take in only so many histories. Programs get them all, as do filters. */
static Error *ask_for_best(Db *db, const Query *query, Answer *answer) {
    enum { MOST_NAMES = 20 };
    Query shortened = *query;
    shortened.most_names = filter_is_set(&query->filter) ? 0 : MOST_NAMES;
    return db_when(db, &shortened, answer);
}

static Error *find_answer(const Options *options, Answer *answer) {
    AUTO(fetcher_free) Fetcher fetcher = fetcher_of(options);
    Query query = query_of(options);
    Question *question =
        options->format == FORMAT_TEXT && !options->verbose ? ask_for_best : db_when;
    bool was_asked = !fetches_unasked(&fetcher);
    if (was_asked) {
        TRY(ask_database(options, question, answer));
        if (answer->matches.count)
            return NULL;
    }
    TRY(fetch_for_name(&fetcher, &query));
    note_unfetched(&fetcher);
    if (was_asked && !fetcher.db)
        return NULL;
    answer_free(answer);
    *answer = (Answer){0};
    return ask_database(options, question, answer);
}

static Error *run_when(const Options *options, Outcome *outcome) {
    AUTO(answer_free) Answer answer = {0};
    TRY(find_answer(options, &answer));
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
        "If more than 20 names match, text output lists the best; --verbose shows them all.\n"
        "\n"
        "Examples:\n"
        "  sigtrail when PFN_cuTensorMapEncodeTiled\n"
        "  sigtrail when cudaDeviceProp.clockRate\n"
        "  sigtrail when huggingface_hub.cached_download --fetch\n"
        "  sigtrail when 'transformers.Trainer(tokenizer)'\n"
        "  sigtrail when cudaDeviceProp --severity abi-break --since 12.0\n"
        "  sigtrail when 'cuCtxCreate(ctxCreateParams)' --package cuda --format json\n",
    .option_groups = OPTIONS_PACKAGE | OPTIONS_FETCHING | OPTIONS_FILTERS,
    .formats = FORMAT_BIT(MARKDOWN) | FORMAT_BIT(HTML),
    .least_arguments = 1,
    .most_arguments = 1,
    .run = run_when,
};
