#include "results/health.h"

#define AS_PROBLEM_NAME(id, name) name,
const char *const problem_kinds[PROBLEM_KIND_COUNT] = {PROBLEM_KINDS(AS_PROBLEM_NAME)};

ProblemKind problem_kind(Cause cause) {
    switch (cause) {
    case CAUSE_MODULE_MISSING:
    case CAUSE_NOT_INSTALLED:
    case CAUSE_NO_METADATA:
    case CAUSE_NOT_PINNED:
    case CAUSE_FILE_MISSING:
        return PROBLEM_MODULE;
    case CAUSE_OTHER_PYTHON:
    case CAUSE_PYTHON_OLD:
    case CAUSE_NEWER_SYNTAX:
    case CAUSE_NEWER_TYPES:
    case CAUSE_PYTHON_NEW:
    case CAUSE_LEFT_OUT:
        return PROBLEM_PYTHON;
    case CAUSE_KEYWORD_UNKNOWN:
    case CAUSE_ARGUMENT_MISSING:
    case CAUSE_ARGUMENT_TWICE:
    case CAUSE_ARGUMENT_COUNT:
    case CAUSE_NOT_GENERIC:
        return PROBLEM_CALL;
    case CAUSE_REFUSED:
        return PROBLEM_REFUSED;
    case CAUSE_SONAME_MISSING:
    case CAUSE_LIBRARY_MISSING:
    case CAUSE_ARCHITECTURE:
    case CAUSE_NOT_OFFERED:
        return PROBLEM_LIBRARY;
    case CAUSE_SYMBOL_MISSING:
    case CAUSE_NODE_MISSING:
    case CAUSE_STRING_ABI:
    case CAUSE_UP_TO_HOST:
        return PROBLEM_SYMBOL;
    case CAUSE_MODULE_ABI:
    case CAUSE_OTHER_BUILD:
        return PROBLEM_ABI;
    case CAUSE_NO_GPU_CODE:
        return PROBLEM_GPU;
    case CAUSE_SAME_FILE:
    case CAUSE_SAME_LIBRARY:
        return PROBLEM_DUPLICATE;
    default:
        return PROBLEM_NAME;
    }
}

size_t health_open_problems(const StackHealth *health) {
    size_t count = 0;
    FOR_EACH (problem, health->problems)
        count += !problem->accepted;
    return count;
}

GateStatus health_status(const StackHealth *health) {
    if (health_open_problems(health))
        return GATE_FAILED;
    bool is_open = health->gaps.count > 0;
    FOR_EACH (doubt, health->unchecked)
        is_open |= !doubt->accepted;
    return health->must_be_complete && is_open ? GATE_UNSURE : GATE_PASSED;
}

void stack_problem_free(StackProblem *problem) {
    VEC_FREE(&problem->places);
    VEC_FREE(&problem->other_names);
    VEC_FREE(&problem->imports);
    VEC_FREE(&problem->breaks);
    VEC_FREE(&problem->fixes);
}

void health_free(StackHealth *health) {
    FOR_EACH (problem, health->problems)
        stack_problem_free(problem);
    FOR_EACH (problem, health->unchecked)
        stack_problem_free(problem);
    VEC_FREE(&health->problems);
    VEC_FREE(&health->unchecked);
    VEC_FREE(&health->packages);
    VEC_FREE(&health->gaps);
    VEC_FREE(&health->stale);
}
