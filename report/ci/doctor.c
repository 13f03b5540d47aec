/* What is wrong with a stack, as alerts on the installed files. */
#include "report/doctor_report.h"
#include "report/gate_wording.h"
#include "report/wording.h"

static void add_problem(Alerts *alerts, const StackProblem *problem) {
    AUTO(text_free) Text message = {0};
    alert_add_line(&message, "Problem: ", word_need(problem));
    AUTO_VEC ProblemNotes notes = word_problem_notes(problem, ALERT_LINE_BYTES / 2);
    FOR_EACH (note, notes)
        alert_add_line(&message, str_format("%s: ", note->label), note->text);
    AlertRule rule = {problem_kind_name(problem),
                      "An installed package needs something that the others do not offer.",
                      "Install versions that fit, or accept the problem in .sigtrail.yml.",
                      ALERT_ERROR};
    alerts_add(
        alerts,
        (Alert){.rule = rule,
                .level = problem->accepted ? ALERT_NOTE : ALERT_ERROR,
                .id = problem->id,
                .subject = str_format("%s: %s", problem->consumer.package, problem->problem.name),
                .message = text_intern(&message),
                .file = problem->problem.file,
                .line = problem->problem.line,
                .acceptance = problem->accepted ? word_clipped(word_acceptance(problem->accepted),
                                                               ALERT_LINE_BYTES)
                                                : NULL});
}

Alerts alerts_from_health(const StackHealth *health) {
    Alerts alerts = {.status = health_status(health),
                     .title = str_intern("doctor"),
                     .summary = word_clipped(word_stack_health(health), ALERT_LINE_BYTES),
                     .home = health->label};
    FOR_EACH (problem, health->problems)
        if (!problem->accepted)
            add_problem(&alerts, problem);
    alerts_explain_status(&alerts);
    FOR_EACH (problem, health->problems)
        if (problem->accepted)
            add_problem(&alerts, problem);
    AUTO_VEC StrVec gaps = {0};
    FOR_EACH (entry, health->stale)
        VEC_PUSH(&gaps, word_stale_entry(*entry));
    FOR_EACH (gap, health->gaps)
        VEC_PUSH(&gaps, str_format("Not read in full: %s: %s", gap->subject, gap->reason));
    FOR_EACH (doubt, health->unchecked)
        VEC_PUSH(&gaps, str_format("Not checked: %s", word_doubt(doubt)));
    FOR_EACH (gap, gaps)
        VEC_PUSH(&alerts.gaps, word_clipped(*gap, ALERT_LINE_BYTES));
    return alerts;
}
