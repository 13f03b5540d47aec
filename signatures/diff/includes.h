/* The include graph of a release's headers. */
#pragma once

#include "signatures/model/snapshot.h"

typedef struct HeaderChain {
    const Entity *header;
    const struct HeaderChain *next;
} HeaderChain;

/* Zero it and set `release`; the other fields are filled on first use. */
typedef struct Includes {
    const Snapshot *release;
    bool skips_guarded; /* optional: closures leave out what stands under an #if */
    bool is_indexed;
    Map includers; /* a header's name -> the headers that include it directly */
    Map repeaters; /* a declared name -> the headers that redeclare it */
    Map closures;  /* a header -> all that it includes, transitively */
    Arena arena;
} Includes;

const HeaderChain *includers_of(Includes *includes, const Entity *header);

/* Whether `header` is `other` or includes it, directly or not. */
bool includes_reach(Includes *includes, const Entity *header, const Entity *other);

/* Whether including `header` declares the entity. True also if an included header is unreadable. */
bool includes_offer(Includes *includes, const Entity *header, const Entity *entity);

void includes_free(Includes *includes);
