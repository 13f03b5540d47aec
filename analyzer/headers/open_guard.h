/* Keeps libclang from opening files outside the header set's allowlist. */
#pragma once

#include "analyzer/headers/header_set.h"

/* Makes open() fail with ENOENT for files that `set` does not admit. NULL turns the guard off. */
void open_guard_set(const HeaderSet *set);
