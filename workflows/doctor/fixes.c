/* What to install so that a problem goes away: by stored releases, else by what is declared. */
#include "packages/metadata.h"
#include "signatures/model/extension_abi.h"
#include "signatures/model/gpu_target.h"
#include "signatures/model/library_name.h"
#include "signatures/resolve/python_known.h"
#include "signatures/versions/specifier.h"
#include "signatures/versions/version.h"
#include "workflows/doctor/exam.h"
#include "workflows/install_name.h"

#include <string.h>

static bool is_native(const StackFinding *finding) {
    return finding->shown.access == ACCESS_LOAD;
}

/* The versions that a module's ABI works with, as "<2"; NULL for another kind of problem. */
static Str abi_range(const StackFinding *finding) {
    const Problem *problem = &finding->shown.problem;
    return problem->cause == CAUSE_MODULE_ABI
               ? module_traits_row(str_format("%s/works", problem->subject))->words.items[0]
               : NULL;
}

static bool offers_native(const ReleaseView *release, const StackFinding *finding, Str name) {
    Cause cause = finding->shown.problem.cause;
    if (cause == CAUSE_SONAME_MISSING || cause == CAUSE_LIBRARY_MISSING)
        return !loader_check_library(release, name, NULL).cause;
    const Entity *library = finding->soname ? loader_find_library(release, finding->soname) : NULL;
    if (finding->soname && loader_check_library(release, finding->soname, NULL).cause)
        return false;
    if (cause == CAUSE_NODE_MISSING)
        return library && !loader_check_node(library, name).cause;
    Str node = name == finding->shown.problem.name ? finding->node : NULL;
    return (cause == CAUSE_SYMBOL_MISSING || cause == CAUSE_STRING_ABI) &&
           loader_bind_in_any(release, (SymbolUse){.symbol = name, .node = node}).definition;
}

static bool offers_python(const ReleaseView *release, const StackFinding *finding) {
    PythonView *view = view_python(release);
    const Problem *problem = &finding->shown.problem;
    Resolution found = python_resolve(view, problem->name);
    if (problem->cause == CAUSE_REFUSED || reach_presence(found.reach) != PRESENCE_PRESENT ||
        python_is_typing_only(view, found))
        return false;
    if (!finding->call)
        return true;
    AUTO(arena_free) Arena arena = {0};
    AUTO_VEC OverloadVec overloads = {0};
    if (found.reach == REACH_FOUND && !found.field)
        python_overloads(view, found.entity, &arena, &overloads);
    return overloads.count && !python_bind_overloads(&overloads, finding->call).cause;
}

/* Whether a release of the provider is known to have what the finding needs. */
static bool offers(const ReleaseView *release, const StackFinding *finding) {
    if (abi_range(finding))
        return specifier_admits(abi_range(finding), release->release->version);
    if (!is_native(finding))
        return view_has(release, EVIDENCE_PYTHON) && offers_python(release, finding);
    FOR_EACH (name, finding->shown.other_names)
        if (!offers_native(release, finding, *name))
            return false;
    return offers_native(release, finding, finding->shown.problem.name);
}

/* Whether it also has all that the other packages' imports use of the installed release. */
static bool keeps_other_uses(Exam *exam, const ReleaseView *release,
                             const InstalledPackage *package) {
    FOR_EACH (path, exam->trace.met_paths) {
        const InstalledModule *module =
            installation_find(&exam->installation, python_parent(*path));
        if (module && module->package == package && view_has(release, EVIDENCE_PYTHON) &&
            python_resolve(view_python(release), *path).reach == REACH_ABSENT)
            return false;
    }
    return true;
}

static bool imports_unconditionally(const ReleaseView *release, Str module, Str path) {
    const Entity *holder = view_find(release, SPACE_PYTHON, module, module_scope());
    MemberList imports = holder ? members_of_kind(holder, MEMBER_IMPORT) : (MemberList){0};
    FOR_EACH (import, imports)
        if (!HAS(import, CONDITIONAL) && import->target &&
            (import->target == path || starts_with(import->target, python_join(path, ""))))
            return true;
    const Entity *alias =
        view_find(release, SPACE_PYTHON, python_join(module, python_leaf(path)), NULL);
    return alias && alias->kind == ENTITY_ALIAS && alias->target == path &&
           !HAS(alias, CONDITIONAL);
}

static bool still_imports(const ReleaseView *release, const StackFinding *finding) {
    AUTO_VEC StrVec modules = {0};
    release->access->list(release, SPACE_PYTHON, &(MemberKind){MEMBER_IMPORT}, &modules);
    VEC_PUSH(&modules, finding->module);
    FOR_EACH (module, modules)
        if (imports_unconditionally(release, *module, finding->shown.problem.name))
            return true;
    return false;
}

static bool has_code_for(const ReleaseView *release, const StackFinding *finding) {
    AUTO_VEC StrVec targets = {0};
    release->access->list(release, SPACE_GPU, NULL, &targets);
    unsigned capability = gpu_target_parse(finding->shown.problem.name).capability;
    FOR_EACH (name, targets) {
        const Entity *target =
            view_find(release, SPACE_GPU, *name, library_name(finding->shown.problem.file));
        if (target && !HAS(target, STUB) && *name != gpu_unknown_target() &&
            gpu_target_runs_on(gpu_target_parse(*name), capability))
            return true;
    }
    return false;
}

/* Whether the library requires a later node of the same family than this one. */
static bool requires_newer(const Entity *library, Str node) {
    size_t family = strcspn(node, "0123456789");
    MemberList requirements = members_of_kind(library, MEMBER_REQUIREMENT);
    FOR_EACH (required, requirements)
        if (strncmp(required->name, node, family) == 0 && strverscmp(required->name, node) > 0)
            return true;
    return false;
}

/* Returns its Requires-Python, or NULL. A failure stays with the database, which reports it. */
static Str stored_requirements(Exam *exam, const ReleaseView *release, Dependencies *needs) {
    ReleaseRequirements stored = {0};
    if (!db_requirements(exam->db, release->release, &exam->arena, &stored))
        declared_in(exam, stored.items, false, needs);
    return stored.python;
}

static bool requires_a_range_of(Exam *exam, const ReleaseView *release,
                                const InstalledPackage *provider) {
    AUTO_VEC Dependencies needs = {0};
    stored_requirements(exam, release, &needs);
    FOR_EACH (need, needs)
        if (*need->specifier && installation_package(&exam->installation, need->name) == provider)
            return true;
    return false;
}

/* A build for another release needs other symbols, and only that release's own library tells which
 * of them it has. So a rebuilt library counts only with a requirement that admits what is there. */
static bool is_rebuilt(Exam *exam, const ReleaseView *release, const StackFinding *finding) {
    const Problem *problem = &finding->shown.problem;
    const Entity *library = view_first(release, SPACE_LIBRARY, library_name(problem->file));
    if (!library || HAS(library, UNREADABLE))
        return false;
    if (problem->cause == CAUSE_NO_GPU_CODE)
        return has_code_for(release, finding);
    if (problem->cause == CAUSE_MODULE_ABI) {
        const Member *trait =
            entity_member(library, MEMBER_TRAIT, str_before(problem->subject, "="));
        return trait && str_format("%s=%s", trait->name, trait->value) != problem->subject;
    }
    if (problem->cause == CAUSE_NODE_MISSING && !finding->provider)
        return problem->subject && !requires_newer(library, problem->subject);
    return finding->provider && requires_a_range_of(exam, release, finding->provider) &&
           !view_first(release, SPACE_IMPORT, problem->name) &&
           !entity_member(library, MEMBER_NEEDED, problem->name) &&
           !entity_member(library, MEMBER_REQUIREMENT, problem->name);
}

/* Whether a release of the consumer is known not to make the use. Of Python, releases store only
 * their imports. */
static bool does_without(Exam *exam, const ReleaseView *release, const StackFinding *finding) {
    if (is_native(finding))
        return is_rebuilt(exam, release, finding);
    return finding->is_imported && finding->module &&
           finding->shown.problem.stage == STAGE_IMPORT && view_has(release, EVIDENCE_PYTHON) &&
           !still_imports(release, finding);
}

/* Whether the release could take the package's place, by all that is declared. */
static bool fits_requirements(Exam *exam, const ReleaseView *release, Str name) {
    FOR_EACH (package, exam->installation.packages) {
        Dependency declared = declared_of(exam, package, name);
        if (declared.name && !package->distribution->is_inactive &&
            !specifier_admits(declared.specifier, release->release->version))
            return false;
    }
    AUTO_VEC Dependencies needs = {0};
    Str python = stored_requirements(exam, release, &needs);
    FOR_EACH (need, needs) {
        const InstalledPackage *other = installation_package(&exam->installation, need->name);
        if (other && !specifier_admits(need->specifier, other->distribution->version))
            return false;
    }
    return !python || !exam->stack->python ||
           specifier_admits(python, str_format("%s.99", exam->stack->python));
}

typedef struct Search {
    Exam *exam;
    const StackFinding *finding;
    StackMember member; /* whose release is sought */
    FixBasis basis;
} Search;

static const InstalledPackage *package_sought(const Search *search) {
    return search->basis == FIX_PROVIDER ? search->finding->provider : search->finding->consumer;
}

/* The name to install, if the release is of the package that is sought; else NULL. A conda build
 * also stands for pip's package with its history's name. A toolkit is no package of either. */
static Str name_in_fix(const Search *search, const Release *release) {
    const InstalledPackage *package = package_sought(search);
    if (package && package->distribution->folders.count)
        return NULL;
    if (pypi_same_name(install_name(release), search->member.package))
        return is_from_conda(release) ? install_name(release)
                                      : pypi_normal_name(install_name(release));
    return is_from_conda(release) && pypi_same_name(release->package, search->member.package)
               ? pypi_normal_name(release->package)
               : NULL;
}

static bool is_fix(const Search *search, const ReleaseView *release) {
    Exam *exam = search->exam;
    Str name = pypi_normal_name(search->member.package), version = release->release->version;
    const StackFinding *finding = search->finding;
    const InstalledPackage *package = package_sought(search);
    Str installed_as = name_in_fix(search, release->release);
    if (!installed_as || !requirement_is_plain(str_format("%s==%s", installed_as, version)) ||
        version_is_prerelease(version) ||
        (search->member.version && !version_compare_loosely(version, search->member.version)) ||
        !(search->basis == FIX_PROVIDER ? offers(release, finding)
                                        : does_without(exam, release, finding)))
        return false;
    /* One release must answer all that is wrong with the package. */
    FOR_EACH (other, exam->findings) {
        if (other == finding || other->is_unchecked || !package ||
            other->shown.problem.stage > finding->shown.problem.stage)
            continue;
        if (search->basis == FIX_PROVIDER
                ? other->provider == package && !offers(release, other)
                : other->consumer == package && other->provider == finding->provider &&
                      !does_without(exam, release, other))
            return false;
    }
    return fits_requirements(exam, release, name) &&
           (!package || keeps_other_uses(exam, release, package));
}

/* Goes outwards from the installed version, the newer one first; or down from the newest. */
static const ReleaseView *nearest_in(const Search *search, const History *history) {
    size_t count = history->releases.count, above = search->member.version ? 0 : count;
    while (above < count &&
           version_compare_loosely(history->versions.items[above], search->member.version) <= 0)
        above++;
    size_t below =
        above && search->member.version &&
                !version_compare_loosely(history->versions.items[above - 1], search->member.version)
            ? above - 1
            : above;
    for (size_t step = 0; above + step < count || step < below; step++) {
        if (above + step < count && is_fix(search, &history->releases.items[above + step]))
            return &history->releases.items[above + step];
        if (step < below && is_fix(search, &history->releases.items[below - 1 - step]))
            return &history->releases.items[below - 1 - step];
    }
    return NULL;
}

static void add_stored_fix(Search search, const HistoryVec *histories, StackFinding *finding) {
    for (size_t i = 0; search.member.package && i < histories->count; i++) {
        const ReleaseView *release = nearest_in(&search, &histories->items[i]);
        if (release) {
            Str requirement = str_format("%s==%s", name_in_fix(&search, release->release),
                                         release->release->version);
            VEC_PUSH(&finding->shown.fixes, (Fix){requirement, search.basis});
            return;
        }
    }
}

static Str known_fix(const StackFinding *finding) {
    const Problem *problem = &finding->shown.problem;
    if (abi_range(finding))
        return str_format("%s%s", finding->shown.provider.package, abi_range(finding));
    bool is_module = problem->cause == CAUSE_NOT_INSTALLED || problem->cause == CAUSE_PYTHON_NEW ||
                     problem->cause == CAUSE_LEFT_OUT;
    Str listed = is_module ? python_module_provider(problem->name) : NULL;
    /* A package that is installed and lacks the module is not mended by its bare name. */
    return listed && (!finding->provider || strpbrk(listed, "<>=")) ? listed : NULL;
}

static void note_declared(const Exam *exam, StackFinding *finding) {
    StackProblem *shown = &finding->shown;
    Str provider = shown->provider.package;
    if (!finding->consumer || !provider || problem_kind(shown->problem.cause) == PROBLEM_DUPLICATE)
        return;
    Str python = finding->consumer->distribution->requires_python;
    Dependency declared = declared_of(exam, finding->consumer, provider);
    if (str_equal(provider, "python") && python && shown->provider.version &&
        !specifier_admits(python, str_format("%s.99", shown->provider.version)))
        shown->declared = str_format("python%s", python);
    else if (declared.name && !str_equal(provider, "python") &&
             (!finding->provider || !specifier_admits(declared.specifier, shown->provider.version)))
        shown->declared = str_format("%s%s", declared.name, declared.specifier);
}

void find_fixes(Exam *exam, const HistoryVec *histories) {
    FOR_EACH (finding, exam->findings) {
        StackProblem *shown = &finding->shown;
        if (finding->is_unchecked || shown->problem.stage > exam->request->last_stage)
            continue;
        note_declared(exam, finding);
        bool is_pythons = str_equal(shown->provider.package, "python");
        /* A package that is simply absent is installed, and nothing is downgraded for it. */
        bool is_absent = !finding->provider && !is_pythons && !is_native(finding);
        if (!is_pythons && !(is_absent && shown->declared))
            add_stored_fix((Search){exam, finding, shown->provider, FIX_PROVIDER}, histories,
                           finding);
        bool has_release = shown->fixes.count > 0;
        if (!is_absent)
            add_stored_fix((Search){exam, finding, shown->consumer, FIX_CONSUMER}, histories,
                           finding);
        if (!has_release && known_fix(finding) && !(is_absent && shown->declared))
            VEC_PUSH(&shown->fixes, (Fix){known_fix(finding), FIX_KNOWN});
        else if (!has_release && shown->declared && !is_pythons && !strchr(shown->declared, '|'))
            VEC_PUSH(&shown->fixes, (Fix){shown->declared, FIX_DECLARED});
    }
}
