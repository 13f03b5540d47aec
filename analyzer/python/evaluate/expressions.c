/* The values of expressions. */
#include "analyzer/python/evaluate/evaluator.h"
#include "signatures/model/python/path.h"

#include <stdlib.h>
#include <string.h>

/* Keeps nested expressions, calls and modules within the stack. */
enum { MOST_DEPTH = 400 };

Term *raise_error(Activation *at, const char *name) {
    at->flow = FLOW_RAISE;
    at->evaluator->raised = str_intern(name);
    at->evaluator->message = NULL;
    return term_unknown();
}

static Term *number(Activation *at, long value) {
    return term_new(at->evaluator, (Term){.kind = TERM_NUMBER, .number = value});
}

static Term *constant(Activation *at, Str text) {
    if (word_in(text, "True False"))
        return term_of_truth((Truth)(*text == 'T'));
    char *end = NULL;
    long value = strtol(text, &end, 10);
    if (!*end && value < INT32_MAX)
        return number(at, value);
    return str_equal(text, "None") ? term_none() : term_unknown();
}

static Term *name_value(Activation *at, Str name) {
    for (const Term *names = at->names; names; names = names->outer)
        if (term_get(names, name))
            return term_get(names, name);
    const Module *module = at->run->module;
    if (word_in(name, "__name__ __package__")) {
        bool is_own = name[2] == 'n' || module->files.is_package;
        Str text = is_own ? module->files.name : python_parent(module->files.name);
        return text ? term_text(at->evaluator, TERM_STRING, text) : term_unknown();
    }
    /* An import of a submodule binds it in its package. */
    Str child = python_join(module->files.name, name);
    bool is_own =
        scope_find(&module->scope, name) || map_has(&at->evaluator->codebase->by_name, child);
    return term_text(at->evaluator, TERM_PATH, is_own ? child : str_format("builtins.%s", name));
}

static Term *attribute(Activation *at, const PyNode *node) {
    if (py_is_name(node->value, "__spec__") && word_in(node->text, "name parent"))
        return name_value(at, str_intern(*node->text == 'n' ? "__name__" : "__package__"));
    return path_attribute(at->evaluator, compute(at, node->value), node->text);
}

/* Computes what is reached only if an unknown condition comes out one way. */
static Term *compute_perhaps(Activation *at, const PyNode *node) {
    bool was_uncertain = at->is_uncertain;
    Flow flow = at->flow;
    at->is_uncertain = true;
    Term *value = compute(at, node);
    at->is_uncertain = was_uncertain;
    at->flow = flow;
    return value;
}

static Term *combine(Activation *at, char sign, Term *left, Term *right) {
    Evaluator *evaluator = at->evaluator;
    bool are_dicts = sign == '|' && left->kind == TERM_DICT && right->kind != TERM_LIST;
    Term *result = term_new(evaluator, (Term){.kind = are_dicts ? TERM_DICT : TERM_LIST});
    if (sign == '+' || sign == '|' || !term_is_collection(left)) {
        term_put_all(evaluator, result, left);
        if (sign == '+' || sign == '|')
            term_put_all(evaluator, result, right);
        return result;
    }
    result->is_partial = true;
    FOR_EACH (item, left->items)
        if (term_contains(evaluator, right, *item) != (Truth)(sign == '-'))
            term_put(evaluator, result, *item, NULL);
    return evaluator_spend(evaluator, left->items.count) ? result : term_unknown();
}

Term *compute_operation(Activation *at, const char *sign, Term *left, Term *right) {
    if (sign[1])
        return term_unknown();
    if ((term_is_collection(left) || term_is_collection(right)) && strchr("+|-&", *sign))
        return combine(at, *sign, left, right);
    if (*sign == '%' && left->kind == TERM_STRING)
        return string_interpolate(at->evaluator, left, right);
    if (*sign == '+' && (left->kind == TERM_STRING || right->kind == TERM_STRING ||
                         (left->kind == TERM_UNKNOWN && left->text)))
        return string_join(at->evaluator, (Terms){(Term *[]){left, right}, 2, 2}, "");
    if (left->kind != TERM_NUMBER || right->kind != TERM_NUMBER || !strchr("+-*", *sign))
        return term_unknown();
    long result = *sign == '*' ? left->number * right->number
                               : left->number + (*sign == '+' ? right->number : -right->number);
    return labs(result) < INT32_MAX ? number(at, result) : term_unknown();
}

static Term *binary(Activation *at, const PyNode *node) {
    if (str_equal(node->text, ":=")) {
        Term *value = compute(at, node->value);
        store(at, node->target, value);
        return value;
    }
    Term *left = compute_value(at, node->target);
    if (!word_in(node->text, "and or"))
        return compute_operation(at, node->text, left, compute_value(at, node->value));
    Truth deciding = (Truth)(*node->text == 'o'), truth = term_truth(left);
    if (truth != TRUTH_MAYBE)
        return truth == deciding ? left : compute(at, node->value);
    Term *right = compute_perhaps(at, node->value);
    return right->kind == TERM_NUMBER && term_truth(right) == deciding ? right : term_unknown();
}

static Term *unary(Activation *at, const PyNode *node) {
    const Term *value = compute_value(at, node->value);
    at->is_generator |= starts_with(node->text, "yield");
    if (str_equal(node->text, "not"))
        return term_of_truth(truth_not(term_truth(value)));
    return *node->text == '-' && value->kind == TERM_NUMBER ? number(at, -value->number)
                                                            : term_unknown();
}

/* A name that a table holds or a module has is taken not to be None. */
static Truth is_same(Activation *at, const Term *left, const Term *right) {
    if (left->kind == TERM_PATH && right->kind == TERM_NONE && at->evaluator->inquiry)
        return TRUTH_NO;
    if (term_is_collection(right) && left->kind != TERM_UNKNOWN)
        return (Truth)(left == right);
    return right->kind <= TERM_NUMBER ? term_equals(at->evaluator, left, right) : TRUTH_MAYBE;
}

static Term *comparison(Activation *at, const PyNode *node) {
    Truth truth = py_platform_test(node);
    if (truth != TRUTH_MAYBE || node->items->next)
        return term_of_truth(truth);
    const char *sign = node->items->text;
    Term *left = compute_value(at, node->target), *right = compute_value(at, node->items->value);
    if (ends_with(sign, "in"))
        truth = term_contains(at->evaluator, right, left);
    else if (starts_with(sign, "is"))
        truth = is_same(at, left, right);
    else if (word_in(sign, "== !="))
        truth = term_equals(at->evaluator, left, right);
    else if (left->kind == TERM_NUMBER && right->kind == TERM_NUMBER)
        truth = (Truth)(left->number == right->number
                            ? sign[1] == '='
                            : (left->number < right->number) == (*sign == '<'));
    return term_of_truth(strstr(sign, "not") || *sign == '!' ? truth_not(truth) : truth);
}

static Term *conditional(Activation *at, const PyNode *node) {
    Truth truth = term_truth(compute_value(at, node->value));
    if (truth != TRUTH_MAYBE)
        return compute(at, truth ? node->body : node->otherwise);
    Term *first = compute_perhaps(at, node->body);
    return term_either(at->evaluator, first, compute_perhaps(at, node->otherwise));
}

/* -1 if the index is unknown. */
static long index_within(Activation *at, const PyNode *node, long fallback, long length) {
    const Term *index = node ? compute_value(at, node) : NULL;
    if (!index || index->kind != TERM_NUMBER)
        return index ? -1 : fallback;
    long place = index->number < 0 ? index->number + length : index->number;
    return place < 0 ? 0 : place > length ? length : place;
}

static Term *slice(Activation *at, Term *whole, const PyNode *index) {
    bool is_string = whole->kind == TERM_STRING, is_range = index->kind == PY_SLICE;
    long length = (long)(is_string ? str_length(whole->text) : whole->items.count);
    long first = index_within(at, is_range ? index->target : index, 0, length);
    long end = is_range ? index_within(at, index->value, length, length) : first + 1;
    if (is_range && !index->target && !index->value)
        return is_string ? whole : combine(at, '-', whole, term_none());
    if (first < 0 || end < 0 || end > length || whole->is_partial || (is_range && index->otherwise))
        return term_unknown();
    if (is_string)
        return string_slice(at->evaluator, whole, first, end);
    if (!is_range)
        return whole->items.items[first];
    Term *part = term_new(at->evaluator, (Term){.kind = TERM_LIST});
    for (long i = first; i < end; i++)
        term_put(at->evaluator, part, whole->items.items[i], NULL);
    return part;
}

static Term *subscript(Activation *at, const PyNode *node) {
    Term *whole = compute_value(at, node->value);
    if (whole->kind == TERM_STRING || whole->kind == TERM_LIST)
        return slice(at, whole, node->target);
    bool is_modules = whole->kind == TERM_PATH && str_equal(whole->text, "sys.modules");
    if (!is_modules && whole->kind != TERM_DICT)
        return term_unknown();
    const Term *key = compute_value(at, node->target);
    if (key->kind != TERM_STRING)
        return term_unknown();
    if (is_modules)
        return term_text(at->evaluator, TERM_PATH, key->text);
    if (term_contains(at->evaluator, whole, key) == TRUTH_NO)
        return raise_error(at, "KeyError");
    return term_get(whole, key->text) ? term_get(whole, key->text) : term_unknown();
}

/* Adds an element of a display or comprehension. */
static void add_element(Activation *at, Term *collection, const PyNode *element) {
    if (element->kind == PY_STARRED || element->kind == PY_DOUBLE_STARRED) {
        term_put_all(at->evaluator, collection, compute_value(at, element->value));
    } else if (element->kind == PY_PAIR) {
        Term *key = compute(at, element->target);
        term_put(at->evaluator, collection, key, compute(at, element->value));
    } else {
        term_put(at->evaluator, collection, compute(at, element), term_unknown());
    }
}

static Term *display(Activation *at, const PyNode *node) {
    Term *collection =
        term_new(at->evaluator, (Term){.kind = node->kind == PY_DICT ? TERM_DICT : TERM_LIST});
    FOR_EACH_NODE (element, node->items)
        add_element(at, collection, element);
    return collection;
}

Term *compute_items(Activation *at, const PyNode *node) {
    Term *items = term_new(at->evaluator, (Term){.kind = TERM_LIST});
    Term *value = compute_value(at, node);
    term_put_all(at->evaluator, items,
                 value->kind == TERM_STRING ? string_letters(at->evaluator, value) : value);
    return items;
}

static void add_elements(Activation *at, Term *collection, const PyNode *loop,
                         const PyNode *element) {
    if (!loop) {
        add_element(at, collection, element);
        return;
    }
    const Term *items = compute_items(at, loop->value);
    collection->is_partial |= items->is_partial;
    Term *around = at->names;
    if (around == at->run->globals || around->node != element)
        at->names =
            term_new(at->evaluator, (Term){.kind = TERM_DICT, .outer = around, .node = element});
    FOR_EACH (item, items->items) {
        store(at, loop->target, *item);
        Truth passes = TRUTH_YES;
        FOR_EACH_NODE (filter, loop->body) {
            passes = passes == TRUTH_NO ? passes : term_truth(compute_value(at, filter));
            collection->is_partial |= passes == TRUTH_MAYBE;
        }
        if (passes != TRUTH_NO)
            add_elements(at, collection, loop->next, element);
    }
    at->names = around;
}

static Term *comprehension(Activation *at, const PyNode *node) {
    Term *collection = term_new(
        at->evaluator, (Term){.kind = node->value->kind == PY_PAIR ? TERM_DICT : TERM_LIST});
    add_elements(at, collection, node->items, node->value);
    return collection;
}

static Term *lambda(Activation *at, const PyNode *node) {
    return term_new(
        at->evaluator,
        (Term){.kind = TERM_FUNCTION, .node = node, .run = at->run, .outer = at->names});
}

static Term *leaf(Activation *at, const PyNode *node) {
    return node->kind == PY_NAME       ? name_value(at, node->text)
           : node->kind == PY_CONSTANT ? constant(at, node->text)
                                       : term_text(at->evaluator, TERM_STRING, node->text);
}

Term *compute(Activation *at, const PyNode *node) {
    static Term *(*const computers[PY_FUNCTION])(Activation *, const PyNode *) = {
        [PY_NAME] = leaf,
        [PY_CONSTANT] = leaf,
        [PY_STRING] = leaf,
        [PY_FSTRING] = string_of_fstring,
        [PY_ATTRIBUTE] = attribute,
        [PY_SUBSCRIPT] = subscript,
        [PY_CALL] = compute_call,
        [PY_UNARY] = unary,
        [PY_BINARY] = binary,
        [PY_COMPARISON] = comparison,
        [PY_CONDITIONAL] = conditional,
        [PY_LAMBDA] = lambda,
        [PY_TUPLE] = display,
        [PY_LIST] = display,
        [PY_SET] = display,
        [PY_DICT] = display,
        [PY_COMPREHENSION] = comprehension};
    Evaluator *evaluator = at->evaluator;
    if (!node || node->kind >= PY_FUNCTION || !computers[node->kind] || at->flow == FLOW_RAISE)
        return term_unknown();
    if (evaluator->depth >= MOST_DEPTH)
        evaluator->last_step = 0;
    if (!evaluator_spend(evaluator, 1))
        return term_unknown();
    evaluator->depth++;
    Term *value = computers[node->kind](at, node);
    evaluator->depth--;
    return value;
}

Term *compute_value(Activation *at, const PyNode *node) {
    Term *value = compute(at, node);
    if (value->kind == TERM_PATH && ends_with(value->text, ".TYPE_CHECKING"))
        return term_of_truth(TRUTH_NO);
    at->evaluator->depth++;
    value = path_follow(at->evaluator, value);
    at->evaluator->depth--;
    return value;
}
