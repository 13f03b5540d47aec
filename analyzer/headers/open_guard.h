/* Keeps libclang from opening files outside the header set's allowlist, and traces the paths that
 * it asks about. */
#pragma once

#include "analyzer/headers/header_set.h"

typedef struct ParseTrace ParseTrace;

/* Makes open() fail with ENOENT for files that `set` does not admit. NULL turns either off. */
void open_guard_set(const HeaderSet *set, ParseTrace *trace);
