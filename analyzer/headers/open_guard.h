/* Keeps libclang from reading any file that a set of headers may not include. */
#pragma once

#include "analyzer/headers/header_set.h"

/* Until the next call, other files do not exist for open(). NULL lifts the guard. */
void open_guard_set(const HeaderSet *set);
