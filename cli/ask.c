#include "cli/ask.h"

Error *ask_database(const Options *options, Question *question, Answer *answer) {
    const LoadOptions *load = &options->load;
    Query query = {
        .text = options->arguments.count ? options->arguments.items[0] : NULL,
        .selection = {load->package, load->version, load->variant},
        .filter = options->filter,
        .with_private = options->all,
    };
    AUTO(db_close) Db *db = NULL;
    TRY(db_open(load->database, DB_READ, &db));
    return question(db, &query, answer);
}
