#include "workflows/explain/explain.h"

#include "signatures/cxx/demangle.h"
#include "support/path.h"
#include "workflows/explain/inquiry.h"
#include "workflows/track/presets.h"

#include <string.h>

enum { MOST_DIAGNOSES = 5 };

/* What speaks for a suspect. Each outweighs all that follow it. */
enum { NAMED_BY_STATEMENT = 16, FITS = 8, IN_TRACEBACK = 4, MAY_BE_INSTALLED = 2, IS_PUBLIC = 1 };

static void find_suspects(Inquiry *inquiry) {
    static void (*const finders[])(Inquiry *) = {
        [FAILURE_UNEXPECTED_KEYWORD] = suspect_python_call,
        [FAILURE_MISSING_ARGUMENTS] = suspect_python_call,
        [FAILURE_SURPLUS_ARGUMENTS] = suspect_python_call,
        [FAILURE_MULTIPLE_VALUES] = suspect_python_call,
        [FAILURE_ARGUMENT_TYPE] = suspect_python_call,
        [FAILURE_INCOMPATIBLE_CALL] = suspect_python_call,
        [FAILURE_IMPORT_NAME] = suspect_python_name,
        [FAILURE_IMPORT_MODULE] = suspect_python_name,
        [FAILURE_MODULE_ATTRIBUTE] = suspect_python_name,
        [FAILURE_OBJECT_ATTRIBUTE] = suspect_python_name,
        [FAILURE_UNDEFINED_SYMBOL] = suspect_symbol,
        [FAILURE_VERSION_NODE] = suspect_library,
        [FAILURE_SONAME] = suspect_library,
        [FAILURE_UNDECLARED] = suspect_declaration,
        [FAILURE_NO_MEMBER] = suspect_declaration,
        [FAILURE_ARGUMENT_COUNT] = suspect_argument_count,
        [FAILURE_NO_MATCH] = suspect_argument_count,
        [FAILURE_HEADER] = suspect_declaration,
        [FAILURE_NO_KERNEL_IMAGE] = suspect_gpu_code,
    };
    if (inquiry->failure->name)
        finders[inquiry->failure->kind](inquiry);
}

/* Whether it spells the last two parts of the path, as in "torch._dynamo.disable(f)". */
static bool statement_names(Str statement, Str path) {
    Str parent = python_parent(path);
    if (!statement || !parent)
        return false;
    Str tail = str_format("%s.%s", python_leaf(parent), python_leaf(path));
    const char *at = strstr(statement, tail);
    return at && (at == statement || !is_identifier_char(at[-1])) &&
           !is_identifier_char(at[str_length(tail)]);
}

static bool traceback_enters(const Failure *failure, Str path) {
    Str folder = str_format("/%.*s/", (int)strcspn(path, "."), path);
    FOR_EACH (frame, failure->frames)
        if (strstr(*frame, folder))
            return true;
    return false;
}

static void weigh(const Failure *failure, Suspect *suspect) {
    Diagnosis *diagnosis = &suspect->diagnosis;
    suspect->score = (diagnosis_has_cause(diagnosis) ? FITS : 0) +
                     (diagnosis->standing != STANDING_WORKS ? MAY_BE_INSTALLED : 0) +
                     (!suspect->match || suspect->match->is_public ? IS_PUBLIC : 0);
    if (suspect->match && match_is_in(suspect->match, SPACE_OPERATOR))
        diagnosis->is_guess = failure->kind != FAILURE_ARGUMENT_TYPE;
    if (!suspect->match || !match_is_python(suspect->match))
        return;
    bool is_named = statement_names(failure->statement, diagnosis->name);
    bool is_entered = traceback_enters(failure, diagnosis->name);
    suspect->score += (is_named ? NAMED_BY_STATEMENT : 0) + (is_entered ? IN_TRACEBACK : 0);
    diagnosis->is_guess = failure->kind <= FAILURE_INCOMPATIBLE_CALL && !is_named && !is_entered &&
                          !strchr(failure->name, '.');
}

static int compare_suspects(const void *left_slot, const void *right_slot) {
    const Suspect *left = *(Suspect *const *)left_slot, *right = *(Suspect *const *)right_slot;
    int order = ORDER_OF(right->score, left->score);
    order = order ? order : str_compare(left->diagnosis.package, right->diagnosis.package);
    order = order ? order : str_compare(left->diagnosis.variant, right->diagnosis.variant);
    order = order ? order : ORDER_OF(strlen(left->diagnosis.name), strlen(right->diagnosis.name));
    return order ? order : strcmp(left->diagnosis.name, right->diagnosis.name);
}

static Diagnosis with_ranges(const Suspect *suspect) {
    Diagnosis diagnosis = suspect->diagnosis;
    size_t count = suspect->shelf->releases.count;
    AUTO_FREE bool *works = memory_zeroed(count + 1, sizeof *works);
    AUTO_FREE bool *fails = memory_zeroed(count + 1, sizeof *fails);
    for (size_t i = 0; i < count; i++) {
        works[i] = suspect->trials[i] == TRIAL_WORKS;
        fails[i] = !works[i] && suspect->trials[i] != TRIAL_UNKNOWN;
    }
    diagnosis.works = ranges_of(suspect->shelf, works);
    diagnosis.fails = ranges_of(suspect->shelf, fails);
    if (diagnosis_has_cause(&diagnosis))
        diagnosis.specifier = specifier_of(suspect->shelf, works);
    return diagnosis;
}

/* Python's wrappers of an operator only repeat its story. */
static bool wraps_operator(const Inquiry *inquiry, const Suspect *suspect) {
    if (!suspect->match || !match_is_python(suspect->match) || suspect->score >= NAMED_BY_STATEMENT)
        return false;
    FOR_EACH (other, inquiry->suspects)
        if ((*other)->shelf == suspect->shelf && match_is_in((*other)->match, SPACE_OPERATOR) &&
            diagnosis_has_cause(&(*other)->diagnosis))
            return true;
    return false;
}

/* Keeps the best suspect, and those that fit and have as much of the traceback on their side. */
static void keep_best(const Inquiry *inquiry, ExplainedError *explained) {
    const Suspect *best = NULL, *last = NULL;
    FOR_EACH (slot, inquiry->suspects) {
        const Suspect *suspect = *slot;
        bool is_idle_guess = suspect->diagnosis.is_guess &&
                             inquiry->suspects.count > MOST_DIAGNOSES &&
                             !diagnosis_has_cause(&suspect->diagnosis);
        if (is_idle_guess ||
            (diagnosis_has_cause(&suspect->diagnosis) && wraps_operator(inquiry, suspect)))
            continue;
        best = best ? best : suspect;
        bool is_rival = diagnosis_has_cause(&suspect->diagnosis) &&
                        suspect->score / IN_TRACEBACK == best->score / IN_TRACEBACK;
        if (last && (!is_rival || compare_suspects(&last, &suspect) == 0))
            continue;
        last = suspect;
        if (explained->diagnoses.count < MOST_DIAGNOSES)
            VEC_PUSH(&explained->diagnoses, with_ranges(suspect));
        else
            explained->left_out++;
    }
}

/* The import name of the installed package that a file of a traceback belongs to, or NULL. */
static Str package_of_frame(Str frame) {
    const char *folder = strstr(frame, "-packages/");
    if (!folder)
        return NULL;
    folder += strlen("-packages/");
    return str_before(folder, "/");
}

/* The preset that claims the failure's name, else one that its traceback passes through. */
static Error *find_preset(const Failure *failure, Str name, Str *preset) {
    TRY(preset_claiming(name, preset));
    if (!*preset && failure->kind == FAILURE_HEADER)
        TRY(preset_claiming(path_basename(name), preset));
    bool is_bare =
        failure->kind <= FAILURE_INCOMPATIBLE_CALL || failure->kind == FAILURE_OBJECT_ATTRIBUTE;
    for (size_t i = failure->frames.count; is_bare && !*preset && i--;) {
        Str package = package_of_frame(failure->frames.items[i]);
        if (package)
            TRY(preset_claiming(package, preset));
    }
    return NULL;
}

static Error *suggest_tracking(const Inquiry *inquiry, ExplainedError *explained) {
    const Failure *failure = inquiry->failure;
    if (!failure->name)
        return NULL;
    Demangled demangled;
    (void)demangle(failure->name, &demangled);
    Diagnosis diagnosis = {.name = demangled.name,
                           .member = failure->member,
                           .member_kind = MEMBER_FIELD,
                           .reason = REASON_NOT_STORED};
    TRY(find_preset(failure, demangled.name, &diagnosis.track));
    diagnosis.package = diagnosis.track;
    if (!diagnosis.track && failure->kind >= FAILURE_IMPORT_NAME &&
        failure->kind <= FAILURE_MODULE_ATTRIBUTE)
        diagnosis.track = str_format("pypi:%.*s", (int)strcspn(failure->name, "."), failure->name);
    if (failure->kind <= FAILURE_INCOMPATIBLE_CALL)
        diagnosis.member_kind = MEMBER_PARAMETER;
    else if (failure->kind == FAILURE_UNDEFINED_SYMBOL)
        diagnosis.member = NULL;
    FOR_EACH (shelf, *inquiry->shelves)
        if (shelf->package == diagnosis.package)
            diagnosis.reason = REASON_NONE_WORKS;
    if (diagnosis.track)
        VEC_PUSH(&explained->diagnoses, diagnosis);
    return NULL;
}

static Error *explain_failure(Inquiry *inquiry, ExplainedError *explained) {
    find_suspects(inquiry);
    TRY(inquiry->error);
    FOR_EACH (suspect, inquiry->suspects) {
        suspect_conclude(inquiry, *suspect);
        weigh(inquiry->failure, *suspect);
    }
    VEC_SORT(&inquiry->suspects, compare_suspects);
    keep_best(inquiry, explained);
    return explained->diagnoses.count ? NULL : suggest_tracking(inquiry, explained);
}

Error *explain_log(Db *db, Selection selection, const FailureLog *log, Explanation *explanation) {
    AUTO(shelves_close) Shelves shelves = {0};
    TRY(shelves_open(db, selection, &shelves));
    FOR_EACH (failure, log->failures) {
        AUTO(inquiry_free) Inquiry inquiry = {.db = db,
                                              .selection = selection,
                                              .shelves = &shelves.shelves,
                                              .log = log,
                                              .failure = failure};
        VEC_PUSH(explanation, (ExplainedError){.message = failure->message,
                                               .importer = failure->importer,
                                               .occurrences = failure->occurrences});
        TRY(explain_failure(&inquiry, &VEC_LAST(*explanation)));
    }
    return shelves_failure(&shelves);
}
