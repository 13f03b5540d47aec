/* Parts of a release that were not read, such as a branch of an #if or a file in a foreign format.
 * Each is stored with a hash, so that a diff can tell whether it changed. */
#pragma once

#include "signatures/model/snapshot.h"

typedef struct Unread {
    Evidence evidence; /* what it would have been */
    Str file;          /* as a gap would name it */
    uint32_t line;     /* 0: the whole file */
    Str reason;
    StrList names;  /* those that it may declare; stored only where that is in doubt */
    StrList macros; /* those that it defines, if it does nothing else */
} Unread;

/* The hash of a part that stands for a missing dependency. It belongs to neither release, so it
 * makes no result incomplete. */
enum { UNREAD_DEPENDENCY = 0 };

/* `hash` covers the part's tokens if it is source, and else its bytes. A gap whose subject has such
 * a part makes a diff incomplete only if the part differs; any other gap always does. */
void snapshot_add_unread(Snapshot *snapshot, Unread part, uint64_t hash);

/* The part that an entity of SPACE_UNREAD stands for. */
Unread unread_of(const Entity *entity);

bool unread_is_dependency(const Entity *entity);
