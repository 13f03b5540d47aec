/* Declarations from debug info. libdwarf may crash on damaged input: call this in a worker. */
#pragma once

#include "analyzer/dwarf/debug_search.h"

/* Adds to `out`, in SPACE_DEBUG, the functions and variables that `library` exports and the types
 * that they reach. Sets EVIDENCE_DWARF if it found any. The owner of a function or variable is the
 * library's name in the finished snapshot `symbols`. */
MUST_CHECK Error *dwarf_read_library(const InputFile *library, const DebugSource *source,
                                     const Snapshot *symbols, Snapshot *out);
