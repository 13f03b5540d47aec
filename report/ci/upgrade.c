/* An upgrade as alerts: on the user's own lines, and without --used-by on each change too. */
#include "report/ci/alerts.h"
#include "report/wording.h"

static const AlertRule use_rules[] = {
    [USE_EFFECT_FAILS] = {"use-blocked",
                          "The use works with the old releases and fails with the new.",
                          "Change the use, or keep the old release.", ALERT_ERROR},
    [USE_EFFECT_SHIFTS] = {"use-shifted", "The use still works, but means something else.",
                           "Check that the new meaning is the one that you want.", ALERT_WARNING},
    [USE_EFFECT_UNDECIDED] = {"use-at-risk", "A breaking change touches the use, and may break it.",
                              "Read the change, and test the use.", ALERT_WARNING},
    [USE_EFFECT_UNCHECKED] = {"use-unchecked", "The releases do not tell whether this use works.",
                              "Test the use.", ALERT_NOTE},
};

static AlertLevel level_of(const UpgradeView *view, const AffectedUse *use) {
    if (use->effect == USE_EFFECT_UNCHECKED || !use->change.impact)
        return ALERT_NOTE;
    bool counts = !use->user || use_is_blocker(use);
    return counts && change_severity(&use->change) >= view->common.threshold ? ALERT_ERROR
                                                                             : ALERT_WARNING;
}

static void add_uses(Alerts *alerts, const UpgradeView *view, const PackageUpgrade *package,
                     const AffectedUses *uses, AlertLevel level) {
    FOR_EACH (use, *uses) {
        if (level_of(view, use) != level)
            continue;
        const Problem *problem = &use->problem;
        AUTO(text_free) Text message = {0};
        alert_add_line(&message, "",
                       str_format("%s: %s", problem->name, word_use_reason(package, use)));
        alert_add_line(&message, "With: ", word_package_move(view, package));
        if (use->user)
            alert_add_line(
                &message, "Used by: ",
                str_format("%s, %s", use->user, word_place(problem->file, problem->line)));
        alert_add_line(&message, "Stage: ", problem->stage ? stage_name(problem->stage) : NULL);
        alert_add_line(&message, "Fix: ", word_use_fix(package, use));
        alerts_add(alerts, (Alert){.rule = use_rules[use->effect],
                                   .level = level,
                                   .severity = use->change.name ? change_severity(&use->change) : 0,
                                   .subject = problem->name,
                                   .message = text_intern(&message),
                                   .file = use->user ? NULL : use_path(use, &view->use_paths),
                                   .line = use->user ? 0 : problem->line});
    }
}

static Str word_summary(const UpgradeView *view) {
    Decision decision = upgrade_decision(view);
    AUTO(text_free) Text summary = {0};
    alert_add_line(&summary, "", str_format("%s. %s", decision.heading, decision.reason));
    alert_add_line(&summary, "Verdict: ", word_upgrade_verdict(view->upgrade));
    if (view->upgrade->is_of_stacks)
        alert_add_line(&summary, "Packages: ", word_package_counts(view->upgrade));
    return text_intern(&summary);
}

Alerts alerts_from_upgrade(const UpgradeView *view, bool with_compatible) {
    const Upgrade *upgrade = view->upgrade;
    Str title = str_format("%s → %s", upgrade_title(view, SIDE_OLD), upgrade_title(view, SIDE_NEW));
    Alerts alerts = {.status = upgrade_status(view),
                     .title = word_clipped(title, ALERT_LINE_BYTES / 2),
                     .summary = word_summary(view),
                     .home = view->common.new_label};
    AUTO_VEC PackageRefs packages = packages_worst_first(upgrade);
    for (AlertLevel level = 0; level < ALERT_LEVEL_COUNT; level++) {
        FOR_EACH (package, packages) {
            add_uses(&alerts, view, *package, &(*package)->uses, level);
            add_uses(&alerts, view, *package, &(*package)->unchecked, level);
        }
        FOR_EACH (package, packages) {
            DiffView own = upgrade_package_view(view, *package);
            alerts.package = upgrade->is_of_stacks ? word_package_move(view, *package) : NULL;
            if (!upgrade->has_consumer)
                alerts_add_changes(&alerts, &own, level, with_compatible);
            alerts_add_unread_parts(&alerts, &own, level);
            alerts.package = NULL;
        }
        alerts_explain_status(&alerts);
    }
    AUTO_VEC StrVec notes = word_upgrade_notes(upgrade, ALERT_LINE_BYTES / 2);
    FOR_EACH (note, notes)
        VEC_PUSH(&alerts.gaps, word_clipped(*note, ALERT_LINE_BYTES));
    return alerts;
}
