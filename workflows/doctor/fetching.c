/* Fetches the releases that may mend a problem, until the nearest one that does is known. */
#include "db/history/views.h"
#include "signatures/versions/package_name.h"
#include "workflows/doctor/exam.h"
#include "workflows/fetch/leads.h"

#include <string.h>

typedef struct FixQuestion {
    Exam *exam;
    const StackFinding *finding;
    FixBasis basis;
    Str installed;
} FixQuestion;

static Str fixing_version(const StackFinding *finding, FixBasis basis) {
    FOR_EACH (fix, finding->shown.fixes)
        if (fix->basis == basis && strstr(fix->requirement, "=="))
            return str_intern(strstr(fix->requirement, "==") + strlen("=="));
    return NULL;
}

/* The fix is the nearest stored release that works, so the next towards the installed one fails. */
static Border border_of(const History *history, Str fix, Str installed) {
    bool is_older = version_compare_loosely(fix, installed) < 0;
    Border border = is_older ? (Border){fix, installed} : (Border){installed, fix};
    FOR_EACH (version, history->versions)
        if (version_compare_loosely(*version, border.older) > 0 &&
            version_compare_loosely(*version, border.newer) < 0)
            *(is_older ? &border.newer : &border.older) = *version;
    return border;
}

static Error *judge_fix(void *context, Db *db, Selection history, Progress *progress) {
    FixQuestion *question = context;
    AUTO(stored_histories_close) StoredHistories stored = {0};
    TRY(stored_histories_open(db, history, &stored));
    find_fixes_anew(question->exam, db, &stored.histories);
    Str fix = fixing_version(question->finding, question->basis);
    progress->is_relevant = true;
    progress->is_answered = fix != NULL;
    if (fix && question->installed && stored.histories.count)
        VEC_PUSH(&progress->borders, border_of(stored.histories.items, fix, question->installed));
    progress->required = progress->borders.count;
    return stored_histories_failure(&stored);
}

static Error *search_member(Fetcher *fetcher, FixQuestion question, StackMember member) {
    const StackProblem *shown = &question.finding->shown;
    AUTO_VEC Leads leads = {0};
    Lead like = {.because = shown->problem.name,
                 .installed = member.version,
                 .evidence = shown->access == ACCESS_LOAD ? EVIDENCE_SYMBOLS : EVIDENCE_PYTHON};
    Str wanted = fetcher->request.load->package;
    if (!member.version || str_equal(member.package, "python") ||
        (wanted && !pypi_same_name(wanted, member.package)))
        return NULL;
    leads_of_package(fetcher, member.package, like, &leads);
    question.installed = member.version;
    /* If a package's newest release has not dropped a use, no earlier one is likely to have. */
    ReleaseSearch search = {judge_fix, &question,
                            .most_samples = question.basis == FIX_CONSUMER ? 1 : 0,
                            .skips_installed = true};
    return fetcher_search(fetcher, leads.items, &search);
}

Error *fetch_fixes(Exam *exam, Fetcher *fetcher) {
    FOR_EACH (finding, exam->findings) {
        const StackProblem *shown = &finding->shown;
        if (finding->is_unchecked || shown->problem.stage > exam->request->last_stage ||
            problem_kind(shown->problem.cause) == PROBLEM_DUPLICATE)
            continue;
        if (!fetches_unasked(fetcher) && shown->fixes.count)
            continue;
        TRY(fetcher_open_in(fetcher, exam->stack));
        TRY(search_member(fetcher, (FixQuestion){exam, finding, .basis = FIX_PROVIDER},
                          shown->provider));
        if (!fixing_version(finding, FIX_PROVIDER))
            TRY(search_member(fetcher, (FixQuestion){exam, finding, .basis = FIX_CONSUMER},
                              shown->consumer));
    }
    return NULL;
}
