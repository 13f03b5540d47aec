#include "results/explanation.h"

bool explanation_has_cause(const Explanation *explanation) {
    FOR_EACH (error, *explanation)
        FOR_EACH (diagnosis, error->diagnoses)
            if (diagnosis_has_cause(diagnosis))
                return true;
    return false;
}

void explanation_free(Explanation *explanation) {
    FOR_EACH (error, *explanation) {
        FOR_EACH (diagnosis, error->diagnoses) {
            VEC_FREE(&diagnosis->works);
            VEC_FREE(&diagnosis->fails);
        }
        VEC_FREE(&error->diagnoses);
    }
    VEC_FREE(explanation);
}
