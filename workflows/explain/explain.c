#include "workflows/explain/explain.h"

#include "signatures/model/cxx/demangle.h"
#include "signatures/versions/version.h"
#include "support/path.h"
#include "workflows/explain/facts.h"
#include "workflows/track/presets.h"

#include <string.h>

enum { MOST_DIAGNOSES = 5 };

/* The parts of a candidate's score. Each outweighs all later ones together. */
enum { NAMED_BY_STATEMENT = 16, FITS = 8, IN_TRACEBACK = 4, MAY_BE_INSTALLED = 2, IS_PUBLIC = 1 };

static void find_candidates(CauseSearch *search) {
    static void (*const finders[])(CauseSearch *) = {
        [GROUP_PYTHON_CALL] = find_python_callees, [GROUP_PYTHON_PATH] = find_python_names,
        [GROUP_PYTHON_OBJECT] = find_python_names, [GROUP_LOADER] = find_loader_causes,
        [GROUP_COMPILER] = find_compiler_causes,   [GROUP_PLATFORM] = find_platform_causes,
    };
    if (search->failure->name)
        finders[failure_group(search->failure)](search);
}

/* Whether the statement has the last two parts of the path, as in "torch._dynamo.disable(f)". */
static bool statement_names(Str statement, Str path) {
    Str parent = python_parent(path);
    if (!statement || !parent)
        return false;
    Str tail = str_format("%s.%s", python_leaf(parent), python_leaf(path));
    const char *at = strstr(statement, tail);
    return at && (at == statement || !is_identifier_char(at[-1])) &&
           !is_identifier_char(at[str_length(tail)]);
}

static void weigh(const Failure *failure, Candidate *candidate) {
    Diagnosis *diagnosis = &candidate->diagnosis;
    candidate->score = (diagnosis_has_cause(diagnosis) ? FITS : 0) +
                       (diagnosis->position != POSITION_WORKS ? MAY_BE_INSTALLED : 0) +
                       (!candidate->match || candidate->match->is_public ? IS_PUBLIC : 0);
    if (candidate->match && match_is_in(candidate->match, SPACE_OPERATOR))
        diagnosis->is_guess = failure->kind != FAILURE_ARGUMENT_TYPE && !candidate->is_named;
    diagnosis->is_guess |= candidate->is_unsure;
    candidate->score += candidate->is_named ? NAMED_BY_STATEMENT : 0;
    if (!candidate->match || !match_is_python(candidate->match))
        return;
    bool is_named = candidate->is_named || statement_names(failure->statement, diagnosis->name);
    bool is_entered = traceback_enters(failure, diagnosis->name);
    candidate->score += (is_named && !candidate->is_named ? NAMED_BY_STATEMENT : 0) +
                        (is_entered ? IN_TRACEBACK : 0);
    diagnosis->is_guess |= failure_group(failure) == GROUP_PYTHON_CALL && !is_named &&
                           !is_entered && !strchr(failure->name, '.');
}

static int compare_candidates(const void *left_slot, const void *right_slot) {
    const Candidate *left = *(Candidate *const *)left_slot,
                    *right = *(Candidate *const *)right_slot;
    int order = ORDER_OF(right->score, left->score);
    order = order ? order : str_compare(left->diagnosis.package, right->diagnosis.package);
    order = order ? order : ORDER_OF(right->affinity.shown, left->affinity.shown);
    /* If nothing shows the build, the one with the wanted string ABI is the likelier. */
    order = order ? order
                  : ORDER_OF(left->diagnosis.reason == REASON_STRING_ABI,
                             right->diagnosis.reason == REASON_STRING_ABI);
    order = order ? order : ORDER_OF(right->affinity.is_likely, left->affinity.is_likely);
    order = order ? order : str_compare(left->diagnosis.variant, right->diagnosis.variant);
    order = order ? order : ORDER_OF(strlen(left->diagnosis.name), strlen(right->diagnosis.name));
    return order ? order : strcmp(left->diagnosis.name, right->diagnosis.name);
}

static VersionRanges ranges_with(const Candidate *candidate, Fit fit) {
    size_t count = candidate->history->releases.count;
    AUTO_FREE bool *chosen = memory_zeroed(count + 1, sizeof *chosen);
    for (size_t i = 0; i < count; i++)
        chosen[i] = candidate->fits[i] == fit;
    return ranges_of(LIST_OF(candidate->history->versions), chosen);
}

static Diagnosis with_ranges(const CauseSearch *search, const Candidate *candidate) {
    Diagnosis diagnosis = candidate->diagnosis;
    size_t count = candidate->history->releases.count;
    AUTO_FREE bool *works = memory_zeroed(count + 1, sizeof *works);
    AUTO_FREE bool *fails = memory_zeroed(count + 1, sizeof *fails);
    for (size_t i = 0; i < count; i++) {
        works[i] = candidate->fits[i] == FIT_WORKS;
        fails[i] = !works[i] && candidate->fits[i] != FIT_UNKNOWN;
    }
    diagnosis.works = ranges_with(candidate, FIT_WORKS);
    diagnosis.fails_so = ranges_with(candidate, FIT_FAILS);
    diagnosis.fails_otherwise = ranges_with(candidate, FIT_FAILS_OTHERWISE);
    diagnosis.fails = ranges_of(LIST_OF(candidate->history->versions), fails);
    if (!diagnosis_has_cause(&diagnosis))
        return diagnosis;
    diagnosis.specifier = specifier_of(LIST_OF(candidate->history->versions), works);
    require_working(&search->log->facts, candidate->history, works, fails, &diagnosis);
    return diagnosis;
}

/* A Python function that wraps a failing operator would only repeat its diagnosis. */
static bool wraps_operator(const CauseSearch *search, const Candidate *candidate) {
    if (!candidate->match || !match_is_python(candidate->match) ||
        candidate->score >= NAMED_BY_STATEMENT)
        return false;
    FOR_EACH (other, search->candidates)
        if ((*other)->history == candidate->history && (*other)->match &&
            match_is_in((*other)->match, SPACE_OPERATOR) &&
            diagnosis_has_cause(&(*other)->diagnosis))
            return true;
    return false;
}

/* Whether the log shows another stored build of the package, which answers for itself. */
static bool is_other_build(const CauseSearch *search, const Candidate *candidate) {
    FOR_EACH (other, search->candidates)
        if ((*other)->history->package == candidate->history->package &&
            (*other)->affinity.shown > candidate->affinity.shown &&
            (diagnosis_has_cause(&(*other)->diagnosis) ||
             candidate->diagnosis.reason == REASON_STRING_ABI))
            return true;
    return false;
}

/* Keeps the best candidate, and others with a cause that the traceback supports as well. */
static void keep_best(const CauseSearch *search, ExplainedError *explained) {
    const Candidate *best = NULL, *last = NULL;
    FOR_EACH (slot, search->candidates) {
        const Candidate *candidate = *slot;
        bool is_idle_guess = candidate->diagnosis.is_guess &&
                             search->candidates.count > MOST_DIAGNOSES &&
                             !diagnosis_has_cause(&candidate->diagnosis);
        if (candidate->is_second || is_idle_guess || is_other_build(search, candidate) ||
            (diagnosis_has_cause(&candidate->diagnosis) && wraps_operator(search, candidate)))
            continue;
        best = best ? best : candidate;
        bool is_rival = diagnosis_has_cause(&candidate->diagnosis) &&
                        candidate->score / IN_TRACEBACK == best->score / IN_TRACEBACK;
        if (last && (!is_rival || compare_candidates(&last, &candidate) == 0))
            continue;
        last = candidate;
        if (explained->diagnoses.count < MOST_DIAGNOSES)
            VEC_PUSH(&explained->diagnoses, with_ranges(search, candidate));
        else
            explained->left_out++;
    }
    /* Those off the shortlist are no likelier than the last on it. */
    explained->is_estimated = explained->left_out && search->untried_causes;
    explained->left_out += explained->is_estimated ? search->untried_causes : 0;
}

/* They follow the other causes, and precede what has none. */
static void keep_seconds(const CauseSearch *search, ExplainedError *explained) {
    FOR_EACH (slot, search->candidates) {
        const Candidate *candidate = *slot;
        if (!candidate->is_second || !diagnosis_has_cause(&candidate->diagnosis) ||
            is_other_build(search, candidate))
            continue;
        VEC_PUSH(&explained->diagnoses, with_ranges(search, candidate));
        for (Diagnosis *at = &VEC_LAST(explained->diagnoses);
             at > explained->diagnoses.items && !diagnosis_has_cause(at - 1); at--) {
            Diagnosis unknown = at[-1];
            at[-1] = *at;
            *at = unknown;
        }
    }
}

/* The preset that claims the failure's name, else one that its traceback passes through. */
static Error *find_preset(const Failure *failure, Str name, Str *preset) {
    TRY(preset_claiming(name, preset));
    if (!*preset && failure->kind == FAILURE_HEADER)
        TRY(preset_claiming(path_basename(name), preset));
    bool is_bare = failure_group(failure) == GROUP_PYTHON_CALL ||
                   failure_group(failure) == GROUP_PYTHON_OBJECT;
    for (size_t i = failure->frames.count; is_bare && !*preset && i--;) {
        Str package = package_of_file(failure->frames.items[i]);
        if (package)
            TRY(preset_claiming(package, preset));
    }
    return NULL;
}

static Error *name_preset(const CauseSearch *search, ExplainedError *explained) {
    const Failure *failure = search->failure;
    if (!failure->name || failure_group(failure) == GROUP_PLATFORM)
        return NULL;
    Demangled demangled;
    (void)demangle(failure->name, &demangled);
    Diagnosis diagnosis = {.name = demangled.name,
                           .member = failure->member,
                           .member_kind = MEMBER_FIELD,
                           .reason = REASON_NOT_STORED};
    TRY(find_preset(failure, demangled.name, &diagnosis.package));
    if (failure_group(failure) == GROUP_PYTHON_CALL)
        diagnosis.member_kind = MEMBER_PARAMETER;
    else if (failure->kind == FAILURE_UNDEFINED_SYMBOL)
        diagnosis.member = NULL;
    FOR_EACH (history, *search->histories)
        if (history->package == diagnosis.package)
            diagnosis.reason = REASON_NONE_WORKS;
    if (diagnosis.package)
        VEC_PUSH(&explained->diagnoses, diagnosis);
    return NULL;
}

static Error *list_unexamined(Db *db, Diagnosis *diagnosis) {
    AUTO_VEC MissingVec missing = {0};
    TRY(db_missing(db, diagnosis->package, diagnosis->variant, &missing));
    FOR_EACH (release, missing) {
        VEC_PUSH(&diagnosis->unexamined, release->version);
        diagnosis->unreadable += release->reason != NULL;
        if (diagnosis->previous && version_compare(release->version, diagnosis->previous) > 0 &&
            version_compare(release->version, diagnosis->version) < 0)
            VEC_PUSH(&diagnosis->skipped, release->version);
    }
    return NULL;
}

static Error *explain_failure(CauseSearch *search, ExplainedError *explained) {
    find_candidates(search);
    TRY(search->error);
    FOR_EACH (candidate, search->candidates) {
        candidate_diagnose(search, *candidate);
        weigh(search->failure, *candidate);
        (*candidate)->affinity = variant_affinity(search, (*candidate)->history);
    }
    VEC_SORT(&search->candidates, compare_candidates);
    keep_best(search, explained);
    consult_facts(search, explained);
    TRY(search->error);
    keep_seconds(search, explained);
    FOR_EACH (diagnosis, explained->diagnoses)
        if (!diagnosis->fact.kind)
            TRY(list_unexamined(search->db, diagnosis));
    return explained->diagnoses.count ? NULL : name_preset(search, explained);
}

Error *explain_log(Db *db, Selection selection, const FailureLog *log, Explanation *explanation) {
    AUTO(stored_histories_close) StoredHistories histories = {0};
    if (db)
        TRY(stored_histories_open(db, selection, &histories));
    explanation->is_truncated = log->truncated;
    FOR_EACH (failure, log->failures) {
        AUTO(cause_search_free) CauseSearch search = {.db = db,
                                                      .selection = selection,
                                                      .stored = &histories,
                                                      .histories = &histories.histories,
                                                      .log = log,
                                                      .failure = failure};
        VEC_PUSH(&explanation->errors, (ExplainedError){.message = failure->message,
                                                        .importer = failure->importer,
                                                        .occurrences = failure->occurrences});
        TRY(explain_failure(&search, &VEC_LAST(explanation->errors)));
        explanation->is_truncated |=
            search.is_hurried && !explained_error_has_cause(&VEC_LAST(explanation->errors));
    }
    return db ? stored_histories_failure(&histories) : NULL;
}
