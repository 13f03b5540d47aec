#include "report/verdict.h"

#include "report/wording.h"

GateStatus diff_view_status(const DiffView *view) {
    if (view->gate)
        return view->gate->status;
    if (diff_verdict(view->diff) >= view->threshold)
        return GATE_FAILED;
    bool is_sure = view->is_strict ? diff_is_complete(view->diff) : view->diff->evidence != 0;
    return is_sure && !view->lacks_required ? GATE_PASSED : GATE_UNSURE;
}

Severity verdict_with_accepted(const Diff *diff) {
    FOR_EACH (change, diff->changes)
        if (change_is_listed(change, false))
            return change_severity(change);
    return SEVERITY_NONE;
}

bool verdict_hides_accepted(const Diff *diff) {
    Severity verdict = diff_verdict(diff), worst = verdict_with_accepted(diff);
    return verdict <= SEVERITY_RISK && worst >= SEVERITY_RISK && worst > verdict;
}

Str word_accepted_verdict(const DiffView *view, const Outline *outline) {
    if (!view->gate || !verdict_hides_accepted(view->diff))
        return NULL;
    size_t risks = outline->counts[SEVERITY_RISK];
    return str_format("accepted %s (%s%s%s)", severity_names[verdict_with_accepted(view->diff)],
                      word_count(view->gate->accepted, "accepted change"), risks ? ", " : "",
                      risks ? word_count(risks, "risk") : "");
}

Str word_verdict(const DiffView *view, const Outline *outline) {
    Severity verdict = diff_verdict(view->diff);
    const char *doubt = view->lacks_required            ? "; required evidence is missing"
                        : diff_unread_count(view->diff) ? "; incomplete"
                                                        : "";
    Str accepted = word_accepted_verdict(view, outline);
    if (accepted)
        return str_format("Verdict: %s%s", accepted, doubt);
    if (verdict)
        return str_format("Verdict: %s (%s)%s", severity_names[verdict],
                          word_severity_counts(outline->counts), doubt);
    if (diff_view_status(view) == GATE_UNSURE || !diff_is_complete(view->diff))
        return str_format("Verdict: could not tell%s", doubt);
    return str_intern(view->gate && view->gate->accepted ? "Verdict: only accepted changes"
                                                         : "Verdict: no changes");
}

Str word_gap_place(const DiffGap *gap) {
    return gap->line ? word_place(gap->gap.subject, gap->line) : gap->gap.subject;
}

Str word_gap(const DiffGap *gap) {
    Str subject = word_gap_place(gap);
    return str_format("In the %s release%s%s: %s", gap->side == SIDE_OLD ? "old" : "new",
                      subject ? ", " : "", subject ? subject : "", gap->gap.reason);
}
