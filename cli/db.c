#include "db/db.h"
#include "cli/command.h"
#include "cli/option_values.h"
#include "report/history.h"
#include "workflows/index/merge.h"

static Error *run_verify(const Options *options, Outcome *outcome) {
    AUTO(db_close) Db *db = NULL;
    TRY(db_open(options->load.database, DB_INSPECT, &db));
    Verification verification = {0};
    db_verify(db, &verification);
    if (options->format == FORMAT_JSON)
        json_verification(&verification, &outcome->text);
    else
        text_verification(&outcome->terminal, &verification);
    outcome->status = verification.problems.count ? STATUS_DAMAGED : STATUS_OK;
    VEC_FREE(&verification.problems);
    return NULL;
}

static Error *run_merge(const Options *options, StrList paths, Outcome *outcome) {
    AUTO(db_close) Db *db = NULL;
    MergeReceipt receipt;
    TRY(db_open(options->load.database, DB_WRITE, &db));
    TRY(index_merge(db, paths, options->replace, &receipt));
    if (options->format == FORMAT_JSON)
        json_merge(&receipt, &outcome->text);
    else
        text_merge(&outcome->terminal, &receipt);
    return NULL;
}

static Error *run_refresh(const Options *options, Outcome *outcome) {
    AUTO(db_close) Db *db = NULL;
    size_t redone;
    TRY(db_open(options->load.database, DB_UPDATE, &db));
    TRY(db_refresh(db, &redone));
    if (options->format == FORMAT_JSON)
        json_refresh(redone, &outcome->text);
    else
        text_refresh(&outcome->terminal, redone);
    return NULL;
}

static Error *run_db(const Options *options, Outcome *outcome) {
    Str action = options->arguments.items[0];
    StrList files = {options->arguments.items + 1, options->arguments.count - 1};
    if (str_equal(action, "verify") && !files.count)
        return run_verify(options, outcome);
    if (str_equal(action, "refresh") && !files.count)
        return run_refresh(options, outcome);
    if (str_equal(action, "merge") && files.count)
        return run_merge(options, files, outcome);
    return error_new("usage: sigtrail db %s", command_db.usage);
}

static void list_actions(StrVec *choices) {
    choices_split("verify|refresh|merge", choices);
}

const Command command_db = {
    .name = "db",
    .usage = "verify [--db FILE] | refresh | merge FILE...",
    .summary = "check the database, refresh it, or merge others into it",
    .description =
        "'verify' checks the file and every release and comparison in it, and exits 1 if\n"
        "it finds a problem. 'refresh' redoes the comparisons that another version of\n"
        "sigtrail made. 'merge' adds what other databases hold, all or nothing.\n"
        "Given a folder or URL, it adds the packages of the index that 'site' published there.\n"
        "\n"
        "Examples:\n"
        "  sigtrail db verify\n"
        "  sigtrail db merge shard-*.db --db team.db\n"
        "  sigtrail db merge URL\n",
    .option_groups = OPTIONS_STORING,
    .takes_files = true,
    .least_arguments = 1,
    .most_arguments = SIZE_MAX,
    .list_choices = list_actions,
    .run = run_db,
};
