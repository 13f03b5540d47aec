/* Reads what a module exports through __all__, a module __getattr__ and writes to globals(). */
#include "analyzer/python/reading.h"
#include "analyzer/python/syntax/parser.h"
#include "analyzer/python/syntax/unparse.h"
#include "signatures/model/python/path.h"

#include <string.h>

/* Bounds the work: lists that refer to other lists, or to themselves, can grow exponentially. */
enum { MOST_INDIRECTIONS = 8, MOST_STEPS = 1 << 20 };

static bool is_named(const PyNode *node, const char *name) {
    return node && node->kind == PY_NAME && str_equal(node->text, name);
}

bool collect_strings(ModuleParser *reading, const PyNode *node, StrVec *strings, int depth) {
    if (!node || depth > MOST_INDIRECTIONS || ++reading->export_steps > MOST_STEPS)
        return false;
    bool complete = true;
    switch (node->kind) {
    case PY_STRING:
        VEC_PUSH(strings, node->text);
        return true;
    case PY_NAME:
        return is_named(node, "__all__") ||
               collect_strings(reading, map_get(&reading->assignments, node->text), strings,
                               depth + 1);
    case PY_STARRED:
        return collect_strings(reading, node->value, strings, depth);
    case PY_PAIR:
        return collect_strings(reading, node->target, strings, depth);
    case PY_BINARY:
        complete = collect_strings(reading, node->target, strings, depth);
        return collect_strings(reading, node->value, strings, depth) && complete;
    case PY_ATTRIBUTE:
        complete = strings == &reading->module->all && str_equal(node->text, "__all__") &&
                   py_dotted_name(node->value);
        if (complete)
            VEC_PUSH(&reading->module->all_sources, py_dotted_name(node->value));
        return complete;
    case PY_CALL:
        return word_in(leaf_name(node), "list tuple set frozenset sorted") &&
               collect_strings(reading, node->items, strings, depth);
    case PY_LIST:
    case PY_TUPLE:
    case PY_SET:
    case PY_DICT:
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

static void extend_all(ModuleParser *reading, const PyNode *names) {
    reading->module->has_all = true;
    reading->module->all_is_partial |= !collect_strings(reading, names, &reading->module->all, 0);
}

static void call_on_all(ModuleParser *reading, const PyNode *call) {
    StrVec *all = &reading->module->all;
    if (word_in(leaf_name(call), "extend append"))
        extend_all(reading, call->items);
    if (!str_equal(leaf_name(call), "remove") || !call->items || call->items->kind != PY_STRING)
        return;
    reading->export_steps += all->count;
    if (reading->export_steps > MOST_STEPS) {
        reading->module->all_is_partial = true;
        return;
    }
    FOR_EACH (name, *all)
        if (*name == call->items->text)
            *name = all->items[--all->count];
}

static bool is_own_entry(const Module *module, const PyNode *node) {
    return node && node->kind == PY_SUBSCRIPT && str_equal(leaf_name(node), "modules") &&
           (is_named(node->target, "__name__") ||
            (node->target->kind == PY_STRING && node->target->text == module->files.name));
}

static bool is_own_namespace(const PyNode *node) {
    return node && node->kind == PY_CALL && !node->items &&
           (is_named(node->value, "globals") || is_named(node->value, "locals") ||
            is_named(node->value, "vars"));
}

/* Records a sys.modules key spelled "pkg.old", f"{__name__}.old" or __name__ + ".old". */
static void note_registration(ModuleParser *reading, const PyNode *key) {
    Str package = reading->module->files.name;
    const char *rest = NULL;
    if (!key || !reading->writes_modules)
        return;
    if (key->kind == PY_STRING && starts_with(key->text, package))
        rest = key->text + str_length(package);
    else if (key->kind == PY_FSTRING && is_named(key->items, "__name__") && !key->items->next)
        rest = strchr(key->text, '}') + 1;
    else if (key->kind == PY_BINARY && is_named(key->target, "__name__") &&
             key->value->kind == PY_STRING)
        rest = key->value->text;
    Str leaf = rest && *rest == '.' ? str_intern_n(rest + 1, strcspn(rest + 1, "\"'")) : "";
    if (is_identifier(leaf))
        VEC_PUSH(&reading->module->registered, python_join(package, leaf));
}

static void read_export_assignment(ModuleParser *reading, const PyNode *statement) {
    const PyNode *target = statement->target;
    if (is_named(target, "__all__") && statement->value) {
        extend_all(reading, statement->value);
    } else if (is_own_entry(reading->module, target)) {
        reading->module->is_lazy = true;
    } else if (target->kind == PY_SUBSCRIPT && str_equal(leaf_name(target), "modules")) {
        note_registration(reading, target->target);
    } else if (target->kind == PY_SUBSCRIPT && is_own_namespace(target->value)) {
        if (is_word(target->target))
            reading_bind(reading, &reading->module->scope, target->target->text, BINDING_VALUE,
                         statement->line);
        else
            reading->module->is_open = true;
    } else if (is_named(target, "__getattr__") ||
               (target->kind == PY_TUPLE && is_named(target->items, "__getattr__"))) {
        reading->module->is_open |= !read_attached_table(reading, statement->value);
    }
}

void read_export_statement(ModuleParser *reading, const PyNode *statement) {
    if (statement->kind == PY_ASSIGN || statement->kind == PY_AUGMENT)
        read_export_assignment(reading, statement);
    if (statement->kind != PY_CALL)
        return;
    const PyNode *object = statement->value->kind == PY_ATTRIBUTE ? statement->value->value : NULL;
    note_registration(reading, statement->items);
    if (is_named(object, "__all__"))
        call_on_all(reading, statement);
    else if (is_own_namespace(object) || is_named(statement->value, "exec") ||
             (is_named(statement->value, "setattr") &&
              is_own_entry(reading->module, statement->items)))
        reading->module->is_open = true;
}

/* Whether the block only raises, like a branch that explains where a removed name went. */
static bool only_raises(const PyNode *statements) {
    FOR_EACH_NODE (statement, statements) {
        if (statement->body || statement->kind == PY_MATCH)
            return false;
        if (statement->kind == PY_SIMPLE)
            return str_equal(statement->text, "raise");
    }
    return false;
}

/* Binds a name that is created at run time, so that its kind and value are unknown. */
static void bind_unknown(ModuleParser *reading, Str name, uint32_t line) {
    scope_bind(reading->codebase, &reading->module->scope, name, BINDING_VALUE, line)->flags =
        FLAGS(FLAG_OPEN);
}

/* Collects the names that `if name == "a"` or `if name in KNOWN` chains in a __getattr__ handle.
 * False if the function may supply other names too. */
static bool collect_supplied(ModuleParser *reading, const PyNode *statements, Str parameter,
                             StrVec *names) {
    bool complete = true;
    FOR_EACH_NODE (statement, statements) {
        const PyNode *test = statement->kind == PY_IF ? statement->value : NULL;
        if (test && test->kind == PY_COMPARISON && is_named(test->target, parameter) &&
            !test->items->next && word_in(test->items->text, "== in")) {
            if (!only_raises(statement->body))
                complete &= collect_strings(reading, test->items->value, names, 0);
            complete &= collect_supplied(reading, statement->otherwise, parameter, names);
        } else if (statement->kind == PY_ASSIGN && statement->target->kind == PY_NAME &&
                   !is_named(statement->target, parameter)) {
            if (!map_has(&reading->assignments, statement->target->text))
                map_put(&reading->assignments, statement->target->text, statement->value);
        } else {
            complete &= statement->kind == PY_STRING || statement->kind == PY_IMPORT ||
                        statement->kind == PY_FROM ||
                        (statement->kind == PY_SIMPLE && str_equal(statement->text, "raise"));
        }
    }
    return complete;
}

void read_module_getattr(ModuleParser *reading, const PyNode *function) {
    AUTO_VEC StrVec names = {0};
    const PyNode *body = py_function_body(function, reading->syntax), *last = body;
    while (last && last->next)
        last = last->next;
    bool raises = last && (last->kind == PY_SIMPLE || (last->kind == PY_IF && last->otherwise));
    bool complete =
        function->items && collect_supplied(reading, body, function->items->text, &names);
    /* If it returns values but no names were found, other code fills its table. */
    reading->module->is_open |=
        !complete || !raises || (!names.count && body_mentions(function, "return"));
    Scope *scope = &reading->module->scope;
    FOR_EACH (name, names) {
        Binding *binding = scope_find(scope, *name);
        if (binding)
            flags_clear(&binding->flags, FLAG_TYPING_ONLY);
        else if (is_identifier(*name))
            bind_unknown(reading, *name, function->line);
    }
}

void read_late_imports(ModuleParser *reading, const PyNode *function) {
    if (!body_mentions(function, "global ") || !body_mentions(function, "import "))
        return;
    AUTO(map_free) Map globals = {0};
    FOR_EACH_NODE (statement, py_function_body(function, reading->syntax)) {
        bool is_global = statement->kind == PY_SIMPLE && str_equal(statement->text, "global");
        FOR_EACH_NODE (name, is_global ? statement->items : NULL)
            if (name->kind == PY_NAME)
                map_add(&globals, name->text);
        FOR_EACH_NODE (alias, statement->kind == PY_FROM ? statement->items : NULL) {
            Str name = alias->target ? alias->target->text : alias->text;
            if (map_has(&globals, name) && !scope_find(&reading->module->scope, name))
                bind_unknown(reading, name, alias->line);
        }
    }
}
