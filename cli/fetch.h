/* --fetch and --index, and the offer to fetch that a terminal gets without them. */
#pragma once

#include "cli/options.h"
#include "workflows/fetch/questions.h"

Fetcher fetcher_of(const Options *options);

/* Tells on standard error what --fetch would have read, unless the user was asked. */
void note_unfetched(const Fetcher *fetcher);
