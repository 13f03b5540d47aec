#include "signatures/diff/pairing.h"

#include "support/map.h"

#include <stdlib.h>

Pairing pairing_by_name(MemberList old, MemberList new) {
    Pairing pairing = {old, new, memory_zeroed(old.count, sizeof(Member *)),
                       memory_zeroed(new.count, sizeof(Member *))};
    AUTO(map_free) Map named = {0};
    FOR_EACH (member, new)
        if (member->name)
            map_put(&named, member->name, member);
    FOR_EACH (member, old) {
        const Member *namesake = map_get(&named, member->name);
        if (namesake && !predecessor_of(&pairing, namesake))
            pairing_link(&pairing, member, namesake);
    }
    return pairing;
}

void pairing_link(Pairing *pairing, const Member *old, const Member *new) {
    pairing->successors[old - pairing->old.items] = new;
    pairing->predecessors[new - pairing->new.items] = old;
}

void pairing_free(Pairing *pairing) {
    free(pairing->successors);
    free(pairing->predecessors);
}

const Member *pairing_first_out_of_order(const Pairing *pairing) {
    const Member *found = NULL, *earliest = NULL;
    for (size_t i = pairing->old.count; i-- > 0;) {
        const Member *successor = pairing->successors[i];
        if (successor && earliest && successor > earliest)
            found = &pairing->old.items[i];
        else if (successor)
            earliest = successor;
    }
    return found;
}
