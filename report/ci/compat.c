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
static const AlertRule loose = {"requirement-loose",
                                "A declared requirement admits versions with which the code fails.",
                                "Narrow the requirement to the versions that work.", ALERT_WARNING};

static void add_uses(Alerts *alerts, const PackageFit *fit, const BlockerVec *uses, AlertRule rule,
                     AlertLevel level) {
    Str history = word_history(fit->package, fit->variant);
    FOR_EACH (use, *uses) {
        const Objection *objection = &use->objection;
        AUTO(text_free) Text message = {0};
        alert_add_line(&message, level == ALERT_NOTE ? "Unchecked: " : "Blocked: ",
                       str_format("%s: %s", objection->name, word_objection(objection)));
        alert_add_line(&message,
                       "With: ", str_format("%s %s", history, word_ranges(&use->versions)));
        alert_add_line(&message, "No known blocker: ", word_ranges(&fit->works));
        alerts_add(alerts, (Alert){.rule = rule,
                                   .level = level,
                                   .subject = objection->name,
                                   .message = text_intern(&message),
                                   .file = objection->file,
                                   .line = objection->line});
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
        alert_add_line(&summary, "Package ", word_fit(result, &result->packages.items[i]));
    if (count > MOST_SUMMARIZED)
        alert_add_line(&summary, "And ", word_count(count - MOST_SUMMARIZED, "more package"));
    if (result->gaps.count)
        alert_add_line(&summary, "Not read in full: ", word_count(result->gaps.count, "file"));
    return text_intern(&summary);
}

Alerts alerts_from_compat(const Compatibility *result, Str consumer) {
    Alerts alerts = {.status = compat_fails(result) ? GATE_FAILED : GATE_PASSED,
                     .title = str_intern("compat"),
                     .summary = word_summary(result),
                     .home = consumer};
    FOR_EACH (fit, result->packages)
        if (fit_fails(result, fit))
            add_uses(&alerts, fit, &fit->blockers, blocked, ALERT_ERROR);
    alerts_explain_status(&alerts);
    FOR_EACH (fit, result->packages) {
        add_requirements(&alerts, fit);
        if (!fit_fails(result, fit))
            add_uses(&alerts, fit, &fit->blockers, blocked, ALERT_WARNING);
    }
    FOR_EACH (fit, result->packages)
        add_uses(&alerts, fit, &fit->unchecked, unchecked, ALERT_NOTE);
    FOR_EACH (gap, result->gaps)
        VEC_PUSH(&alerts.gaps,
                 word_clipped(str_format("Not read in full: %s: %s", gap->subject, gap->reason),
                              ALERT_LINE_BYTES));
    return alerts;
}
