/*
 * Errors are returned values: NULL is success. A message names the file and the cause, as in
 * "libfoo.so: truncated section table". Errors are rare, so they live until exit, and a caller
 * that recovers just drops one.
 */
#pragma once

#include "support/str.h"

typedef struct Error {
    Str message;
} Error;

/* Returns from the calling function if `call` fails. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        Error *failure_ = (call);                                                                  \
        if (failure_)                                                                              \
            return failure_;                                                                       \
    } while (0)

__attribute__((returns_nonnull))
MUST_CHECK PRINTF_LIKE(1) Error *error_new(const char *format, ...);

/* "PATH: " and the text of the current errno. */
__attribute__((returns_nonnull)) MUST_CHECK Error *error_from_errno(const char *path);

/* Prefixes "CONTEXT: " to an error; NULL stays NULL. */
MUST_CHECK Error *error_in(const char *context, const Error *error);
