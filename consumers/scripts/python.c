/* Reduces setup.py, or another Python file that drives a compiler, to a Script. */
#include "consumers/scripts/script.h"
#include "support/text.h"

#include <string.h>

typedef bool WordTest(const Script *script, const char *text);

/* Whether a name, and with `literals` a string or number, in the node or below passes the test. */
static bool any_word(const Script *script, const PyNode *node, WordTest *test, bool literals) {
    bool is_name = node->kind == PY_NAME || node->kind == PY_ATTRIBUTE;
    bool is_literal = node->kind == PY_STRING || node->kind == PY_CONSTANT;
    if ((is_name || (literals && is_literal)) && test(script, node->text))
        return true;
    const PyNode *parts[] = {node->target, node->value, node->items, node->body, node->otherwise};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        FOR_EACH_NODE (child, parts[i])
            if (any_word(script, child, test, literals))
                return true;
    return false;
}

static ScriptPlace into(Str holder, ScriptPlace place) {
    place.holder = holder;
    return place;
}

/* `flags`, `self.flags`, or the key of `os.environ["FLAGS"]`. */
static Str variable_of(const PyNode *node) {
    if (node->kind == PY_SUBSCRIPT)
        return node->target->kind == PY_STRING ? node->target->text : variable_of(node->value);
    return node->kind == PY_NAME || node->kind == PY_ATTRIBUTE ? node->text : NULL;
}

/* What `11.8`, `(11, 8)` or `Version("11.8")` says; else "". */
static Str version_in(const PyNode *node) {
    if (node->kind == PY_CALL && node->items)
        return version_in(node->items);
    if (node->kind != PY_TUPLE)
        return node->kind == PY_STRING || node->kind == PY_CONSTANT ? node->text : "";
    AUTO(text_free) Text version = {0};
    FOR_EACH_NODE (part, node->items)
        text_printf(&version, "%s%s", version.length ? "." : "", version_in(part));
    return text_intern(&version);
}

/* `version`, `int(version)` or `get_version()`. */
static Str compared_name(const PyNode *node) {
    if (node->kind == PY_CALL)
        return compared_name(node->items ? node->items : node->value);
    return node->kind == PY_SUBSCRIPT ? NULL : variable_of(node);
}

/* The place within the branch that the condition's outcome selects. */
static ScriptPlace under(const Script *script, const PyNode *condition, bool outcome,
                         ScriptPlace place) {
    place.is_guarded |= any_word(script, condition, script_is_guard_word, true);
    if (condition->kind == PY_BINARY && str_equal(condition->text, outcome ? "and" : "or"))
        return under(script, condition->target, outcome,
                     under(script, condition->value, outcome, place));
    const PyNode *test = condition->kind == PY_COMPARISON ? condition->items : NULL;
    Str name = test && !test->next ? compared_name(condition->target) : NULL;
    if (name)
        script_narrow(&place, (ScriptComparison){name, test->text, version_in(test->value)},
                      outcome);
    return place;
}

static bool is_list_name(const PyNode *node) {
    return node && node->kind == PY_STRING && word_row_has(script_knowledge("lists"), node->text);
}

static void read_node(Script *script, const PyNode *node, ScriptPlace place);

/* What follows a guarded way out is guarded too. */
static bool may_leave(const PyNode *node) {
    const PyNode *branches[] = {node->body, node->otherwise};
    for (size_t i = 0; node->kind == PY_IF && i < COUNT_OF(branches); i++)
        FOR_EACH_NODE (child, branches[i])
            if (may_leave(child))
                return true;
    return node->kind == PY_SIMPLE && word_in(node->text, "return continue break");
}

static void read_nodes(Script *script, const PyNode *nodes, ScriptPlace place) {
    FOR_EACH_NODE (node, nodes)
        read_node(script, node, place);
}

static void read_block(Script *script, const PyNode *statements, ScriptPlace place) {
    FOR_EACH_NODE (node, statements) {
        if (node->kind != PY_STRING) /* a docstring */
            read_node(script, node, into(NULL, place));
        if (node->kind == PY_IF && may_leave(node))
            place.is_guarded |= any_word(script, node->value, script_is_guard_word, true);
    }
}

static void read_call(Script *script, const PyNode *call, ScriptPlace place) {
    const PyNode *callee = call->value, *arguments = call->items;
    Str name = variable_of(callee);
    Str object = callee->kind == PY_ATTRIBUTE ? variable_of(callee->value) : NULL;
    if (name && word_in(name, "print warn warning info debug error add_argument"))
        return;
    if (name && is_list_name(arguments)) { /* os.environ.get(NAME, DEFAULT) and its kin */
        read_nodes(script, arguments->next, into(arguments->text, place));
    } else if (object && word_in(name, "append extend insert add")) {
        read_nodes(script, arguments, into(object, place));
    } else if (object && word_in(name, "remove pop discard clear")) {
        script_add(script, WORD_REMOVAL, object, place);
    } else {
        read_node(script, callee, place);
        if (name && callee->kind == PY_ATTRIBUTE)
            script_add(script, WORD_REFERENCE, name, place);
        place.is_guarded |= name && word_in(name, "filter replace");
        /* Another function may return anything, whatever it is given. */
        bool passes_on = name && word_in(name, "join get getenv list tuple set sorted str map");
        read_nodes(script, arguments, into(passes_on ? place.holder : NULL, place));
    }
}

static void read_assignment(Script *script, const PyNode *node, ScriptPlace place) {
    if (!node->value)
        return;
    size_t first = script->words.count;
    place.holder = variable_of(node->target);
    read_node(script, node->value, place);
    if (node->kind == PY_ASSIGN)
        script_note_overwrite(script, first, place);
    if (!any_word(script, node->value, script_mentions_version, false))
        return;
    FOR_EACH_NODE (target, node->target->kind == PY_TUPLE ? node->target->items : node->target)
        if (variable_of(target))
            map_add(&script->versioned, variable_of(target));
}

static void read_pair(Script *script, const PyNode *pair, ScriptPlace place) {
    const PyNode *key = pair->target;
    if (is_list_name(key))
        place.holder = key->text;
    else
        place.is_guarded |=
            key->kind != PY_STRING || !word_row_has(script_knowledge("option-keys"), key->text);
    read_node(script, pair->value, place);
}

static void read_comprehension(Script *script, const PyNode *node, ScriptPlace place) {
    FOR_EACH_NODE (loop, node->items)
        place.is_guarded |= loop->body != NULL; /* a filter */
    FOR_EACH_NODE (loop, node->items)
        read_node(script, loop->value, into(variable_of(loop->target), place));
    read_node(script, node->value, place);
}

static void read_function(Script *script, const PyNode *node, ScriptPlace place) {
    FOR_EACH_NODE (statement, node->body)
        if (any_word(script, statement, script_mentions_version, false))
            map_add(&script->versioned, node->text);
    place.function = node->text;
    read_block(script, node->body, place);
}

static void read_parts(Script *script, const PyNode *node, ScriptPlace place) {
    read_nodes(script, node->target, place);
    read_nodes(script, node->value, place);
    read_nodes(script, node->items, place);
    read_block(script, node->body, place);
    read_block(script, node->otherwise, place);
}

static void read_node(Script *script, const PyNode *node, ScriptPlace place) {
    place.line = node->line;
    switch (node->kind) {
    case PY_STRING:
        script_add(script, WORD_LITERAL, node->text, place);
        break;
    case PY_CONSTANT:
        if (place.holder)
            script_add(script, WORD_LITERAL, node->text, place);
        break;
    case PY_FSTRING: /* its text is its source, from the prefix on */
        script_add(script, WORD_LITERAL, str_intern(node->text + strspn(node->text, "fFrRtT\"'")),
                   place);
        read_nodes(script, node->items, place);
        break;
    case PY_NAME:
        script_add(script, WORD_REFERENCE, node->text, place);
        break;
    case PY_SUBSCRIPT: /* picks a part */
        place.is_guarded = true;
        read_node(script, node->value, place);
        break;
    case PY_CALL:
        read_call(script, node, place);
        break;
    case PY_KEYWORD:
        read_node(script, node->value,
                  word_row_has(script_knowledge("lists"), node->text) ? into(node->text, place)
                                                                      : place);
        break;
    case PY_DICT:
        FOR_EACH_NODE (item, node->items)
            (item->kind == PY_PAIR ? read_pair : read_node)(script, item, place);
        break;
    case PY_COMPREHENSION:
        read_comprehension(script, node, place);
        break;
    case PY_ASSIGN:
    case PY_AUGMENT:
        read_assignment(script, node, place);
        break;
    case PY_CONDITIONAL:
        read_nodes(script, node->body, under(script, node->value, true, place));
        read_nodes(script, node->otherwise, under(script, node->value, false, place));
        break;
    case PY_IF:
        read_block(script, node->body, under(script, node->value, true, place));
        read_block(script, node->otherwise, under(script, node->value, false, place));
        break;
    case PY_MATCH:
        FOR_EACH_NODE (branch, node->items)
            read_block(script, branch->body, under(script, node->value, true, place));
        break;
    case PY_FOR:
        read_node(script, node->value, into(variable_of(node->target), place));
        read_block(script, node->body, place);
        break;
    case PY_FUNCTION:
        read_function(script, node, place);
        break;
    case PY_SIMPLE:
        if (str_equal(node->text, "return"))
            read_nodes(script, node->items, into(place.function, place));
        break;
    case PY_COMPARISON:
        break;
    default:
        read_parts(script, node, place);
    }
}

void script_read_python(Script *script, const PyNode *statements) {
    /* The first pass learns which functions depend on a version, as a call may precede them. */
    read_block(script, statements, (ScriptPlace){0});
    script->words.count = 0;
    read_block(script, statements, (ScriptPlace){0});
}
