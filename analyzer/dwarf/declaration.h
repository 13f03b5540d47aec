/* What an entry declares, which DWARF spreads over its origins and the entries around it. */
#pragma once

#include "analyzer/dwarf/debug_info.h"
#include "signatures/entity.h"
#include "support/arena.h"
#include "support/map.h"

/*
 * Fills in what an entry leaves to its abstract origin and its specification. The result's `ref`
 * is the entry that lists its children in full; its `specification`, if any, is the one that stands
 * in the declaring scope.
 */
Die declaration_complete(DebugInfo *info, Die die);

/* Whether the entry's unit is known to be C, which has no scopes. */
bool declaration_is_c(DebugInfo *info, DieRef ref);

/* The access of a member or base of a record with that tag. */
Flags declaration_access(const Die *member, unsigned record_tag);

/* Its access, and what else a method's entry says beside its signature. */
Flags declaration_method_flags(const Die *method, unsigned record_tag);

/* DWARF has no link to a parent, so the way down is searched and kept. Starts zeroed. */
typedef struct Scopes {
    Map children; /* of an entry */
    Map inside;   /* an entry -> the Place of its children */
    Arena arena;
} Scopes;

/* Spares the search a walk that the caller has made. */
void scopes_note_children(Scopes *scopes, DieRef parent, const DieRef *children, size_t count);

typedef struct Place {
    Str scope;     /* the namespaces and classes as written, "ns::Outer::"; "" if there are none */
    DieRef record; /* the one that it is a member of, if any */
    unsigned record_tag;
} Place;

/* Where a completed entry is declared. */
Place declaration_place(DebugInfo *info, Scopes *scopes, const Die *die);

/* The scope that a namespace or class opens within `outer`. */
Str declaration_inner_scope(Str outer, const Die *die);

void scopes_free(Scopes *scopes);
