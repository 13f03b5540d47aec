/* The sentences that all formats of `explain` share. */
#include "report/explain_report.h"

#include "report/wording.h"
#include "results/history.h"
#include "support/path.h"

enum { LIST_WIDTH = 50, MEGABYTE = 1000 * 1000 };

static const char *abi_name(Str abi) {
    return str_equal(abi, "cxx11") ? "the C++11" : "the old";
}

/* A change came "in" a release only if the one just before it is known not to have it. */
static Str word_boundary(const Diagnosis *diagnosis) {
    bool is_exact = !diagnosis->skips_releases && !diagnosis->skipped.count;
    return str_format("%s %s %s (%s %s)", is_exact ? "in" : "by", diagnosis->package,
                      diagnosis->version,
                      diagnosis->skips_releases ? "what is stored does not tell for those after"
                                                : "the stored release before it is",
                      diagnosis->previous);
}

Str word_diagnosis(const Diagnosis *diagnosis) {
    static const char *const verbs[] = {[REASON_REMOVED] = "was removed",
                                        [REASON_ADDED] = "was added",
                                        [REASON_CHANGED] = "changed",
                                        [REASON_MOVED] = "moved"};
    if (diagnosis->fact.kind)
        return word_fact(diagnosis);
    Str subject = spell_subject(diagnosis->name, diagnosis->member, diagnosis->member_kind);
    Str package = diagnosis->package;
    if (diagnosis->importer && diagnosis_has_cause(diagnosis))
        subject = str_format("the import of %s by %s", subject, diagnosis->importer);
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
        return str_format("unknown: %s may belong to %s, which is not stored", subject, package);
    default:
        return str_format("%s %s %s", subject, verbs[diagnosis->reason], word_boundary(diagnosis));
    }
}

Str word_position(const Diagnosis *diagnosis) {
    static const char *const verdicts[] = {
        [POSITION_TOO_OLD] = "is too old",
        [POSITION_TOO_NEW] = "is too new",
        [POSITION_BETWEEN] = "falls in a gap: older and newer releases work",
        [POSITION_EITHER] = "is newer or older than all that work",
        [POSITION_WORKS] = "should work, so another copy may be in use",
    };
    if (diagnosis->position == POSITION_UNKNOWN)
        return NULL;
    return str_format(
        "the installed %s%s%s %s", diagnosis->package, diagnosis->installed ? " " : "",
        diagnosis->installed ? diagnosis->installed : "", verdicts[diagnosis->position]);
}

Str word_unexamined(const Diagnosis *diagnosis) {
    size_t others = diagnosis->unexamined.count - diagnosis->skipped.count;
    if (!diagnosis->skipped.count)
        return others ? str_format("%s that %s not stored", word_count(others, "other release"),
                                   others == 1 ? "is" : "are")
                      : NULL;
    return str_format("%s, which may have made the change%s",
                      word_list(LIST_OF(diagnosis->skipped), LIST_WIDTH),
                      others ? str_format("; and %s", word_count(others, "other release")) : "");
}

static Str word_fetch(const ExplainedError *error) {
    size_t megabytes = (error->next_size + MEGABYTE - 1) / MEGABYTE;
    return str_format("run again with --fetch, which reads a few releases of %s%s",
                      word_list(LIST_OF(error->next_sources), LIST_WIDTH),
                      megabytes ? str_format(" (about %zu MB)", megabytes) : "");
}

/* More releases will not help, so this says where else the cause may lie. */
static Str word_after_fetch(const ExplainedError *error, const Diagnosis *diagnosis) {
    static const char other[] = "name another package with --fetch --package NAME";
    if (!diagnosis || diagnosis->reason == REASON_NOT_STORED)
        return error->next_sources.count
                   ? str_format("nothing that was read of %s matches; give the whole traceback, "
                                "or %s",
                                word_list(LIST_OF(error->next_sources), LIST_WIDTH), other)
                   : str_intern("the log does not show which package this is about; give the "
                                "whole traceback, or name it with --fetch --package NAME");
    if (diagnosis->reason == REASON_ALL_WORK)
        return str_format("check that %s is installed whole, and that no other copy or file of "
                          "that name is found first; or %s",
                          diagnosis->package, other);
    if (diagnosis->reason == REASON_NONE_WORKS && diagnosis->unreadable)
        return str_format("read its tags with --source git:URL, since %s of %s had no build that "
                          "could be read; or check the spelling, or %s",
                          word_count(diagnosis->unreadable, "release"), diagnosis->package, other);
    if (diagnosis->reason == REASON_NONE_WORKS)
        return str_format("check the spelling, and whether the code needs a fork or an unreleased "
                          "version of %s; or %s",
                          diagnosis->package, other);
    return str_format("look for the name in the release notes of %s, or %s", diagnosis->package,
                      other);
}

Str word_next_step(const ExplainedError *error) {
    if (!error)
        return str_intern("give the whole log, with the error's own line and its traceback; "
                          "'sigtrail doctor' checks the installed packages without one");
    const Diagnosis *diagnosis = error->diagnoses.count ? error->diagnoses.items : NULL;
    if (diagnosis && diagnosis->lacks_call)
        return str_intern("ask again with the 'Invoked with' line, to learn which versions work");
    if (error->outage)
        return str_format(
            "%s could not be read, for the reason on standard error; mend that and ask again",
            error->outage);
    if (error->was_fetched)
        return word_after_fetch(error, diagnosis);
    Str fetch = error->next_sources.count ? word_fetch(error)
                : diagnosis ? str_format("store more versions: run again with --fetch --package %s",
                                         shell_word(diagnosis->package, "NAME"))
                            : str_intern("give the whole traceback, or name the package with "
                                         "--fetch --package NAME");
    if (diagnosis && diagnosis->reason == REASON_ALL_WORK)
        return str_format("check that %s is installed and found, or %s", diagnosis->package, fetch);
    return fetch;
}

static Str word_install(const ExplainedError *error, const Diagnosis *diagnosis) {
    Str install = str_format("%sinstall '%s'", diagnosis->conda_channel ? "conda " : "",
                             diagnosis->requirement);
    if (!error->importer || diagnosis->reason != REASON_ADDED)
        return install;
    return str_format("%s, which defines what %s needs", install, path_basename(error->importer));
}

Str word_fix(const ExplainedError *error, const Diagnosis *diagnosis) {
    if (diagnosis->fact.kind)
        return word_fact_fix(diagnosis);
    if (diagnosis->reason == REASON_STRING_ABI)
        return str_format("rebuild the extension with -D_GLIBCXX_USE_CXX11_ABI=%d, or install a "
                          "build of %s with %s ABI",
                          str_equal(diagnosis->after, "cxx11"), diagnosis->package,
                          abi_name(diagnosis->before));
    Str other = diagnosis->requirement ? word_install(error, diagnosis) : word_next_step(error);
    if (diagnosis->position == POSITION_WORKS)
        return str_format("find the copy of %s that is used instead, as through LD_LIBRARY_PATH or "
                          "PYTHONPATH; or %s",
                          diagnosis->package, other);
    if (diagnosis->is_stale_object)
        return str_format("create the object anew with the installed %s, and load only its data "
                          "into it; or %s",
                          diagnosis->package, other);
    Str own = diagnosis->hint.kind == HINT_REBUILD
                  ? str_format("rebuild the extension against the installed %s", diagnosis->package)
                  : word_hint(diagnosis->hint);
    return own ? str_format("%s%s %s", own, ends_with(own, ".") ? " Or" : "; or", other) : other;
}
