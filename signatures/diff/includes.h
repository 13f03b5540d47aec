/* Which headers of a release include which. */
#pragma once

#include "signatures/snapshot.h"

typedef struct HeaderChain {
    const Entity *header;
    const struct HeaderChain *next;
} HeaderChain;

/* Set `release` in a zeroed one; the rest is worked out when first asked. */
typedef struct Includes {
    const Snapshot *release;
    bool is_indexed;
    Map includers; /* a header's name -> those that include it directly */
    Map repeaters; /* a declared name -> the headers that repeat it */
    Map closures;  /* a header -> all that it brings in */
    Arena arena;
} Includes;

const HeaderChain *includers_of(Includes *includes, const Entity *header);

/* Whether including `header` declares the entity, or may, for all that could be read. */
bool includes_offer(Includes *includes, const Entity *header, const Entity *entity);

void includes_free(Includes *includes);
