/* What the commands that ask about a name share. */
#pragma once

#include "cli/options.h"
#include "db/db.h"

typedef Error *Question(Db *db, const Query *query, Answer *answer);

/* Puts the command's argument, if any, to the database. */
MUST_CHECK Error *ask_database(const Options *options, Question *question, Answer *answer);
