/* Words and groups the uses that an upgrade affects. */
#include "report/compat_report.h"
#include "report/doctor_report.h"
#include "report/upgrade_report.h"
#include "report/wording.h"

const char *word_use_effect(UseEffect effect) {
    static const char *const words[] = {[USE_EFFECT_FAILS] = "fails",
                                        [USE_EFFECT_SHIFTS] = "shifts",
                                        [USE_EFFECT_UNDECIDED] = "undecided",
                                        [USE_EFFECT_UNCHECKED] = "unchecked",
                                        [USE_EFFECT_FAILED] = "already broken"};
    return words[effect];
}

Str word_use_reason(const PackageUpgrade *package, const AffectedUse *use) {
    const Problem *problem = &use->problem;
    if (use->diagnosis)
        return word_need(use->diagnosis);
    if (problem->cause == CAUSE_NEVER_SEEN)
        return str_intern("neither release has it");
    if (problem->cause == CAUSE_OTHER_PACKAGE && problem->subject)
        return str_format("it depends on %s, which was not read", problem->subject);
    if (problem->cause && use->effect == USE_EFFECT_UNDECIDED)
        return str_format("%s, but %s", rules[use->change.kind].kind, word_problem(problem));
    if (problem->cause)
        return word_problem(problem);
    Str version = package->versions[SIDE_NEW];
    return word_risk(&(Risk){.kind = use->change.kind,
                             .changed = use->change.name,
                             .member = use->change.member,
                             .version = version ? version : "the new release",
                             .shift = use->shift});
}

Str word_use_fix(const PackageUpgrade *package, const AffectedUse *use) {
    Str name = package->old_package ? package->old_package : package->package;
    Str old = package->versions[SIDE_OLD];
    Str keep = name && old ? str_format("keep %s %s", name, old) : "keep the old release";
    if (use->diagnosis)
        return word_remedy(use->diagnosis);
    if (!use->change.name)
        return NULL;
    if (package->status == PACKAGE_REMOVED)
        return keep;
    if (use->user)
        return str_format("take a release of %s that fits, or %s", use->user, keep);
    /* The reason already quotes the deprecation. */
    Str hint = use->shift.kind == SHIFT_DEPRECATED ? NULL : word_hint(use->hint);
    if (hint || use->effect != USE_EFFECT_FAILS)
        return hint;
    const Problem *problem = &use->problem;
    Str edit = !problem->line                             ? "rebuild against the new release"
               : problem->cause == CAUSE_KEYWORD_UNKNOWN  ? str_format("drop %s", problem->subject)
               : problem->cause == CAUSE_ARGUMENT_MISSING ? str_format("pass %s", problem->subject)
               : problem->cause == CAUSE_GPU_DROPPED      ? str_format("drop %s", problem->name)
                                                          : "change the use";
    return str_format("%s, or %s", edit, keep);
}

Str use_path(const AffectedUse *use, const Map *paths) {
    Str path = paths && !use->user ? map_get(paths, use->problem.file) : NULL;
    return path ? path : use->problem.file;
}

AffectedGroups group_affected(const PackageUpgrade *package, const AffectedUses *uses,
                              const Map *paths) {
    AffectedGroups groups = {0};
    AUTO(map_free) Map numbers = {0};
    FOR_EACH (use, *uses) {
        Str reason = word_use_reason(package, use);
        size_t *number =
            map_counter(&numbers, str_format("%s\n%s\n%s\n%d", use->problem.name, reason,
                                             use->user ? use->user : "", use_is_blocker(use)));
        if (!*number || !groups.items) {
            VEC_PUSH(&groups, (AffectedGroup){use, reason, word_use_fix(package, use), {0}});
            *number = groups.count;
        }
        StrVec *places = &groups.items[*number - 1].places;
        Str place = word_place(use_path(use, paths), use->problem.line);
        if (!places->count || VEC_LAST(*places) != place)
            VEC_PUSH(places, place);
    }
    return groups;
}

void affected_groups_free(AffectedGroups *groups) {
    FOR_EACH (group, *groups)
        VEC_FREE(&group->places);
    VEC_FREE(groups);
}

Str word_group_rest(const AffectedGroup *group) {
    const AffectedUse *use = group->first;
    return str_format("%s%s%s%s%s", word_other_places(&(UseGroup){.places = group->places}),
                      use->problem.stage ? ", " : "",
                      use->problem.stage ? word_stage(use->problem.stage) : "",
                      use->user ? ", in " : "", use->user ? use->user : "");
}
