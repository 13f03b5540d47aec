/* The import statement, among installed packages. */
#include "analyzer/python/syntax/parser.h"
#include "consumers/python/interpreter.h"
#include "packages/metadata.h"
#include "packages/quota.h"
#include "signatures/resolve/python_known.h"
#include "support/file.h"
#include "support/path.h"

#include <string.h>
#include <sys/stat.h>

/* CPython itself gives up near this depth of imports. */
enum { MOST_NESTED_IMPORTS = 200 };

/* Function bodies are not parsed until they are called, so this goes by the text. */
static void find_rebound_names(ModuleRun *run) {
    for (const char *at = text_string(&run->source); (at = strstr(at, "global "));) {
        at += strlen("global");
        for (size_t length; (length = identifier_length(at += strspn(at, " ,"))); at += length)
            map_add(&run->file.rebound, str_intern_n(at, length));
    }
}

static void read_source(Interpreter *interpreter, ModuleRun *run) {
    const InstalledModule *module = run->module;
    struct stat status = {0};
    (void)stat(module->path, &status);
    Error *error = quota_check_source(module->file, (uint64_t)status.st_size);
    error = error ? error : py_read_source(module->path, &run->source);
    run->is_unread = error != NULL;
    PyModule tree = error
                        ? (PyModule){.error = error->cause}
                        : py_parse(text_string(&run->source), PY_SKIP_BODIES, &interpreter->syntax);
    if (tree.error)
        VEC_PUSH(&interpreter->trace->gaps, (Gap){EVIDENCE_PYTHON, module->file, tree.error});
    run->file.statements = tree.statements;
    run->parsed_at = (uintptr_t)run->source.bytes;
    run->is_opaque = run->is_open = tree.error != NULL;
    run->defers_annotations = interpreter->installation->python >= 14;
    find_rebound_names(run);
}

const char *source_of(const ModuleRun *run) {
    Text *source = (Text *)&run->source;
    if (!source->bytes && run->module->kind == MODULE_SOURCE && !run->is_unread &&
        py_read_source(run->module->path, source))
        text_truncate(source, 0);
    return text_string(source);
}

static void fail_to_load(Frame *frame, ModuleRun *run) {
    Interpreter *interpreter = frame->tracer->interpreter;
    const LoadFailure *failure = map_get(interpreter->unloadable, run->module->path);
    if (!failure)
        return;
    VEC_PUSH(&run->escapes,
             (Escape){interpreter->trace->failures.count, EXCEPTION_IMPORT, failure->is_certain});
    VEC_PUSH(&interpreter->trace->failures,
             (ImportFailure){.module = run->module, .library = failure->number});
}

static void run_module(Frame *frame, ModuleRun *run) {
    Tracer *tracer = frame->tracer;
    const InstalledModule *module = run->module;
    Frame inner = {.tracer = tracer, .scope = scope_new(tracer, NULL), .importer = &run->file};
    inner.scope->file = &run->file;
    inner.scope->path = module->name;
    run->value = value_new(frame, (Value){.kind = VALUE_MODULE, .scope = inner.scope});
    if (module->kind == MODULE_SOURCE)
        read_source(tracer->interpreter, run);
    if (module->kind == MODULE_COMPILED) {
        VEC_PUSH(&run->binaries, module->path);
        fail_to_load(frame, run);
    }
    run->is_open |= module->kind == MODULE_BYTECODE;
    bind_name(&inner, str_intern("__name__"),
              value_new(frame, (Value){.kind = VALUE_STRING, .text = module->name}));
    size_t budget = tracer->last_step - tracer->steps; /* of a call that imports it */
    unsigned calls = tracer->depth;
    tracer->depth = 0;
    tracer->interpreter->depth += 1 + calls;
    run_block(&inner, run->file.statements);
    tracer->interpreter->depth -= 1 + calls;
    tracer->depth = calls;
    tracer->last_step = tracer->steps + budget;
    run->is_lazy |= map_get(&inner.scope->names, str_intern("__getattr__")) != NULL;
    run->is_done = true;
    text_free(&run->source);
    VEC_FREE(&inner.journal);
}

/* As sys.modules has it, each module runs once. Its failures recur at every import. */
static const ModuleRun *load(Frame *frame, const InstalledModule *module, const ModuleRun *parent) {
    Interpreter *interpreter = frame->tracer->interpreter;
    ModuleRun *run = map_get(&interpreter->by_module, module);
    if (!run && interpreter->depth < MOST_NESTED_IMPORTS) {
        run = arena_alloc(&frame->tracer->arena, sizeof *run);
        run->module = module;
        run->file = (ProgramFile){.name = module->file, .is_package = module->folders.count > 0};
        map_put(&interpreter->by_module, module, run);
        VEC_PUSH(&interpreter->runs, run);
        run_module(frame, run);
        if (parent)
            bind_in(parent->value->scope, str_intern(python_leaf(module->name)), run->value);
    }
    if (run)
        pass_on_escapes(frame, run);
    else
        VEC_PUSH(&interpreter->trace->gaps,
                 (Gap){EVIDENCE_PYTHON, module->file ? module->file : module->name,
                       str_format("it lies over %d imports deep", MOST_NESTED_IMPORTS)});
    return run;
}

/* Whether the package has a module of this name in some folder that it may put on sys.path. */
static bool may_be_vendored(const Interpreter *interpreter, const InstalledPackage *package,
                            Str top) {
    if (!package || !map_has(&interpreter->path_changers, package))
        return false;
    Str folder = str_format("/%s/", top), file = str_format("/%s.", top);
    FOR_EACH (name, package->files)
        if (strstr(*name, folder) || strstr(*name, file))
            return true;
    return false;
}

/* Whether it is named like a package whose files are not known. */
static bool may_be_unread(const Stack *stack, Str module) {
    FOR_EACH (package, stack->unread_packages)
        if (pypi_same_name(*package, module) || python_module_provider(module) == *package)
            return true;
    return false;
}

/* Whether the installer recorded a file for the module. */
static bool is_recorded(const InstalledPackage *package, Str module) {
    const char *leaf = python_leaf(module);
    for (size_t i = 0; package && i < package->files.count; i++)
        if (strstr(package->files.items[i], leaf) &&
            module_of_file(package->files.items[i]) == module)
            return true;
    return false;
}

/* A plain module has submodules only by putting them into sys.modules, as six does, or as an
 * extension module does for those that it defines. */
bool may_register(const ModuleRun *parent, Str name) {
    if (parent->module->kind == MODULE_COMPILED)
        return binaries_mention(parent, str_intern(python_leaf(name))) != TRUTH_NO;
    const char *source = source_of(parent);
    return parent->is_opaque || (!parent->file.is_package && strstr(source, "sys.modules")) ||
           strstr(source, "sys.meta_path");
}

/* Compiled code may put any module of its package into sys.modules. */
static bool may_make_modules(const Interpreter *interpreter, const ModuleRun *parent) {
    const InstalledPackage *package = parent->module->package;
    FOR_EACH (file, package->files)
        if (ends_with(*file, ".so"))
            return true;
    return package->distribution->is_editable || map_has(&interpreter->path_changers, package) ||
           strstr(source_of(parent), "__path__");
}

/* For a module that is on no folder of sys.path, though its parent is. */
static const Value *miss_module(Frame *frame, const PyNode *at, Str name, const ModuleRun *parent) {
    Interpreter *interpreter = frame->tracer->interpreter;
    const InstalledPackage *importer = package_of(frame->scope);
    const InstalledPackage *owner = parent ? parent->module->package : NULL;
    bool is_plain = !parent || parent->module->kind == MODULE_NAMESPACE;
    bool is_lost = is_recorded(owner, name);
    /* The interpreter has private modules of its own, which no list has all of. */
    bool may_exist =
        is_plain ? may_be_vendored(interpreter, importer, python_top(name)) ||
                       (*name == '_' && !python_module_provider(name))
                 : !is_lost && (!owner || may_register(parent, name) ||
                                (owner == importer && may_make_modules(interpreter, parent)));
    if (may_exist || map_has(&interpreter->registered, name) ||
        may_be_unread(interpreter->installation->stack, name)) {
        note_doubt(frame, EXCEPTION_MODULE);
        return value_unknown(false);
    }
    if (!is_plain && !is_lost && is_caught(frame, EXCEPTION_MODULE)) {
        note_doubt(frame, EXCEPTION_MODULE);
        return value_unknown(false);
    }
    if (!is_plain && !is_lost) {
        want_binaries(frame, parent);
        return import_from_set(frame, at, name);
    }
    PythonUse use = {
        .problem = {.name = name, .cause = is_lost ? CAUSE_FILE_MISSING : CAUSE_NOT_INSTALLED},
        .fails = true};
    record_use(frame, at, use, EXCEPTION_MODULE);
    return value_unknown(false);
}

static void miss_other_python(Frame *frame, const PyNode *at, const InstalledModule *module) {
    PythonUse use = {
        .problem = {.name = module->name, .cause = CAUSE_OTHER_PYTHON, .subject = module->file},
        .fails = true};
    record_use(frame, at, use, EXCEPTION_MODULE);
}

bool is_standard_here(Installation *installation, Str top) {
    if (!python_is_standard(top) || python_is_of_other_system(top))
        return false;
    if (!installation->python || !python_standard_change(top, installation->python).is_lacking)
        return true;
    /* setuptools' finder serves its own copy of distutils. */
    Str provider = python_module_provider(top);
    return provider && installation_package(installation, provider) &&
           !installation_find(installation, top);
}

Truth module_is_found(Frame *frame, Str module) {
    Interpreter *interpreter = frame->tracer->interpreter;
    Installation *installation = interpreter->installation;
    if (is_standard_here(installation, python_top(module)))
        return standard_has(frame, module);
    const InstalledModule *found = installation_find(installation, module);
    if (found)
        return (Truth)(found->kind != MODULE_OTHER_PYTHON);
    return map_has(&interpreter->registered, module) ? TRUTH_MAYBE : TRUTH_NO;
}

static const Value *import_standard(Frame *frame, const PyNode *at, Str name) {
    unsigned python = frame->tracer->interpreter->installation->python;
    bool is_served = python && python_standard_change(python_top(name), python).is_lacking;
    if (is_served || standard_lacks(frame, at, name, EXCEPTION_MODULE))
        return value_unknown(false);
    (standard_has(frame, name) == TRUTH_YES ? note_success : note_doubt)(frame, EXCEPTION_MODULE);
    return value_new(frame, (Value){.kind = VALUE_FOREIGN, .text = name});
}

/* Whether a plain module registers another package under its own name, as requests.packages does.
 */
static bool is_alias_of_top(Installation *installation, const ModuleRun *parent, Str name) {
    if (!parent || parent->file.is_package || parent->module->kind != MODULE_SOURCE ||
        !strstr(source_of(parent), "sys.modules") || count_char(name, '.') > 2)
        return false;
    Str top = str_intern(python_leaf(name));
    return strstr(source_of(parent), str_format("\"%s\"", top)) && !python_is_standard(top) &&
           installation_find(installation, top);
}

const Value *import_installed(Frame *frame, const PyNode *at, Str module) {
    Installation *installation = frame->tracer->interpreter->installation;
    const InstalledModule *home = run_of(frame->scope)->module;
    Str name =
        python_absolute(home->folders.count ? home->name : python_parent(home->name), module);
    if (*name == '.' || !*name || frame->ended)
        return value_unknown(false);
    if (is_standard_here(installation, python_top(name)))
        return import_standard(frame, at, name);
    const ModuleRun *run = NULL;
    for (size_t end = 0; name[end];) {
        end += 1 + strcspn(name + end + 1, ".");
        Str part = str_intern_n(name, end);
        const InstalledModule *found = installation_find(installation, part);
        if (!found && !run && standard_lacks(frame, at, part, EXCEPTION_MODULE))
            return value_unknown(false);
        if (!found && is_alias_of_top(installation, run, part))
            return import_installed(frame, at,
                                    str_intern(name + str_length(run->module->name) + 1));
        if (!found)
            return miss_module(frame, at, part, run);
        if (found->kind == MODULE_OTHER_PYTHON)
            miss_other_python(frame, at, found);
        run = found->kind == MODULE_OTHER_PYTHON ? NULL : load(frame, found, run);
        if (!run || frame->ended)
            return value_unknown(false);
    }
    note_success(frame, EXCEPTION_MODULE);
    return run->value;
}
