#include "results/compatibility.h"

static void blockers_free(BlockerVec *blockers) {
    FOR_EACH (blocker, *blockers)
        VEC_FREE(&blocker->versions);
    VEC_FREE(blockers);
}

bool compatibility_is_complete(const Compatibility *compatibility) {
    FOR_EACH (fit, compatibility->packages)
        if (fit->unchecked.count || fit->risks.count)
            return false;
    return !compatibility->gaps.count && !compatibility->unstored.count;
}

void compatibility_free(Compatibility *compatibility) {
    FOR_EACH (fit, compatibility->packages) {
        VEC_FREE(&fit->works);
        VEC_FREE(&fit->fails);
        for (Stage stage = STAGE_IMPORT; stage < STAGE_COUNT; stage++)
            VEC_FREE(&fit->works_up_to[stage]);
        blockers_free(&fit->blockers);
        blockers_free(&fit->unchecked);
        FOR_EACH (risk, fit->risks)
            VEC_FREE(&risk->versions);
        VEC_FREE(&fit->risks);
        FOR_EACH (requirement, fit->loose_requirements)
            VEC_FREE(&requirement->failing);
        VEC_FREE(&fit->loose_requirements);
    }
    VEC_FREE(&compatibility->packages);
    VEC_FREE(&compatibility->stored_packages);
    VEC_FREE(&compatibility->unstored);
    VEC_FREE(&compatibility->gaps);
}
