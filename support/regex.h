/* POSIX extended expressions from users' files, without those that would cost glibc too much. */
#pragma once

#include "support/error.h"

#include <regex.h>

/* For matching only: it has no groups to read. */
MUST_CHECK Error *regex_compile(const char *expression, regex_t **compiled);

/* `*compiled` may be NULL. */
void regex_free(regex_t **compiled);
