/* Which mangled symbols the headers offer, where no declaration names the symbol itself. */
#pragma once

#include "signatures/snapshot.h"

typedef enum Offer {
    OFFER_NONE,
    OFFER_PRIVATE, /* in a header that is not for users, or a table of a private class */
    OFFER_COPY,    /* the headers define it, so programs emit their own */
    OFFER_NAME,    /* they have its name or class, and say no more */
    OFFER_SYMBOL,  /* programs link to it */
} Offer;

typedef struct CxxOffers {
    const Snapshot *snapshot;
    Map doubts;            /* names that stand next to a compile error */
    Map inline_namespaces; /* which symbols spell, and declarations leave out */
} CxxOffers;

CxxOffers cxx_offers_of(const Snapshot *snapshot);
void cxx_offers_free(CxxOffers *offers);

/* For a symbol that has a qualified name. */
Offer cxx_symbol_offer(const CxxOffers *offers, const Entity *symbol);

/* Inline code in the headers calls what `detail` namespaces declare, so that counts too. */
bool offers_its_symbol(const Entity *declaration);
