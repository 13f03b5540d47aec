/* Orders and groups the result of `compat` for people to read. */
#include "report/compat_report.h"
#include "report/wording.h"

static int gravity_of(const PackageFit *fit) {
    if (fit_fails(fit))
        return fit->blockers.count && fit->blockers.items->problem.stage == STAGE_IMPORT ? 4 : 3;
    return fit->blockers.count ? 2 : fit->risks.count || fit->unchecked.count;
}

FitRefs fits_worst_first(const Compatibility *result) {
    FitRefs fits = {0};
    for (int gravity = 4; gravity >= 0; gravity--)
        FOR_EACH (fit, result->packages)
            if (gravity_of(fit) == gravity)
                VEC_PUSH(&fits, fit);
    return fits;
}

static void add_use(UseGroups *groups, Map *numbers, UseGroup use, Str place) {
    size_t *number =
        map_counter(numbers, str_format("%s\n%s\n%s", use.name, use.reason, use.versions));
    if (!*number || !groups->items) {
        VEC_PUSH(groups, use);
        *number = groups->count;
    }
    VEC_PUSH(&groups->items[*number - 1].places, place);
}

UseGroups group_blockers(const BlockerVec *blockers) {
    UseGroups groups = {0};
    AUTO(map_free) Map numbers = {0};
    FOR_EACH (blocker, *blockers) {
        const Problem *problem = &blocker->problem;
        add_use(&groups, &numbers,
                (UseGroup){problem->name,
                           word_problem(problem),
                           word_ranges(&blocker->versions),
                           problem->stage,
                           {0}},
                word_place(problem->file, problem->line));
    }
    return groups;
}

UseGroups group_risks(const PackageFit *fit) {
    UseGroups groups = {0};
    AUTO(map_free) Map numbers = {0};
    FOR_EACH (risk, fit->risks)
        add_use(
            &groups, &numbers,
            (UseGroup){risk->name, word_risk(risk), word_ranges(&risk->versions), risk->stage, {0}},
            word_place(risk->file, risk->line));
    return groups;
}

void use_groups_free(UseGroups *groups) {
    FOR_EACH (group, *groups)
        VEC_FREE(&group->places);
    VEC_FREE(groups);
}

Str word_other_places(const UseGroup *group) {
    size_t others = group->places.count - 1;
    return others ? str_format(" and %s", word_count(others, "other place")) : "";
}
