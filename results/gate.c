#include "results/gate.h"

const char *const gate_status_names[] = {"passed", "failed", "unsure"};
const char *const bump_names[] = {"none", "patch", "minor", "major"};

void gate_free(Gate *gate) {
    VEC_FREE(&gate->acceptances);
    VEC_FREE(&gate->losses);
    VEC_FREE(&gate->stale_sonames);
}
