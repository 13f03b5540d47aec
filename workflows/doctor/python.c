/* The uses that installed packages make of each other's Python, and of the standard library. */
#include "packages/metadata.h"
#include "signatures/resolve/python_known.h"
#include "support/console.h"
#include "support/file.h"
#include "support/path.h"
#include "workflows/doctor/exam.h"

#include <string.h>

/* The package that would supply a module that is not installed; NULL if nothing tells. */
static Str supplier_of(const Exam *exam, const InstalledPackage *consumer, Str module) {
    Dependency known;
    Str listed = python_module_provider(module);
    if (listed && dependency_parse(listed, &known))
        return known.name;
    AUTO_VEC Dependencies declared = {0};
    if (consumer)
        declared_in(exam, LIST_OF(consumer->distribution->requirements), true, &declared);
    Str name = pypi_normal_name(module);
    FOR_EACH (dependency, declared)
        if (dependency->name == name || dependency->name == str_format("python-%s", name) ||
            dependency->name == str_format("py%s", name))
            return dependency->name;
    return installation_package(&exam->installation, name) ? name : NULL;
}

static void name_provider(const Exam *exam, StackFinding *finding) {
    const Problem *problem = &finding->shown.problem;
    Cause cause = problem->cause;
    if (cause == CAUSE_NOT_INSTALLED || cause == CAUSE_NO_METADATA) {
        Str name = cause == CAUSE_NO_METADATA ? pypi_normal_name(problem->name)
                                              : supplier_of(exam, finding->consumer, problem->name);
        finding->provider = name ? installation_package(&exam->installation, name) : NULL;
        finding->shown.provider.package = name;
    } else if (problem_kind(cause) == PROBLEM_PYTHON) {
        finding->shown.provider =
            (StackMember){str_intern("python"), .version = exam->stack->python};
    }
}

/* Whether the finding is only that a package is absent which the consumer does not require. */
static bool lacks_an_extra(const Exam *exam, const StackFinding *finding) {
    Cause cause = finding->shown.problem.cause;
    Str name = finding->shown.provider.package;
    if (cause == CAUSE_REFUSED)
        return !name && !finding->provider;
    return (cause == CAUSE_NOT_INSTALLED || cause == CAUSE_NO_METADATA) && !finding->provider &&
           !(name && finding->consumer && declared_of(exam, finding->consumer, name).name);
}

static bool is_namesake(const InstalledPackage *package, Str root) {
    Str name = pypi_normal_name(package->distribution->package), module = pypi_normal_name(root);
    return *python_leaf(root) != '_' && strstr(name, module);
}

/* A further top-level module, such as a plugin for pytest, may well need more to be installed. */
static bool is_main_root(const InstalledPackage *package, Str root) {
    FOR_EACH (other, package->roots)
        if (is_namesake(package, *other))
            return is_namesake(package, root);
    return *python_leaf(root) != '_';
}

static const InstalledPackage *package_of_root(Exam *exam, Str root) {
    return installation_find(&exam->installation, root)->package;
}

/* Whether the package is there because another requires it, and no other's import reaches it. Its
 * owner then imports it on demand, when the rest is there too. */
static bool is_unused_dependency(Exam *exam, const ImportFailure *failure) {
    const InstalledPackage *package = failure->module->package;
    FOR_EACH (root, failure->roots)
        if (package_of_root(exam, *root) != package)
            return false;
    FOR_EACH (other, exam->installation.packages)
        if (other != package && declared_of(exam, other, package->distribution->package).name)
            return true;
    return false;
}

static size_t add_failure(Exam *exam, const ImportFailure *failure) {
    StackFinding finding = {.shown = {failure->problem, failure->access,
                                      .consumer.package = python_top(failure->module->name)},
                            .consumer = failure->module->package,
                            .provider = failure->provider,
                            .is_unchecked = !failure->roots.count,
                            .module = failure->module->name,
                            .is_imported = failure->is_statement,
                            .call = failure->call ? &failure->call->arguments : NULL};
    if (failure->blames_python)
        finding.shown.provider =
            (StackMember){str_intern("python"), .version = exam->stack->python};
    name_provider(exam, &finding);
    bool is_main = false;
    FOR_EACH (root, failure->roots)
        is_main |= is_main_root(package_of_root(exam, *root), *root);
    if (!is_main && lacks_an_extra(exam, &finding)) {
        if (finding.is_unchecked)
            return 0;
        finding.shown.problem.stage = STAGE_OPTIONAL;
    } else if (lacks_an_extra(exam, &finding) && is_unused_dependency(exam, failure)) {
        finding.shown.problem.stage = STAGE_CALL;
    }
    /* An installer adds what pins leave out. */
    Cause cause = failure->problem.cause;
    if (exam->stack->kind == STACK_PINS && !finding.provider &&
        (cause == CAUSE_NOT_INSTALLED || cause == CAUSE_NO_METADATA)) {
        finding.shown.problem.cause = CAUSE_NOT_PINNED;
        finding.is_unchecked = true;
    }
    return exam_add(exam, finding);
}

void check_imports(Exam *exam, Interpreter *interpreter) {
    interpreter_import_roots(interpreter);
    FOR_EACH (failure, exam->trace.failures) {
        size_t number = !failure->is_reached     ? 0
                        : failure->problem.cause ? add_failure(exam, failure)
                                                 : failure->library;
        StackFinding *finding = number ? exam_finding(exam, number) : NULL;
        for (size_t i = 0; finding && i < failure->roots.count; i++) {
            const InstalledPackage *package = package_of_root(exam, failure->roots.items[i]);
            if (!failure->problem.cause)
                finding->shown.problem.stage = STAGE_IMPORT;
            VEC_PUSH(&finding->shown.imports, failure->roots.items[i]);
            if (package != finding->consumer)
                VEC_PUSH(&finding->shown.breaks, package->distribution->package);
        }
    }
}

/* With one release of each package, nothing shows whether the resolver has ever seen a name. So the
 * interpreter, which reads the provider's own code, has to agree. */
static Truth is_confirmed(Interpreter *interpreter, const PythonUse *use) {
    if (!use->function && use->problem.stage != STAGE_OPTIONAL)
        return (Truth)interpreter_fails_at(interpreter, module_of_file(use->problem.file),
                                           use->problem.line);
    if (use->call)
        return interpreter_refuses(interpreter, use->definition, &use->call->arguments);
    /* A function for a later Python leaves the test of the version to its callers. */
    if (!use->provider)
        return use->problem.cause == CAUSE_PYTHON_OLD ? TRUTH_MAYBE : TRUTH_YES;
    return (Truth)!interpreter_may_have(interpreter, use->problem.name);
}

static void add_use(Exam *exam, Interpreter *interpreter, const InstalledPackage *consumer,
                    const PythonUse *use) {
    const InstalledPackage *provider =
        use->provider ? installation_package(&exam->installation, use->provider->release->package)
                      : NULL;
    if (!use->fails || provider == consumer || use->by_star ||
        cause_status(use->problem.cause) != USE_FAILS || use->of_instance)
        return;
    Truth confirmed = is_confirmed(interpreter, use);
    if (!confirmed)
        return;
    StackFinding finding = {.shown = {.problem = use->problem, .access = use->access},
                            .consumer = consumer,
                            .provider = provider,
                            .is_unchecked = confirmed == TRUTH_MAYBE || use->doubtful ||
                                            use->approximate || use->unlisted,
                            .module = module_of_file(use->problem.file)};
    if (use->call) {
        PythonCall call = use->call->arguments;
        call.keywords.items =
            arena_copy(&exam->arena, call.keywords.items, call.keywords.count * sizeof(Str));
        finding.call = arena_copy(&exam->arena, &call, sizeof call);
    }
    /* What an import reaches has been traced more exactly. */
    if (finding.shown.problem.stage == STAGE_IMPORT)
        finding.shown.problem.stage = STAGE_CALL;
    name_provider(exam, &finding);
    exam_add(exam, finding);
}

static void check_package(Exam *exam, Interpreter *interpreter, const InstalledPackage *package,
                          ReleaseSet *set) {
    AUTO(consumer_free) Consumer consumer = {0};
    FOR_EACH (file, package->files) {
        bool is_optional = is_optional_file(*file);
        if (ends_with(*file, ".py") && file_is_regular(path_join(package->site, *file)) &&
            (!is_optional || exam->request->last_stage > STAGE_CALL))
            VEC_PUSH(&consumer.files,
                     (ConsumerFile){CONSUMER_PYTHON, path_join(package->site, *file), *file,
                                    .is_optional = is_optional});
    }
    AUTO(program_free) Program program = {0};
    program_read(&program, &consumer, &exam->gaps);
    AUTO(map_free) Map tops = {0};
    FOR_EACH (top, program.outside_tops)
        if (installation_find(&exam->installation, *top))
            map_add(&tops, *top);
    AUTO(python_uses_free) PythonUses uses = {0};
    python_trace_installed(&program, &tops, set, exam->installation.python, &uses);
    FOR_EACH (use, uses)
        if (use->access != ACCESS_MEMBER ||
            !map_has(&program.assigned, str_intern(python_leaf(use->problem.name))))
            add_use(exam, interpreter, package, use);
}

void check_calls(Exam *exam, Interpreter *interpreter, ReleaseSet *set) {
    FOR_EACH (package, exam->installation.packages) {
        if (!package->site)
            continue;
        console_progress("checking %s", package->distribution->package);
        check_package(exam, interpreter, package, set);
    }
}
