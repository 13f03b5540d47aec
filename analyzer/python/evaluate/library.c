/* The builtins, methods and standard functions by which modules compute names. */
#include "analyzer/python/evaluate/evaluator.h"
#include "analyzer/python/syntax/parser.h"
#include "signatures/model/python/path.h"

#include <string.h>

enum { LONGEST_RANGE = 1024 };

/* Notes a key of sys.modules that names a module of the package, with the package that it is in. */
static void register_module(Activation *at, const Term *key) {
    Module *package = NULL;
    Str path = key->kind <= TERM_STRING ? key->text : NULL;
    for (Str parent = path ? python_parent(path) : NULL; parent && !package;
         parent = python_parent(parent))
        package = map_get(&at->evaluator->codebase->by_name, parent);
    if (!package || at->evaluator->inquiry || module_is_test(at->run->module))
        return;
    StrVec *known = key->kind == TERM_STRING ? &package->registered : &package->registered_patterns;
    if (path != python_join(package->files.name, "*") &&
        evaluator_spend(at->evaluator, known->count / 8) && !str_vec_contains(known, path))
        VEC_PUSH(known, path);
}

void set_item(Activation *at, Term *owner, Term *key, Term *value) {
    if (owner->kind == TERM_PATH && str_equal(owner->text, "sys.modules"))
        register_module(at, key);
    if (owner->kind != TERM_DICT)
        return;
    const Term *before = key->kind == TERM_STRING ? term_get(owner, key->text) : NULL;
    if (before && at->is_uncertain)
        value = term_either(at->evaluator, term_get(owner, key->text), value);
    term_put(at->evaluator, owner, key, value);
    if (owner->run && owner->run->globals == owner && !at->evaluator->inquiry)
        VEC_PUSH(&owner->run->made, key);
}

void set_attribute(Activation *at, const Term *owner, Term *name, Term *value) {
    Evaluator *evaluator = at->evaluator;
    Scope *scope = evaluator->inquiry ? NULL : path_scope(evaluator, owner);
    Run *run = scope && !scope->class ? map_get(&evaluator->runs, scope->module) : NULL;
    if (run && !run->is_done) {
        set_item(at, run->globals, name, value);
        return;
    }
    /* Tests patch in what they need, and no import runs them. */
    if (!scope || name->kind != TERM_STRING || !is_identifier(name->text) ||
        starts_with(name->text, "__") || module_is_test(at->run->module))
        return;
    const Binding *bound = scope_find(scope, name->text);
    if (bound && (scope->class || !HAS(bound, TYPING_ONLY)))
        return;
    if (scope->class)
        scope_bind(evaluator->codebase, scope, name->text, BINDING_VALUE, 0)->flags =
            FLAGS(FLAG_OPEN);
    else
        bind_term(evaluator, scope->module, name->text, value)->is_offered = false;
}

static Term *collect(Evaluator *evaluator, TermKind kind, const Arguments *arguments) {
    Term *collection = term_new(evaluator, (Term){.kind = kind});
    FOR_EACH (source, arguments->positional)
        term_put_all(evaluator, collection, path_follow(evaluator, *source));
    if (arguments->is_partial)
        term_put_all(evaluator, collection, term_unknown());
    if (kind == TERM_DICT)
        term_put_all(evaluator, collection, arguments->keywords);
    return collection;
}

static Term *pair_up(Evaluator *evaluator, Terms left, Terms right, bool is_partial) {
    Term *pairs = term_new(evaluator, (Term){.kind = TERM_LIST, .is_partial = is_partial});
    if (!evaluator_spend(evaluator, left.count))
        return term_unknown();
    for (size_t i = 0; i < left.count; i++) {
        Term *pair = term_new(evaluator, (Term){.kind = TERM_LIST});
        term_put(evaluator, pair, left.items[i], NULL);
        term_put(evaluator, pair, i < right.count ? right.items[i] : term_unknown(), NULL);
        term_put(evaluator, pairs, pair, NULL);
    }
    return pairs;
}

static Term *dict_method(Activation *at, Term *dict, Str name, const Arguments *arguments) {
    Evaluator *evaluator = at->evaluator;
    Term *key = argument_at(arguments, 0), *fallback = argument_at(arguments, 1);
    if (str_equal(name, "items"))
        return pair_up(evaluator, dict->items, dict->values, dict->is_partial);
    if (str_equal(name, "values")) {
        Term *values = term_new(evaluator, (Term){.kind = TERM_LIST});
        term_put_all(evaluator, values,
                     &(Term){TERM_LIST, dict->is_partial, .items = dict->values});
        return values;
    }
    if (str_equal(name, "update")) {
        const Term *more = collect(evaluator, TERM_DICT, arguments);
        dict->is_partial |= more->is_partial;
        for (size_t i = 0; i < more->items.count; i++)
            set_item(at, dict, more->items.items[i], more->values.items[i]);
    }
    if (!key || !word_in(name, "get pop setdefault"))
        return str_equal(name, "keys") ? dict : term_unknown();
    Truth has = term_contains(evaluator, dict, key);
    Term *value = has == TRUTH_YES && key->text ? term_get(dict, key->text) : NULL;
    if (*name == 'p' && !at->is_uncertain && !evaluator->inquiry)
        term_remove(evaluator, dict, key);
    if (has == TRUTH_NO && *name == 'p' && !fallback)
        return raise_error(at, "KeyError");
    fallback = fallback ? fallback : term_none();
    if (has != TRUTH_YES && *name == 's')
        set_item(at, dict, key, fallback);
    return has == TRUTH_NO ? fallback : value ? value : term_unknown();
}

Term *call_method(Activation *at, Term *owner, Str name, const Arguments *arguments) {
    Evaluator *evaluator = at->evaluator;
    if (owner->kind == TERM_STRING)
        return string_method(evaluator, owner, name, arguments);
    if (str_equal(name, "copy"))
        return collect(evaluator, owner->kind,
                       &(Arguments){{&owner, 1, 1}, &(Term){.kind = TERM_DICT}, false});
    if (owner->kind == TERM_DICT)
        return dict_method(at, owner, name, arguments);
    Term *last = arguments->positional.count ? VEC_LAST(arguments->positional) : NULL;
    if (word_in(name, "union difference intersection"))
        return compute_operation(at,
                                 *name == 'u'   ? "|"
                                 : *name == 'd' ? "-"
                                                : "&",
                                 owner, collect(evaluator, TERM_LIST, arguments));
    owner->is_partial |= at->is_uncertain || word_in(name, "insert pop sort reverse");
    if (last && word_in(name, "append add insert"))
        term_put(evaluator, owner, last, NULL);
    else if (word_in(name, "extend update"))
        term_put_all(evaluator, owner, collect(evaluator, TERM_LIST, arguments));
    else if (last && word_in(name, "remove discard") && !at->is_uncertain)
        term_remove(evaluator, owner, last);
    return term_unknown();
}

static Term *get_attribute(Activation *at, const Arguments *arguments) {
    Term *owner = argument_at(arguments, 0), *name = argument_at(arguments, 1);
    Truth has = path_has_attribute(at->evaluator, owner, name);
    if (has == TRUTH_NO)
        return argument_at(arguments, 2) ? argument_at(arguments, 2)
                                         : raise_error(at, "AttributeError");
    bool is_known = name->kind == TERM_STRING && !strpbrk(name->text, OTHER_TEXT) &&
                    (has == TRUTH_YES || !argument_at(arguments, 2));
    return is_known ? path_attribute(at->evaluator, owner, name->text) : term_unknown();
}

static Term *import_module(Activation *at, const Arguments *arguments) {
    Evaluator *evaluator = at->evaluator;
    const Term *name = argument_at(arguments, 0), *package = argument_at(arguments, 1);
    package = package ? package : term_get(arguments->keywords, str_intern("package"));
    if (name->kind != TERM_STRING ||
        (*name->text == '.' && (!package || package->kind != TERM_STRING)))
        return term_unknown();
    Str path = *name->text == '.' ? python_absolute(package->text, name->text) : name->text;
    /* The package's real submodules are known already. */
    if (strpbrk(path, OTHER_TEXT) && python_parent(path) == at->run->module->files.name)
        return raise_error(at, "ModuleNotFoundError");
    return strpbrk(path, OTHER_TEXT) ? term_unknown() : term_text(evaluator, TERM_PATH, path);
}

/* Follows the code of exec(), if that is known, for the names that it binds in the module. */
static void follow_code(Activation *at, const Arguments *arguments) {
    Evaluator *evaluator = at->evaluator;
    Term *code = argument_at(arguments, 0), *names = argument_at(arguments, 2);
    names = names ? names : argument_at(arguments, 1) ? argument_at(arguments, 1) : at->names;
    if (names != at->run->globals)
        return;
    PyModule tree = code->kind == TERM_STRING && evaluator_spend(evaluator, str_length(code->text))
                        ? py_parse(code->text, PY_SKIP_BODIES, &evaluator->arena)
                        : (PyModule){.error = ""};
    Activation inner = {.evaluator = evaluator, .run = at->run};
    inner.names = term_new(evaluator, (Term){.kind = TERM_DICT, .outer = names});
    follow_block(&inner, tree.statements);
    VEC_FREE(&inner.global_names);
    for (size_t i = 0; i < inner.names->items.count; i++)
        set_item(at, names, inner.names->items.items[i], inner.names->values.items[i]);
    if (tree.error)
        set_item(at, names, term_unknown(), term_unknown());
}

static Term *range_of(Evaluator *evaluator, const Term *first, const Term *end, const Term *step) {
    long from = end ? first->number : 0, to = end ? end->number : first->number;
    long stride = !step ? 1 : step->kind == TERM_NUMBER ? step->number : 0;
    if (first->kind != TERM_NUMBER || (end && end->kind != TERM_NUMBER) || stride <= 0 ||
        (to - from) / stride > LONGEST_RANGE)
        return term_unknown();
    Term *list = term_new(evaluator, (Term){.kind = TERM_LIST});
    for (long i = from; i < to; i += stride)
        term_put(evaluator, list, term_new(evaluator, (Term){.kind = TERM_NUMBER, .number = i}),
                 NULL);
    return list;
}

/* Builtins that take at least one argument. */
static Term *call_builtin(Activation *at, const char *name, const Arguments *arguments) {
    Evaluator *evaluator = at->evaluator;
    Term *first = argument_at(arguments, 0), *second = argument_at(arguments, 1);
    if (str_equal(name, "dir"))
        return path_names(evaluator, first);
    if (str_equal(name, "vars"))
        return path_attribute(evaluator, first, str_intern("__dict__"));
    if (str_equal(name, "exec"))
        follow_code(at, arguments);
    if (second && str_equal(name, "getattr"))
        return get_attribute(at, arguments);
    if (second && str_equal(name, "hasattr"))
        return term_of_truth(path_has_attribute(evaluator, first, second));
    if (argument_at(arguments, 2) && str_equal(name, "setattr"))
        set_attribute(at, first, second, argument_at(arguments, 2));
    if (str_equal(name, "range"))
        return range_of(evaluator, first, second, argument_at(arguments, 2));
    if (str_equal(name, "str") && first->kind == TERM_STRING)
        return first;
    if (!word_in(name, "len zip enumerate filter"))
        return term_unknown();
    first = path_follow(evaluator, *name == 'f' && second ? second : first);
    if (*name == 'l' && first->kind == TERM_STRING && !strpbrk(first->text, OTHER_TEXT))
        return term_new(evaluator,
                        (Term){.kind = TERM_NUMBER, .number = (long)str_length(first->text)});
    if (*name == 'l' || !term_is_collection(first) || argument_at(arguments, 2))
        return term_unknown();
    if (*name == 'f')
        return compute_operation(at, "-", first, term_none());
    if (*name == 'z')
        return pair_up(evaluator, first->items,
                       second && !second->is_partial ? second->items : (Terms){0},
                       first->is_partial);
    Term *pairs = pair_up(evaluator, first->items, first->items, first->is_partial);
    FOR_EACH (pair, pairs->items)
        (*pair)->items.items[0] = term_unknown();
    return pairs;
}

/* NULL if nothing is known of what the function does. */
Term *call_library(Activation *at, Str path, const Arguments *arguments) {
    Evaluator *evaluator = at->evaluator;
    Term *first = argument_at(arguments, 0);
    const char *name = python_leaf(path);
    if (word_in(path, "builtins.list builtins.tuple builtins.set builtins.frozenset "
                      "builtins.sorted builtins.reversed builtins.iter itertools.chain")) {
        Term *list = collect(evaluator, TERM_LIST, arguments);
        /* As after sort(), the items are known but not their places. */
        list->is_partial |= list->items.count > 1 && word_in(name, "sorted reversed");
        return list;
    }
    if (word_in(path, "builtins.dict collections.OrderedDict types.MappingProxyType"))
        return collect(evaluator, TERM_DICT, arguments);
    if (first && str_equal(path, "importlib.import_module"))
        return import_module(at, arguments);
    if (first && str_equal(path, "sys.modules.setdefault"))
        register_module(at, first);
    if (first && first->kind == TERM_FUNCTION &&
        word_in(path, "functools.cache functools.lru_cache"))
        return first;
    if (argument_at(arguments, 1) && str_equal(path, "typing.cast"))
        return argument_at(arguments, 1);
    if (!starts_with(path, "builtins."))
        return NULL;
    if (str_equal(name, "object")) /* a sentinel, of which only the identity matters */
        return term_new(evaluator, (Term){.kind = TERM_LIST, .is_partial = true});
    if (first)
        return call_builtin(at, name, arguments);
    /* A comprehension's first iterable is computed in the scope around it. */
    if (word_in(name, "locals vars dir"))
        return *name == 'd' ? compute_operation(at, "-", at->names, term_none()) : at->names;
    return str_equal(name, "globals") ? at->run->globals : term_unknown();
}
