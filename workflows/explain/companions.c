/*
 * A package whose library is built against one release of a framework, and says so in its
 * requirements. With any other release the library does not load: a symbol is undefined, or the
 * error is swallowed and none of its operators is registered.
 */
#include "workflows/explain/facts.h"

#include "signatures/model/cxx/demangle.h"
#include "signatures/versions/dependency.h"
#include "signatures/versions/package_name.h"
#include "support/word_table.h"
#include "workflows/track/presets.h"

#include <string.h>

/* A stored release of the companion, and what it requires of the framework. */
typedef struct Pairing {
    Str version, specifier;
    bool is_exact;
} Pairing;

typedef VEC(Pairing) Pairings;

/* It goes into a command, and comes from a stranger's metadata. */
static bool is_plain_specifier(const char *text) {
    const char *at = text;
    while (is_letter(*at) || is_digit(*at) || (*at && strchr(".,+*<>=!~ ", *at)))
        at++;
    return at > text && !*at;
}

static void add_pairings(CauseSearch *search, const History *history, Str framework,
                         Pairings *pairings) {
    FOR_EACH (view, history->releases) {
        ReleaseRequirements requirements = {0};
        if (!search->error)
            search->error =
                db_requirements(search->db, view->release, &search->arena, &requirements);
        FOR_EACH (item, requirements.items) {
            Dependency dependency;
            if (!dependency_parse(*item, &dependency) || dependency.name != framework ||
                !is_plain_specifier(dependency.specifier) ||
                !requirement_is_plain(
                    str_format("%s==%s", history->package, view->release->version)) ||
                marker_evaluate(dependency.marker, &(MarkerContext){0}) == MARKER_FAILS)
                continue;
            VEC_PUSH(pairings, (Pairing){view->release->version, dependency.specifier,
                                         dependency_pinned_version(&dependency) != NULL});
            break;
        }
    }
}

static int compare_pairings(const void *left, const void *right) {
    return version_compare_loosely(((const Pairing *)left)->version,
                                   ((const Pairing *)right)->version);
}

static Str framework_of(CauseSearch *search) {
    if (search->failure->kind == FAILURE_OPERATOR)
        return word_table_row("operators.txt", "package")->words.items[0];
    Demangled demangled;
    (void)demangle(search->failure->name, &demangled);
    Str framework = NULL;
    if (!search->error)
        search->error = preset_claiming(demangled.name, &framework);
    return framework || !search->candidates.count ? framework
                                                  : search->candidates.items[0]->history->package;
}

/* A build's label, as "cu121" of "2.4.0+cu121"; "" for none. */
static const char *label_of(Str version) {
    const char *plus = version ? strchr(version, '+') : NULL;
    return plus ? plus + 1 : "";
}

/* Keeps the framework, which is large and has other users, if a stored companion fits it. */
static void require_fitting(const Pairings *pairings, const Pairing *own, Diagnosis *diagnosis) {
    const PlatformFact *fact = &diagnosis->fact;
    const Pairing *fitting = NULL;
    FOR_EACH (pairing, *pairings)
        if (fact->tool_version ? specifier_admits(pairing->specifier, fact->tool_version) : !own)
            fitting = pairing;
    if (fitting) {
        diagnosis->specifier = str_format("==%s", fitting->version);
        diagnosis->requirement = str_format("%s%s", diagnosis->package, diagnosis->specifier);
    } else if (own) {
        diagnosis->requirement = str_format("%s%s", fact->tool, own->specifier);
    }
}

/* A name that would be missing even if the library had loaded. */
static bool no_release_has_operator(const CauseSearch *search) {
    bool works = false, fails = false;
    FOR_EACH (candidate, search->candidates) {
        works |= candidate_has(*candidate, FIT_WORKS);
        fails |= candidate_has(*candidate, FIT_FAILS);
    }
    return search->failure->kind == FAILURE_OPERATOR && fails && !works;
}

FactRank judge_companion(CauseSearch *search, Diagnosis *diagnosis) {
    const Failure *failure = search->failure;
    Str module = failure->kind == FAILURE_OPERATOR           ? str_before(failure->name, ":")
                 : failure->kind == FAILURE_UNDEFINED_SYMBOL ? package_of_file(failure->importer)
                                                             : NULL;
    Str framework = module ? framework_of(search) : NULL;
    if (!framework)
        return RANK_NONE;
    AUTO_VEC Pairings pairings = {0};
    FOR_EACH (history, *search->histories) {
        if (pypi_same_name(history->package, module)) {
            diagnosis->package = history->package;
            add_pairings(search, history, framework, &pairings);
        }
    }
    VEC_SORT(&pairings, compare_pairings);
    PlatformFact *fact = &diagnosis->fact;
    *fact = (PlatformFact){.kind = FACT_COMPANION,
                           .tool = framework,
                           .tool_version = search_installed(search, framework)};
    diagnosis->reason = REASON_BUILD;
    diagnosis->installed = search_installed(search, module);
    const Pairing *own = NULL;
    bool has_pin = false;
    FOR_EACH (pairing, pairings) {
        if (diagnosis->installed &&
            !version_compare_loosely(pairing->version, diagnosis->installed))
            own = pairing;
        Str pair = str_format("%s with %s", pairing->version,
                              pairing->specifier + strspn(pairing->specifier, "="));
        has_pin |= pairing->is_exact;
        if (!str_vec_contains(&fact->listed, pair))
            VEC_PUSH(&fact->listed, pair);
    }
    fact->wanted = own ? own->specifier : NULL;
    if (own && fact->tool_version && specifier_admits(own->specifier, fact->tool_version)) {
        fact->kind = FACT_COMPANION_BUILD;
        return str_equal(label_of(diagnosis->installed), label_of(fact->tool_version))
                   ? RANK_NONE
                   : RANK_FALLBACK;
    }
    require_fitting(&pairings, own, diagnosis);
    if (own && fact->tool_version)
        return RANK_DECISIVE;
    return has_pin && !no_release_has_operator(search) ? RANK_FALLBACK : RANK_NONE;
}
