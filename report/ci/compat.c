/* What blocks a consumer, as alerts on the consumer's own lines. */
#include "report/ci/alerts.h"
#include "report/compat_report.h"
#include "report/history_wording.h"
#include "report/wording.h"

enum { MOST_SUMMARIZED = 8 };

static const AlertRule blocked = {
    "use-blocked", "The code uses something that these versions of the package do not offer.",
    "Change the use, guard it by version, or require versions that work. 'sigtrail when NAME' "
    "shows the name's history.",
    ALERT_ERROR};
static const AlertRule unchecked = {
    "use-unchecked", "The stored releases do not tell whether this use works.",
    "Test the use, or store the releases with more evidence.", ALERT_NOTE};
static const AlertRule at_risk = {
    "use-at-risk",
    "The use means something else with these versions, or a breaking change touches it.",
    "Read the change with 'sigtrail when NAME', and test the use.", ALERT_NOTE};
static const AlertRule loose = {"requirement-loose",
                                "A declared requirement admits versions with which the code fails.",
                                "Narrow the requirement to the versions that work.", ALERT_WARNING};

static void add_uses(Alerts *alerts, const PackageFit *fit, const BlockerVec *uses, AlertRule rule,
                     AlertLevel level) {
    Str history = word_history(fit->package, fit->variant);
    FOR_EACH (use, *uses) {
        const Problem *problem = &use->problem;
        AUTO(text_free) Text message = {0};
        alert_add_line(&message, level == ALERT_NOTE ? "Unchecked: " : "Blocked: ",
                       str_format("%s: %s", problem->name, word_problem(problem)));
        alert_add_line(&message,
                       "With: ", str_format("%s %s", history, word_ranges(&use->versions)));
        if (problem->stage)
            alert_add_line(&message, "Stage: ", stage_name(problem->stage));
        alert_add_line(&message, "No known blocker: ", word_ranges(&fit->works));
        alerts_add(alerts, (Alert){.rule = rule,
                                   .level = level,
                                   .subject = problem->name,
                                   .message = text_intern(&message),
                                   .file = problem->file,
                                   .line = problem->line});
    }
}

static void add_risks(Alerts *alerts, const PackageFit *fit) {
    FOR_EACH (risk, fit->risks) {
        AUTO(text_free) Text message = {0};
        alert_add_line(&message, "At risk: ", str_format("%s: %s", risk->name, word_risk(risk)));
        alert_add_line(&message, "With: ",
                       str_format("%s %s", word_history(fit->package, fit->variant),
                                  word_ranges(&risk->versions)));
        alerts_add(alerts, (Alert){.rule = at_risk,
                                   .level = ALERT_NOTE,
                                   .subject = risk->name,
                                   .message = text_intern(&message),
                                   .file = risk->file,
                                   .line = risk->line});
    }
}

static void add_requirements(Alerts *alerts, const PackageFit *fit) {
    FOR_EACH (requirement, fit->loose_requirements) {
        Str message = str_format("The requirement %s admits failing versions: %s",
                                 requirement->text, word_ranges(&requirement->failing));
        alerts_add(alerts, (Alert){.rule = loose,
                                   .level = ALERT_WARNING,
                                   .subject = requirement->text,
                                   .message = word_clipped(message, ALERT_LINE_BYTES),
                                   .file = requirement->file,
                                   .line = requirement->line});
    }
}

static Str word_summary(const Compatibility *result) {
    AUTO(text_free) Text summary = {0};
    size_t count = result->packages.count;
    if (!count)
        alert_add_line(&summary, "", word_no_use(result));
    for (size_t i = 0; i < count && i < MOST_SUMMARIZED; i++)
        alert_add_line(&summary, "Package ", word_fit(&result->packages.items[i]));
    if (count > MOST_SUMMARIZED)
        alert_add_line(&summary, "And ", word_count(count - MOST_SUMMARIZED, "more package"));
    if (result->gaps.count)
        alert_add_line(&summary, "Not read in full: ", word_count(result->gaps.count, "file"));
    return text_intern(&summary);
}

Alerts alerts_from_compat(const Compatibility *result, Str consumer) {
    Alerts alerts = {.status = compat_status(result),
                     .title = str_intern("compat"),
                     .summary = word_summary(result),
                     .home = consumer};
    FOR_EACH (fit, result->packages)
        if (fit_fails(fit))
            add_uses(&alerts, fit, &fit->blockers, blocked, ALERT_ERROR);
    alerts_explain_status(&alerts);
    FOR_EACH (fit, result->packages) {
        add_requirements(&alerts, fit);
        if (!fit_fails(fit))
            add_uses(&alerts, fit, &fit->blockers, blocked, ALERT_WARNING);
    }
    FOR_EACH (fit, result->packages) {
        add_uses(&alerts, fit, &fit->unchecked, unchecked, ALERT_NOTE);
        add_risks(&alerts, fit);
    }
    if (result->unstored.count)
        VEC_PUSH(&alerts.gaps, word_clipped(word_unstored(result), ALERT_LINE_BYTES));
    FOR_EACH (gap, result->gaps)
        VEC_PUSH(&alerts.gaps,
                 word_clipped(str_format("Not read in full: %s: %s", gap->subject, gap->reason),
                              ALERT_LINE_BYTES));
    return alerts;
}
