/* Reads a literal __all__, and notices the modules whose exports have to be evaluated. */
#include "analyzer/python/reading.h"
#include "analyzer/python/syntax/unparse.h"

#include <string.h>

/* Bounds the work: lists that refer to other lists, or to themselves, can grow exponentially. */
enum { MOST_INDIRECTIONS = 8, MOST_STEPS = 1 << 20 };

bool collect_strings(ModuleParser *reading, const PyNode *node, StrVec *strings, int depth) {
    if (!node || depth > MOST_INDIRECTIONS || ++reading->export_steps > MOST_STEPS)
        return false;
    bool complete = true;
    switch (node->kind) {
    case PY_STRING:
        VEC_PUSH(strings, node->text);
        return true;
    case PY_NAME:
        return collect_strings(reading, map_get(&reading->assignments, node->text), strings,
                               depth + 1);
    case PY_STARRED:
        return collect_strings(reading, node->value, strings, depth);
    case PY_BINARY:
        complete = collect_strings(reading, node->target, strings, depth);
        return collect_strings(reading, node->value, strings, depth) && complete;
    case PY_LIST:
    case PY_TUPLE:
    case PY_SET:
        FOR_EACH_NODE (item, node->items) {
            complete &= collect_strings(reading, item, strings, depth);
            if (reading->export_steps > MOST_STEPS)
                break;
        }
        return complete;
    default:
        return false;
    }
}

static bool is_literal_names(const PyNode *node) {
    FOR_EACH_NODE (item, node ? node->items : NULL)
        if (item->kind != PY_STRING)
            return false;
    return node && (node->kind == PY_STRING || node->kind == PY_LIST || node->kind == PY_TUPLE);
}

static bool is_python_source(const ModuleParser *reading) {
    return !reading->is_stub && !reading->cython;
}

/* The source's __all__ wins over a stub's. */
static void extend_all(ModuleParser *reading, const PyNode *names) {
    Module *module = reading->module;
    if (reading->is_stub && module_has_source(module) && !module->has_attached_table)
        return;
    module->has_all = true;
    if (is_python_source(reading) && !is_literal_names(names))
        module->is_dynamic = module->all_is_partial = true;
    else
        module->all_is_partial |= !collect_strings(reading, names, &module->all, 0);
}

static bool is_own_entry(const Module *module, const PyNode *node) {
    return node && node->kind == PY_SUBSCRIPT && str_equal(leaf_name(node), "modules") &&
           (py_is_name(node->target, "__name__") ||
            (node->target->kind == PY_STRING && node->target->text == module->files.name));
}

static bool is_own_namespace(const PyNode *node) {
    return node && node->kind == PY_CALL && !node->items && node->value->kind == PY_NAME &&
           word_in(node->value->text, "globals locals vars");
}

/* Only Python source is evaluated, so any other module may have any name. */
static void note_dynamic(ModuleParser *reading) {
    Module *module = reading->module;
    if (is_python_source(reading))
        module->is_dynamic = true;
    else if (!module_has_source(module))
        module->is_open = true;
    module->stub_is_partial |= reading->is_stub;
}

static void read_export_assignment(ModuleParser *reading, const PyNode *statement) {
    const PyNode *target = statement->target, *value = statement->value;
    Module *module = reading->module;
    if (py_is_name(target, "__all__") && value) {
        extend_all(reading, value);
    } else if (is_own_entry(module, target)) {
        module->is_lazy = true;
        module->lazy_class = value && value->kind == PY_CALL ? py_dotted_name(value->value) : NULL;
    } else if (target->kind == PY_SUBSCRIPT &&
               (is_own_namespace(target->value) || py_is_name(target->value, "__all__"))) {
        note_dynamic(reading);
    } else if (target->kind == PY_ATTRIBUTE && !starts_with(target->text, "__") &&
               is_upper(*leaf_name(target->value))) {
        module->is_dynamic |= is_python_source(reading); /* it may give a class a member */
    } else if (py_is_name(target, "__getattr__") ||
               (target->kind == PY_TUPLE && py_is_name(target->items, "__getattr__"))) {
        /* Scientific Python's lazy loader can take its table from the stub. */
        bool reads_stub = module->files.stub && str_equal(leaf_name(value), "attach_stub");
        module->is_open |= reads_stub;
        module->has_attached_table = reads_stub || read_attached_table(reading, value);
        if (!module->has_attached_table)
            note_dynamic(reading);
    }
}

void read_export_statement(ModuleParser *reading, const PyNode *statement) {
    if (statement->kind == PY_ASSIGN || statement->kind == PY_AUGMENT)
        read_export_assignment(reading, statement);
    bool is_definition = statement->kind == PY_FUNCTION || statement->kind == PY_CLASS;
    FOR_EACH_NODE (decorator, is_definition && is_python_source(reading) ? statement->target : NULL)
        VEC_PUSH(&reading->module->callees, str_intern(leaf_name(decorator)));
    if (is_definition && str_equal(statement->text, "__getattr__"))
        note_dynamic(reading);
    if (statement->kind != PY_CALL)
        return;
    if (is_python_source(reading))
        VEC_PUSH(&reading->module->callees, str_intern(leaf_name(statement)));
    const PyNode *object = statement->value->kind == PY_ATTRIBUTE ? statement->value->value : NULL;
    if (py_is_name(object, "__all__") && word_in(leaf_name(statement), "extend append"))
        extend_all(reading, statement->items);
    else if (py_is_name(object, "__all__") || py_is_name(statement->value, "setattr"))
        reading->module->is_dynamic |= is_python_source(reading);
    else if (is_own_namespace(object) || py_is_name(statement->value, "exec"))
        note_dynamic(reading);
}

void read_dynamic_signs(ModuleParser *reading, const char *source) {
    Module *module = reading->module;
    if (reading->is_stub)
        return;
    const char *modules = strstr(source, "sys.modules");
    module->sets_attributes = module->files.stub && strstr(source, "setattr(");
    if (module->is_lazy) {
        const char *entry = strstr(source, "sys.modules[");
        while (entry && starts_with(entry, "sys.modules[__name__]"))
            entry = strstr(entry + 1, "sys.modules[");
        module->is_dynamic = entry != NULL;
        return;
    }
    module->is_dynamic |=
        strstr(source, "globals()") ||
        (modules && (module->files.is_package || strstr(modules, "sys.modules[") ||
                     strstr(modules, "__name__")));
}

/* Binds names that a function declares global and then imports, usually to break an import
 * cycle. */
static void read_late_imports(ModuleParser *reading, const PyNode *function) {
    if (!py_mentions(function, "global ") || !py_mentions(function, "import "))
        return;
    AUTO(map_free) Map globals = {0};
    FOR_EACH_NODE (statement, reading_body(reading, function)) {
        bool is_global = statement->kind == PY_SIMPLE && str_equal(statement->text, "global");
        FOR_EACH_NODE (name, is_global ? statement->items : NULL)
            if (name->kind == PY_NAME)
                map_add(&globals, name->text);
        FOR_EACH_NODE (alias, statement->kind == PY_FROM ? statement->items : NULL) {
            Str name = alias->target ? alias->target->text : alias->text;
            if (map_has(&globals, name) && !scope_find(&reading->module->scope, name))
                scope_bind(reading->codebase, &reading->module->scope, name, BINDING_VALUE,
                           alias->line)
                    ->flags = FLAGS(FLAG_OPEN);
        }
    }
}

void read_export_function(ModuleParser *reading, const PyNode *function) {
    bool edits_all = py_mentions(function, "__all__");
    if (edits_all && reading->module->has_all && !is_python_source(reading))
        reading->module->all_is_partial = true;
    if (edits_all || (py_mentions(function, "setattr(") &&
                      (!function->items || py_mentions(function, "sys.modules["))))
        VEC_PUSH(&reading->module->name_writers, function->text);
    read_late_imports(reading, function);
}
