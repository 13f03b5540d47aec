/* What installed code learns from the standard library of a known Python: which names that has, and
 * what is installed. No environment variable is taken to be set. */
#include "consumers/python/interpreter.h"
#include "signatures/resolve/python_known.h"
#include "support/file.h"
#include "support/path.h"

#include <string.h>

/* Whether a module that distributions package apart is missing from this interpreter's folder. */
static bool is_left_out(const Frame *frame, Str module) {
    const Interpreter *interpreter = frame->tracer->interpreter;
    Str folder = interpreter ? interpreter->installation->stack->standard_library : NULL;
    if (!folder || !python_is_packaged_apart(module))
        return false;
    Str provider = python_module_provider(python_top(module));
    if (provider && installation_package(interpreter->installation, provider))
        return false;
    Str path = path_join(folder, python_top(module));
    if (python_parent(module))
        path = path_join(path, str_before(strchr(module, '.') + 1, "."));
    return !file_exists(path_join(path, "__init__.py")) && !file_exists(str_format("%s.py", path));
}

/* Code that sets computed names on a module may have set any. */
static bool is_patched(const Tracer *tracer, Str path) {
    return map_has(&tracer->patched, path) ||
           (python_parent(path) &&
            map_has(&tracer->patched, python_join(python_parent(path), "*")));
}

bool standard_lacks(Frame *frame, const PyNode *at, Str path, Exception exception) {
    Tracer *tracer = frame->tracer;
    /* For an unknown Python, what the newest has dropped is in doubt. */
    enum { NEWEST = 99 };
    unsigned python = tracer->python ? tracer->python : tracer->interpreter ? NEWEST : 0;
    StandardChange change = python && python_is_standard(path)
                                ? python_standard_change(path, python)
                                : (StandardChange){0};
    PythonUse use = {.problem = {.name = path, .cause = CAUSE_LEFT_OUT},
                     .fails = true,
                     .doubtful = !tracer->python};
    if (change.is_lacking && !is_patched(tracer, change.path))
        use.problem =
            (Problem){.name = change.path,
                      .cause = change.minor > python ? CAUSE_PYTHON_OLD : CAUSE_PYTHON_NEW,
                      .subject = str_format("3.%u", change.minor)};
    else if (exception != EXCEPTION_MODULE || !is_left_out(frame, path))
        return false;
    record_use(frame, at, use, exception);
    return true;
}

Truth standard_has(Frame *frame, Str path) {
    Tracer *tracer = frame->tracer;
    if (!python_is_standard(path) || *python_leaf(path) == '_' || is_patched(tracer, path))
        return str_equal(path, "__future__") ? TRUTH_YES : TRUTH_MAYBE;
    enum { ANY_PYTHON = 10 };
    StandardChange change =
        python_standard_change(path, tracer->python ? tracer->python : ANY_PYTHON);
    if (change.path)
        return tracer->python ? (Truth)!change.is_lacking : TRUTH_MAYBE;
    /* Only changes are listed, so an attribute may never have been there. */
    return python_parent(path) || python_is_packaged_apart(path) ? TRUTH_MAYBE : TRUTH_YES;
}

static const Value *string(Frame *frame, const char *text) {
    return value_new(frame, (Value){.kind = VALUE_STRING, .text = str_intern(text)});
}

static const Value *version_info(Frame *frame) {
    Value major = {
        .kind = VALUE_NUMBER, .versioned = true, .origin = frame->tracer->interpreter, .number = 3};
    Value minor = major;
    minor.number = frame->tracer->python;
    const Value *parts[] = {value_new(frame, major), value_new(frame, minor), value_unknown(true)};
    return value_tuple(frame, parts, COUNT_OF(parts));
}

void note_comparison(Frame *frame, const Value *left, const Value *right) {
    Interpreter *interpreter = frame->tracer->interpreter;
    const void *origin =
        left->origin && (!right->origin || left->origin != package_of(frame->scope))
            ? left->origin
            : right->origin;
    interpreter->compared = origin ? origin : interpreter->compared;
}

/* Within a test of a package, one of Python is only a detail. */
void note_test(Frame *frame, const Value *condition) {
    const Interpreter *interpreter = frame->tracer->interpreter;
    if (interpreter && condition->versioned &&
        (!frame->tested || interpreter->compared != interpreter))
        frame->tested = interpreter->compared;
}

const Value *standard_attribute(Frame *frame, const PyNode *at, Str path) {
    if (!python_parent(path) || !python_is_standard(path))
        return NULL;
    if (standard_lacks(frame, at, path,
                       at->kind == PY_ALIAS ? EXCEPTION_IMPORT : EXCEPTION_ATTRIBUTE))
        return value_unknown(false);
    if (frame->attempt && frame->tracer->interpreter)
        (standard_has(frame, path) == TRUTH_YES ? note_success : note_doubt)(
            frame, at->kind == PY_ALIAS ? EXCEPTION_IMPORT : EXCEPTION_ATTRIBUTE);
    if (str_equal(path, "sys.version_info") && frame->tracer->python)
        return version_info(frame);
    return str_equal(path, "sys.platform") ? string(frame, "linux")
           : str_equal(path, "os.name")    ? string(frame, "posix")
                                           : NULL;
}

const Value *installed_version(Frame *frame, const InstalledPackage *package, Str version) {
    frame->tracer->interpreter->compared = package;
    frame->tracer->version_reads++;
    return value_new(frame, (Value){.kind = VALUE_STRING,
                                    .versioned = true,
                                    .origin = package,
                                    .computed = !version,
                                    .text = version ? version : package->distribution->version});
}

static const Value *version_in_metadata(Frame *frame, const PyNode *call, Str name) {
    const InstalledPackage *package =
        installation_package(frame->tracer->interpreter->installation, name);
    PythonUse use = {.problem = {.name = name, .cause = CAUSE_NO_METADATA}, .fails = !package};
    record_use(frame, call, use, EXCEPTION_MODULE);
    return package ? installed_version(frame, package, package->distribution->version)
                   : value_unknown(false);
}

static const Value *find_spec(Frame *frame, Str module) {
    static const Value none = {.kind = VALUE_NONE};
    Truth truth = python_parent(module) && module_is_found(frame, python_top(module)) != TRUTH_YES
                      ? TRUTH_MAYBE
                      : module_is_found(frame, module);
    return truth == TRUTH_NO ? &none : value_of_truth(truth, false);
}

/* The calls that take the name of a module or package first. */
static const Value *call_with_name(Frame *frame, const PyNode *call, Str path, Values arguments) {
    Str name = arguments.items[0]->text;
    if (str_equal(path, "importlib.import_module") && (arguments.count == 1 || *name != '.'))
        return import_installed(frame, call, name);
    if (str_equal(path, "importlib.import_module") && arguments.items[1]->kind == VALUE_STRING)
        return import_installed(frame, call, python_absolute(arguments.items[1]->text, name));
    if (str_equal(path, "__import__") && arguments.count == 1) {
        const Value *module = import_installed(frame, call, name);
        return module->kind && python_parent(name) ? import_installed(frame, call, python_top(name))
                                                   : module;
    }
    if (word_in(path, "importlib.util.find_spec pkgutil.find_loader") && *name != '.')
        return find_spec(frame, name);
    if (word_in(path, "importlib.metadata.version importlib_metadata.version"))
        return version_in_metadata(frame, call, name);
    if (word_in(path, "os.getenv os.environ.get"))
        return arguments.count > 1 ? arguments.items[1]
                                   : value_new(frame, (Value){.kind = VALUE_NONE});
    return NULL;
}

/* A top-level package that defines nothing and adds a finder is filled by that finder. */
static void note_finder(Frame *frame) {
    Interpreter *interpreter = frame->tracer->interpreter;
    const InstalledModule *top = installation_find(interpreter->installation,
                                                   python_top(run_of(frame->scope)->module->name));
    ModuleRun *run = top ? map_get(&interpreter->by_module, top) : NULL;
    AUTO_VEC PyNodes definitions = {0};
    py_find(run ? run->file.statements : NULL, PY_FUNCTION, false, &definitions);
    py_find(run ? run->file.statements : NULL, PY_CLASS, false, &definitions);
    if (run && !definitions.count && run->names.count <= 2)
        run->is_opaque = true;
}

const Value *standard_call(Frame *frame, const PyNode *call, Str path, Values arguments) {
    const Value *first = arguments.count ? arguments.items[0] : value_unknown(false);
    if (starts_with(path, "sys.path.") || starts_with(path, "sys.meta_path.") ||
        str_equal(path, "site.addsitedir"))
        note_path_change(frame);
    if (word_in(path, "sys.modules.setdefault sys.modules.update"))
        note_item_assignment(frame, &(Value){.kind = VALUE_FOREIGN, .text = python_parent(path)},
                             first);
    if (str_equal(path, "setattr") && arguments.count == 3)
        note_attribute_assignment(
            frame, first,
            arguments.items[1]->kind == VALUE_STRING ? arguments.items[1]->text : NULL,
            arguments.items[2]);
    if (starts_with(path, "sys.meta_path."))
        note_finder(frame);
    if (str_equal(path, "dict") && call->items && call->items->kind == PY_KEYWORD)
        return value_with_items(frame);
    if (str_equal(path, "platform.system"))
        return string(frame, "Linux");
    /* Whichever package has the class for versions, its code is too long to follow. */
    if (arguments.count == 1 && names_version_parser(path))
        return call_builtin(frame, path, arguments);
    return first->kind == VALUE_STRING && *first->text
               ? call_with_name(frame, call, path, arguments)
               : NULL;
}

void note_path_change(Frame *frame) {
    const ModuleRun *importer = (ModuleRun *)frame->importer;
    if (importer->module->package)
        map_add(&frame->tracer->interpreter->path_changers, importer->module->package);
}

void note_attribute_assignment(Frame *frame, const Value *owner, Str name, const Value *value) {
    bool is_known = owner->kind == VALUE_MODULE || owner->kind == VALUE_CLASS;
    if (is_known && name)
        bind_in(owner->scope, name,
                value_either(map_get(&owner->scope->names, name), value, false));
    else if (owner->kind == VALUE_CLASS)
        owner->scope->is_plain = false;
    else if (owner->kind == VALUE_MODULE)
        run_of(owner->scope)->is_opaque |= run_of(owner->scope)->is_done;
    else if (owner->kind == VALUE_FOREIGN)
        map_add(&frame->tracer->patched, python_join(owner->text, name ? name : "*"));
    else if (owner->kind == VALUE_UNKNOWN && name)
        map_add(&frame->tracer->interpreter->assigned, name);
    if (owner->kind == VALUE_FOREIGN && str_equal(owner->text, "sys") && name &&
        word_in(name, "path meta_path"))
        note_path_change(frame);
}

void note_item_assignment(Frame *frame, const Value *whole, const Value *key) {
    if (whole->kind != VALUE_FOREIGN)
        return;
    if (word_in(whole->text, "sys.path sys.meta_path sys.modules"))
        note_path_change(frame);
    if (!str_equal(whole->text, "sys.modules") || key->kind != VALUE_STRING)
        return;
    map_add(&frame->tracer->interpreter->registered, key->text);
    if (key->text == run_of(frame->scope)->module->name)
        run_of(frame->scope)->is_lazy = true;
}
