/* Parsers for each family of tools' errors. One that returns true has filled a zeroed Failure. */
#pragma once

#include "consumers/errors/log.h"
#include "support/text.h"

bool python_error_parse(const char *line, Failure *failure);
bool linker_error_parse(const char *line, Failure *failure);
bool compiler_error_parse(const char *line, Failure *failure);

/* Takes a line that follows the error of pybind11 or nanobind; returns whether the error is
 * complete. `call` gathers the arguments, since a printed tensor spans lines. */
bool python_error_continue(const char *line, Text *call, Failure *failure);

/* For such an error without "Invoked with": counts the call, if its statement holds all of it. */
void python_error_count_statement(Failure *failure);

/* Takes a line that follows a compiler's error; `previous` is the one before it. */
void compiler_error_continue(const char *line, const char *previous, Failure *failure);

/* Adds the packages whose versions the line gives. */
void installed_parse(const char *line, FailureLog *log);

/* The GPU that the line names, as "sm_70", or NULL. */
Str gpu_parse(const char *line);
