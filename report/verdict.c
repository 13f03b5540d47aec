#include "report/verdict.h"

#include "report/wording.h"

GateStatus diff_view_status(const DiffView *view) {
    if (view->gate)
        return view->gate->status;
    if (diff_verdict(view->diff) >= view->threshold)
        return GATE_FAILED;
    return view->diff->evidence && !view->lacks_required ? GATE_PASSED : GATE_UNSURE;
}

Str word_verdict(const DiffView *view, const Outline *outline) {
    Severity verdict = diff_verdict(view->diff);
    const char *doubt = view->lacks_required ? "; required evidence is missing" : "";
    if (verdict)
        return str_format("Verdict: %s (%s)%s", severity_names[verdict],
                          word_severity_counts(outline->counts), doubt);
    if (diff_view_status(view) == GATE_UNSURE)
        return str_format("Verdict: could not tell%s", doubt);
    return str_intern(view->gate && view->gate->accepted ? "Verdict: only accepted changes"
                                                         : "Verdict: no changes");
}

Str word_gap(const DiffGap *gap) {
    Str subject = gap->gap.subject;
    return str_format("In the %s release%s%s: %s", gap->side == SIDE_OLD ? "old" : "new",
                      subject ? ", " : "", subject ? subject : "", gap->gap.reason);
}
