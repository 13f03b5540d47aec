/* The sentences that all formats of `explain` share. */
#include "report/explain_report.h"

#include "report/wording.h"
#include "results/history.h"
#include "support/path.h"

static const char *abi_name(Str abi) {
    return str_equal(abi, "cxx11") ? "the C++11" : "the old";
}

Str word_diagnosis(const Diagnosis *diagnosis) {
    static const char *const verbs[] = {[REASON_REMOVED] = "was removed",
                                        [REASON_ADDED] = "was added",
                                        [REASON_CHANGED] = "changed",
                                        [REASON_MOVED] = "moved"};
    Str subject = spell_subject(diagnosis->name, diagnosis->member, diagnosis->member_kind);
    Str package = diagnosis->package;
    switch (diagnosis->reason) {
    case REASON_STRING_ABI:
        return str_format("not a matter of versions: the caller of %s was built with %s "
                          "std::string ABI, and %s with %s one",
                          subject, abi_name(diagnosis->before), package,
                          abi_name(diagnosis->after));
    case REASON_ALL_WORK:
        return str_format("unknown: no stored release of %s gives this error for %s", package,
                          subject);
    case REASON_NONE_WORKS:
        return str_format("unknown: no stored release of %s has %s as it is used here", package,
                          subject);
    case REASON_NO_EVIDENCE:
        return str_format("unknown: what is stored of %s does not decide this use of %s", package,
                          subject);
    case REASON_NOT_STORED:
        return package ? str_format("unknown: %s may belong to %s, which is not stored", subject,
                                    package)
                       : str_format("unknown: no stored package has %s", subject);
    default:
        return str_format("%s %s %s %s %s (%s %s)", subject, verbs[diagnosis->reason],
                          diagnosis->skips_releases ? "by" : "in", package, diagnosis->version,
                          diagnosis->skips_releases ? "what is stored does not tell for those after"
                                                    : "the stored release before it is",
                          diagnosis->previous);
    }
}

Str word_position(const Diagnosis *diagnosis) {
    static const char *const verdicts[] = {
        [POSITION_TOO_OLD] = "is too old",
        [POSITION_TOO_NEW] = "is too new",
        [POSITION_BETWEEN] = "falls in a gap: older and newer releases work",
        [POSITION_EITHER] = "is too new, unless it is older than all that work",
        [POSITION_WORKS] = "should work, so another copy may be in use",
    };
    if (diagnosis->position == POSITION_UNKNOWN)
        return NULL;
    return str_format(
        "the installed %s%s%s %s", diagnosis->package, diagnosis->installed ? " " : "",
        diagnosis->installed ? diagnosis->installed : "", verdicts[diagnosis->position]);
}

static Str word_search(const Diagnosis *diagnosis) {
    if (diagnosis->reason == REASON_NOT_STORED)
        return str_format("run 'sigtrail track %s'%s, then ask again", diagnosis->track,
                          diagnosis->package ? "" : " if that is the package's name");
    if (diagnosis->lacks_call)
        return str_intern("ask again with the 'Invoked with' line, to learn which versions work");
    Str more = diagnosis->track
                   ? str_format("store more versions with 'sigtrail track %s'", diagnosis->track)
                   : str_format("store more versions of %s", diagnosis->package);
    if (diagnosis->reason == REASON_ALL_WORK)
        return str_format("check that %s is installed and found, or %s", diagnosis->package, more);
    return more;
}

static Str word_install(const ExplainedError *error, const Diagnosis *diagnosis) {
    Str install = str_format("install '%s%s'", diagnosis->package, diagnosis->specifier);
    if (!error->importer || diagnosis->reason != REASON_ADDED)
        return install;
    return str_format("%s, which defines what %s needs", install, path_basename(error->importer));
}

Str word_fix(const ExplainedError *error, const Diagnosis *diagnosis) {
    if (diagnosis->reason == REASON_STRING_ABI)
        return str_format("rebuild the extension with -D_GLIBCXX_USE_CXX11_ABI=%d, or install a "
                          "build of %s with %s ABI",
                          str_equal(diagnosis->after, "cxx11"), diagnosis->package,
                          abi_name(diagnosis->before));
    Str other = diagnosis->specifier ? word_install(error, diagnosis) : word_search(diagnosis);
    Str own = diagnosis->hint.kind == HINT_REBUILD
                  ? str_format("rebuild the extension against the installed %s", diagnosis->package)
                  : word_hint(diagnosis->hint);
    return own ? str_format("%s%s %s", own, ends_with(own, ".") ? " Or" : "; or", other) : other;
}
