#include "signatures/diff/idioms.h"

static void drop_from(Change *change, Circumstances off) {
    if (change->circumstances & off) {
        change->circumstances &= ~off;
        change_classify(change);
    }
}

void diff_drop_idioms(Diff *diff, Circumstances off) {
    if (!off)
        return;
    FOR_EACH (change, diff->changes) {
        drop_from(change, off);
        if (change->cause) /* a copy that the diff owns */
            drop_from((Change *)change->cause, off);
    }
    VEC_SORT(&diff->changes, change_compare);
}
