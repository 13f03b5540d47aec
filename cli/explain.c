#include "workflows/explain/explain.h"
#include "cli/command.h"
#include "cli/fetch.h"
#include "report/explain_report.h"
#include "support/file.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static Error *read_log(StrVec arguments, FailureLog *log) {
    Str first = arguments.count ? arguments.items[0] : "-";
    if (arguments.count <= 1 && str_equal(first, "-"))
        return failure_log_read(STDIN_FILENO, "standard input", log);
    /* A single word is taken for a file name, since no error message is one word. */
    if (arguments.count == 1 && (file_exists(first) || (*first && !strpbrk(first, " \n")))) {
        AUTO(descriptor_close) int descriptor = open(first, O_RDONLY | O_CLOEXEC);
        if (descriptor >= 0)
            return failure_log_read(descriptor, first, log);
        if (strpbrk(first, "./"))
            return error_from_errno(first);
    }
    AUTO(text_free) Text text = {0};
    FOR_EACH (word, arguments)
        text_printf(&text, "%s%s", text.length ? " " : "", *word);
    failure_log_parse(text_string(&text), log);
    return NULL;
}

static Error *explain_stored(const Options *options, DbAccess access, const FailureLog *log,
                             Explanation *explanation) {
    AUTO(db_close) Db *db = NULL;
    TRY(db_open(options->load.database, access, &db));
    Selection selection = {.package = options->load.package, .variant = options->load.variant};
    return explain_log(db, selection, log, explanation);
}

static Error *run_explain(const Options *options, Outcome *outcome) {
    AUTO(failure_log_free) FailureLog log = {0};
    TRY(read_log(options->arguments, &log));
    AUTO(fetcher_free) Fetcher fetcher = fetcher_of(options);
    AUTO(explanation_free) Explanation explanation = {0};
    TRY(explain_stored(options, fetches_unasked(&fetcher) ? DB_TO_FILL : DB_READ, &log,
                       &explanation));
    TRY(fetch_for_log(&fetcher, &log, &explanation));
    if (options->format == FORMAT_JSON)
        json_explanation(&explanation, &outcome->text);
    else
        text_explanation(&outcome->terminal, &explanation);
    outcome->status = explanation_has_cause(&explanation) ? STATUS_OK : STATUS_NO_MATCH;
    return NULL;
}

const Command command_explain = {
    .name = "explain",
    .usage = "[TEXT | FILE | -]",
    .summary = "from an error message to the versions that work",
    .description =
        "Reads an error or a whole log, by default from standard input. For each error it says\n"
        "what changed, in which release, which versions work, and the fix. With --fetch it works "
        "out\n"
        "the package from the log, and downloads the few releases that decide.\n"
        "\n"
        "Examples:\n"
        "  sigtrail explain 'libtorch_cuda.so: undefined symbol: ncclCommRegister'\n"
        "  sigtrail explain train.log --fetch\n"
        "  make 2>&1 | sigtrail explain\n",
    .option_groups = OPTIONS_PACKAGE | OPTIONS_FETCHING,
    .takes_files = true,
    .most_arguments = SIZE_MAX,
    .run = run_explain,
};
