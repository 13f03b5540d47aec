#include "workflows/upgrade/health.h"

#include "packages/metadata.h"
#include "workflows/doctor/doctor.h"

static PackageUpgrade *row_named(const Upgrade *upgrade, Str name) {
    FOR_EACH (package, upgrade->packages)
        if (name && (pypi_same_name(package->package, name) ||
                     (package->old_package && pypi_same_name(package->old_package, name))))
            return package;
    return NULL;
}

/* That of the provider, unless only the consumer changed. NULL if --package leaves both out. */
static PackageUpgrade *row_to_blame(const Upgrade *upgrade, const StackProblem *problem) {
    PackageUpgrade *provider = row_named(upgrade, problem->provider.package),
                   *consumer = row_named(upgrade, problem->consumer.package);
    return provider && provider->status != PACKAGE_UNCHANGED ? provider : consumer;
}

static bool has_blocker_of(const PackageUpgrade *row, Str user) {
    FOR_EACH (use, row->uses)
        if (use->user == user && use_is_blocker(use) && !use->diagnosis)
            return true;
    return false;
}

static void add_blocker(const StackProblem *problem, UseCheck *check, PackageUpgrade *row) {
    AffectedUse use = {problem->problem, .user = problem->consumer.package, .diagnosis = problem};
    Space space = problem->access == ACCESS_LOAD ? SPACE_SYMBOL : SPACE_PYTHON;
    use.change = cause_of_last_resort(&use, space);
    FOR_EACH (package, check->changed)
        if (package->result == row)
            cause_find(&package->causes, &use, space);
    VEC_PUSH(&row->uses, use);
}

static bool concerns(const StackProblems *problems, Str package) {
    FOR_EACH (problem, *problems)
        if (problem->consumer.package == package || str_vec_contains(&problem->breaks, package))
            return true;
    return false;
}

/* With every package at hand it is known better what an import reaches and what the loader finds.
 */
static void drop_refuted_blockers(Upgrade *upgrade) {
    const StackHealth *health = &upgrade->health;
    FOR_EACH (package, upgrade->packages)
        FOR_EACH (use, package->uses)
            if (use->user && use_is_blocker(use) && !concerns(&health->problems, use->user) &&
                !concerns(&health->unchecked, use->user))
                use->problem.stage = STAGE_CALL;
}

Error *health_compare(const Stack stacks[2], const LoadOptions *options, UseCheck *check,
                      Upgrade *upgrade) {
    if (stacks[SIDE_OLD].kind == STACK_PINS || stacks[SIDE_NEW].kind == STACK_PINS)
        return NULL;
    DoctorRequest request = {STAGE_IMPORT, .database = options->database, .has_fixes = true,
                             .jobs = options->analysis.jobs};
    TRY(doctor_examine(&stacks[SIDE_NEW], &request, &upgrade->health));
    drop_refuted_blockers(upgrade);
    AUTO(health_free) StackHealth old = {0};
    request.has_fixes = false;
    if (upgrade->health.problems.count)
        TRY(doctor_examine(&stacks[SIDE_OLD], &request, &old));
    AUTO(map_free) Map known = {0};
    FOR_EACH (problem, old.problems)
        map_add(&known, problem->id);
    FOR_EACH (problem, upgrade->health.problems) {
        PackageUpgrade *row = row_to_blame(upgrade, problem);
        if (map_has(&known, problem->id))
            upgrade->lasting_problems++;
        else if (row && !has_blocker_of(row, problem->consumer.package))
            add_blocker(problem, check, row);
    }
    return NULL;
}
