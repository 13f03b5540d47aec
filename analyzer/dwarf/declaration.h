/* What an entry declares, which DWARF spreads over its origins and the entries around it. */
#pragma once

#include "analyzer/dwarf/debug_info.h"
#include "support/arena.h"
#include "support/map.h"

/*
 * Fills in what an entry leaves to its abstract origin and its specification. The result's `ref`
 * is the entry that lists its children in full; its `specification`, if any, is the one that stands
 * in the declaring scope.
 */
Die declaration_complete(DebugInfo *info, Die die);

/* Whether the entry's unit is known to be C, which has no scopes. */
bool declaration_is_c(const DebugInfo *info, DieRef ref);

/* DWARF has no link to a parent, so the way down is searched and kept. Starts zeroed. */
typedef struct Scopes {
    Map children; /* of an entry */
    Arena arena;
} Scopes;

/* The namespaces and classes around a completed entry, as "ns::Outer::"; "" if there are none. */
Str declaration_scope(DebugInfo *info, Scopes *scopes, const Die *die);

/* The scope that a namespace or class opens within `outer`. */
Str declaration_inner_scope(Str outer, const Die *die);

void scopes_free(Scopes *scopes);
