/* Gathers the findings of the checks, one for each cause, and puts them in order. */
#include "workflows/doctor/exam.h"

#include <inttypes.h>
#include <xxhash.h>

static StackMember member_of(const InstalledPackage *package) {
    return (StackMember){package->distribution->package, package->distribution->version,
                         package->distribution->is_conda};
}

static Str place_of(const Problem *problem) {
    return problem->line ? str_format("%s:%u", problem->file, problem->line) : problem->file;
}

/* No version or line is part of it, so an accept entry outlasts an upgrade that changes nothing. */
static Str id_of(const StackProblem *shown) {
    Str key =
        str_format("%s\n%s\n%s\n%s", problem_kind_name(shown), shown->consumer.package,
                   shown->provider.package ? shown->provider.package : "", shown->problem.name);
    return str_format("%012" PRIx64, (uint64_t)XXH3_64bits(key, str_length(key)) >> 16);
}

size_t exam_add(Exam *exam, StackFinding finding) {
    StackProblem *shown = &finding.shown;
    shown->consumer = finding.consumer ? member_of(finding.consumer) : shown->consumer;
    shown->provider = finding.provider ? member_of(finding.provider) : shown->provider;
    shown->id = id_of(shown);
    /* A module that makes its names is one doubt, however many of them are used. */
    bool is_made = shown->problem.cause == CAUSE_DYNAMIC && python_parent(shown->problem.name);
    size_t *number =
        map_counter(&exam->numbers, is_made ? str_format("%s %s.", shown->consumer.package,
                                                         python_parent(shown->problem.name))
                                            : str_format("%s %d", shown->id, finding.is_unchecked));
    if (!*number) {
        VEC_PUSH(&exam->findings, finding);
        return *number = exam->findings.count;
    }
    StackProblem *known = &exam_finding(exam, *number)->shown;
    Problem later = shown->problem;
    if (later.name != known->problem.name)
        VEC_PUSH(&known->other_names, later.name);
    if (later.stage < known->problem.stage) {
        later = known->problem;
        known->problem = shown->problem;
    }
    Str place = place_of(&later);
    if (later.stage <= exam->request->last_stage && place != place_of(&known->problem) &&
        !str_vec_contains(&known->places, place))
        VEC_PUSH(&known->places, place);
    FOR_EACH (name, shown->other_names)
        VEC_PUSH(&known->other_names, *name);
    stack_problem_free(shown);
    return *number;
}

static int compare_problems(const void *left_item, const void *right_item) {
    const StackProblem *left = left_item, *right = right_item;
    int order = ORDER_OF(left->problem.stage, right->problem.stage);
    order = order ? order : ORDER_OF(right->imports.count, left->imports.count);
    order = order ? order : str_compare(left->consumer.package, right->consumer.package);
    order = order ? order : str_compare(left->problem.file, right->problem.file);
    order = order ? order : ORDER_OF(left->problem.line, right->problem.line);
    return order ? order : str_compare(left->problem.name, right->problem.name);
}

/* Where two packages have overwritten each other's files, what they lack of each other is no news.
 */
static void fold_into_clashes(Exam *exam) {
    FOR_EACH (clash, exam->findings) {
        if (clash->shown.problem.cause != CAUSE_SAME_FILE)
            continue;
        FOR_EACH (finding, exam->findings) {
            const InstalledPackage *user = finding->consumer, *used = finding->provider;
            if (finding == clash || (user != clash->consumer && user != clash->provider) ||
                (used != clash->consumer && used != clash->provider) || finding->is_unchecked ||
                finding->shown.problem.cause == CAUSE_SAME_FILE)
                continue;
            FOR_EACH (root, finding->shown.imports)
                VEC_PUSH(&clash->shown.imports, *root);
            FOR_EACH (package, finding->shown.breaks)
                VEC_PUSH(&clash->shown.breaks, *package);
            finding->shown.problem.stage = STAGE_COUNT;
        }
    }
}

void exam_conclude(Exam *exam, StackHealth *health) {
    fold_into_clashes(exam);
    FOR_EACH (finding, exam->findings) {
        StackProblem *shown = &finding->shown;
        size_t proven = map_number(&exam->numbers, str_format("%s 0", shown->id));
        if (shown->problem.stage > exam->request->last_stage || (finding->is_unchecked && proven))
            continue;
        str_sort_unique(&shown->other_names);
        str_sort_unique(&shown->imports);
        str_sort_unique(&shown->breaks);
        VEC_PUSH(finding->is_unchecked ? &health->unchecked : &health->problems, *shown);
        *shown = (StackProblem){0};
    }
    VEC_SORT(&health->problems, compare_problems);
    VEC_SORT(&health->unchecked, compare_problems);
}
