/* Assembles a declaration from an entry, its abstract origin and specification, and its parents. */
#pragma once

#include "analyzer/dwarf/debug_info.h"
#include "signatures/model/entity.h"
#include "support/arena.h"
#include "support/map.h"

/* Fills in the attributes that an entry inherits from its abstract origin and its specification.
 * The result's `ref` is the entry with the full list of children. Its `specification`, if any, is
 * the entry inside the declaring scope. */
Die declaration_complete(DebugInfo *info, Die die);

/* Whether the entry's unit is known to be C, which has no scopes. */
bool declaration_is_c(DebugInfo *info, DieRef ref);

/* The access flags of a member or base. `record_tag` decides the default. */
Flags declaration_access(const Die *member, unsigned record_tag);

/* A method's access, virtual, pure, explicit and deleted flags. */
Flags declaration_method_flags(const Die *method, unsigned record_tag);

/* DWARF has no parent links, so scopes are found by descending from the unit, and cached. Start
 * zeroed. */
typedef struct Scopes {
    Map children;       /* entry -> the refs of its children */
    Map inside;         /* an entry -> the Place of its children */
    Map argument_types; /* for template_names.c: a type's entry -> its Type */
    unsigned depth;     /* of the template argument that is being spelled */
    Arena arena;
} Scopes;

/* Caches children that the caller has already listed, so that they are not walked again. */
void scopes_note_children(Scopes *scopes, DieRef parent, const DieRef *children, size_t count);

typedef struct Place {
    Str scope;     /* the namespaces and classes as written, "ns::Outer::"; "" if there are none */
    DieRef record; /* the enclosing struct, class or union; 0 if none */
    unsigned record_tag;
} Place;

/* The scope that declares `die`, which must come from declaration_complete. */
Place declaration_place(DebugInfo *info, Scopes *scopes, const Die *die);

/* The scope that a namespace or class opens within `outer`. */
Str declaration_inner_scope(Str outer, const Die *die);

void scopes_free(Scopes *scopes);
