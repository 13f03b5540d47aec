/* Finds the private methods and `detail` functions that no program can link to. */
#pragma once

#include "analyzer/headers/header_set.h"

/* Sets UNCALLED in a finished snapshot of the set's declarations. */
void mark_uncalled(const HeaderSet *set, Snapshot *declarations);
