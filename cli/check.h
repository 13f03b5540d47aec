/* What `init` shares with `check`. */
#pragma once

#include "cli/options.h"
#include "workflows/check/config.h"

/* Turns settings into options, so that both are validated alike. The command line takes
 * precedence. */
MUST_CHECK Error *check_merge_options(const Config *config, const Options *given, Options *merged);

/* Reads --config, or else the nearest configuration if there is one, into a zeroed Config. */
MUST_CHECK Error *check_read_config(const Options *given, Config *config);

/* Whether --accept and --reason are given as they should be. */
MUST_CHECK Error *check_accept_options(const Options *options);

/* In UTC, as "2027-03-31", to compare with an entry's last day. */
Str today(void);
