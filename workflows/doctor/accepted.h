/* Accept entries for doctor's problems, as `check` has them for changes. */
#pragma once

#include "results/health.h"
#include "workflows/check/entries.h"

/* Marks the problems that an entry accepts. The entries must outlive the result. */
void health_accept(StackHealth *health, EntryVec *entries, Str today);
