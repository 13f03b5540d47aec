/* Pairs the members of two versions of an entity. */
#pragma once

#include "signatures/model/entity.h"

typedef struct Pairing {
    MemberList old, new;
    const Member **successors;   /* by old index; NULL: removed */
    const Member **predecessors; /* by new index; NULL: added */
} Pairing;

/* Pairs the members that have the same name. */
Pairing pairing_by_name(MemberList old, MemberList new);

void pairing_link(Pairing *pairing, const Member *old, const Member *new);
void pairing_free(Pairing *pairing);

/* The first old member that now comes after a member that it preceded; NULL if order is kept. */
const Member *pairing_first_out_of_order(const Pairing *pairing);

static inline const Member *successor_of(const Pairing *pairing, const Member *old) {
    return pairing->successors[old - pairing->old.items];
}

static inline const Member *predecessor_of(const Pairing *pairing, const Member *new) {
    return pairing->predecessors[new - pairing->new.items];
}
