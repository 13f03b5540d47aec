/* What `init` shares with `check`. */
#pragma once

#include "cli/options.h"
#include "workflows/check/config.h"

/* Turns settings into options, so that both are validated alike. The command line takes
 * precedence. */
MUST_CHECK Error *check_merge_options(const Config *config, const Options *given, Options *merged);
