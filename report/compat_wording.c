#include "report/compat_report.h"
#include "report/history_wording.h"
#include "report/wording.h"

enum { LIST_WIDTH = 72 };

Str word_objection(const Objection *objection) {
    static const struct {
        const char *before, *after; /* the subject, if `after` is set */
    } sentences[] = {
        [CAUSE_NAME_MISSING] = {"the name does not exist", NULL},
        [CAUSE_MODULE_MISSING] = {"the module does not exist", NULL},
        [CAUSE_HEADER_MISSING] = {"the header does not exist", NULL},
        [CAUSE_MEMBER_MISSING] = {"it has no member ", ""},
        [CAUSE_KEYWORD_UNKNOWN] = {"it takes no keyword argument ", ""},
        [CAUSE_ARGUMENT_MISSING] = {"the required argument ", " is not given"},
        [CAUSE_ARGUMENT_TWICE] = {"the argument ", " is given twice"},
        [CAUSE_ARGUMENT_COUNT] = {"the number of arguments does not fit ", ""},
        [CAUSE_SYMBOL_MISSING] = {"undefined symbol: ", ""},
        [CAUSE_NODE_MISSING] = {"the version node ", " is not defined"},
        [CAUSE_SONAME_MISSING] = {"the library's soname is ", ""},
        [CAUSE_STRING_ABI] = {"the library uses the ", " std::string ABI"},
        [CAUSE_NEVER_SEEN] = {"no stored release has it", NULL},
        [CAUSE_DYNAMIC] = {"it may be made at run time", NULL},
        [CAUSE_NO_EVIDENCE] = {"the release lacks the evidence to tell", NULL},
        [CAUSE_UNKNOWN_GUARD] =
            {"it fails unless a condition that could not be evaluated prevents that", NULL},
    };
    const char *after = sentences[objection->cause].after;
    return str_format("%s%s%s", sentences[objection->cause].before,
                      !after               ? ""
                      : objection->subject ? objection->subject
                                           : objection->name,
                      after ? after : "");
}

Str blocker_key(const Blocker *blocker) {
    return str_format("%s\n%s\n%s", blocker->objection.name, word_objection(&blocker->objection),
                      word_ranges(&blocker->versions));
}

Str word_no_use(const Compatibility *result) {
    StrList stored = {result->stored_packages.items, result->stored_packages.count};
    if (!stored.count)
        return str_intern(
            "The database is empty. Fill it with 'sigtrail track' or 'sigtrail add'.");
    return str_format("Found no use of %s in %s.", word_list(stored, LIST_WIDTH),
                      word_count(result->files, "file"));
}

Str word_fit(const Compatibility *result, const PackageFit *fit) {
    Str history = word_history(fit->package, fit->variant);
    if (result->against)
        return str_format("%s %s: %s", history, result->against,
                          fit->blockers.count ? word_count(fit->blockers.count, "blocker")
                                              : "no known blocker");
    if (!fit->works.count)
        return str_format("%s: none of the stored versions works", history);
    bool narrows = fit->specifier && *fit->specifier;
    return str_format("%s: no known blocker in %s%s", history, word_ranges(&fit->works),
                      narrows ? str_format("; require %s%s", fit->package, fit->specifier) : "");
}
