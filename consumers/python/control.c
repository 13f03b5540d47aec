/* How control goes through conditions, loops and handlers. */
#include "consumers/python/interpreter.h"

/* The bindings and state that the first of two branches left. */
typedef struct Branch {
    size_t mark;
    bool was_doubtful, doubtful, ended, versioned;
    Bindings bindings;
} Branch;

static Branch branch_open(Frame *frame, bool versioned) {
    Branch branch = {
        .mark = frame->journal.count, .was_doubtful = frame->doubtful, .versioned = versioned};
    frame->doubtful |= versioned;
    frame->branches++;
    return branch;
}

/* Undoes the first branch's bindings, so that the second can run. */
static void branch_switch(Frame *frame, Branch *branch) {
    Map *names = &frame->scope->names;
    for (size_t i = branch->mark; i < frame->journal.count; i++) {
        Str name = frame->journal.items[i].name;
        VEC_PUSH(&branch->bindings, (Binding){name, map_get(names, name)});
    }
    for (; frame->journal.count > branch->mark; frame->journal.count--)
        map_put(names, VEC_LAST(frame->journal).name, VEC_LAST(frame->journal).value);
    branch->ended = frame->ended;
    branch->doubtful = frame->doubtful;
    frame->ended = false;
    frame->doubtful = branch->was_doubtful || branch->versioned;
}

static void branch_join(Frame *frame, Branch *branch) {
    AUTO(map_free) Map joined = {0};
    for (size_t i = branch->mark; i < frame->journal.count; i++)
        VEC_PUSH(&branch->bindings, frame->journal.items[i]);
    FOR_EACH (first, branch->bindings) {
        if (branch->ended || !map_add(&joined, first->name))
            continue;
        const Value *second = frame->ended ? NULL : map_get(&frame->scope->names, first->name);
        bind_name(frame, first->name, value_either(first->value, second, branch->versioned));
    }
    /* If one branch returns or raises, the condition guards all that follows. */
    frame->doubtful |= branch->doubtful && !branch->ended;
    if (branch->versioned && branch->ended == frame->ended)
        frame->doubtful = branch->was_doubtful;
    frame->branches -= branch->ended == frame->ended;
    frame->ended &= branch->ended;
    VEC_FREE(&branch->bindings);
}

/* What runs only as a script is not run by an import. */
static void run_as_script(Frame *frame, const PyNode *statements) {
    ProgramFile *importer = frame->importer;
    bool in_script = frame->in_script;
    frame->importer = NULL;
    frame->in_script = true;
    run_block(frame, statements);
    frame->importer = importer;
    frame->in_script = in_script;
}

void run_if(Frame *frame, const PyNode *node) {
    const Value *condition = evaluate(frame, node->value);
    Truth truth = frame->tracer->interpreter && py_tests_for_script(node->value)
                      ? TRUTH_NO
                      : value_truth(condition);
    if (truth != TRUTH_MAYBE || frame->ended) {
        if (!py_count_name(node->value, str_intern("TYPE_CHECKING")) &&
            !str_equal(leaf_name(node->value), "TYPE_CHECKING"))
            note_dead_code(frame, truth ? node->otherwise : node->body);
        else if (frame->tracer->interpreter && !truth)
            run_declarations(frame, node->body);
        const void *tested = frame->tested;
        note_test(frame, condition);
        run_block(frame, truth ? node->body : node->otherwise);
        frame->tested = tested;
        return;
    }
    Branch branch = branch_open(frame, condition->versioned);
    (py_tests_for_script(node->value) ? run_as_script : run_block)(frame, node->body);
    branch_switch(frame, &branch);
    run_block(frame, node->otherwise);
    branch_join(frame, &branch);
}

void run_perhaps(Frame *frame, const PyNode *statements, bool versioned) {
    if (frame->ended)
        return;
    Branch branch = branch_open(frame, versioned);
    run_block(frame, statements);
    branch_switch(frame, &branch);
    branch_join(frame, &branch);
}

/* A later round of a loop may see other constants. */
static void forget_assigned(Frame *frame, const PyNode *statements) {
    FOR_EACH_NODE (node, statements) {
        const PyNode *target = node->target;
        if ((node->kind == PY_ASSIGN || node->kind == PY_AUGMENT) && target->kind == PY_NAME) {
            const Value *value = map_get(&frame->scope->names, target->text);
            if (value && value->kind <= VALUE_TUPLE)
                bind_name(frame, target->text, value_unknown(value->versioned));
        }
        forget_assigned(frame, node->body);
        forget_assigned(frame, node->otherwise);
    }
}

/* Whether installed code loops over a few names, as it does to import each. */
static bool is_worth_unrolling(const Frame *frame, const PyNode *loop, const Value *source) {
    enum { MOST_ROUNDS = 16 };
    if (!frame->tracer->interpreter || loop->kind != PY_FOR || source->kind != VALUE_TUPLE ||
        !source->number || source->number > MOST_ROUNDS || source->items[0]->kind != VALUE_STRING ||
        frame->is_unrolling)
        return false;
    AUTO_VEC PyNodes statements = {0};
    py_find(loop->body, PY_SIMPLE, false, &statements);
    FOR_EACH (statement, statements)
        if (word_in((*statement)->text, "break continue"))
            return false;
    return true;
}

/* Whether a loop over the expression surely has a round. */
static bool has_items(Frame *frame, const PyNode *source) {
    if (source->kind == PY_NAME) {
        const Value *value = look_up(frame, source->text);
        return value->kind == VALUE_TUPLE && value->number;
    }
    if (source->kind != PY_CALL)
        return source->kind >= PY_TUPLE && source->kind <= PY_DICT && source->items;
    if (source->value->kind == PY_ATTRIBUTE)
        return word_in(source->value->text, "items keys values") &&
               has_items(frame, source->value->value);
    bool has_all = source->items && word_in(leaf_name(source), "zip enumerate sorted reversed");
    FOR_EACH_NODE (argument, source->items)
        has_all &= has_items(frame, argument);
    return has_all;
}

void run_loop(Frame *frame, const PyNode *node) {
    forget_assigned(frame, node->body);
    const Value *source = evaluate(frame, node->value);
    if (is_worth_unrolling(frame, node, source)) {
        frame->is_unrolling = true;
        for (long i = 0; i < source->number; i++) {
            assign(frame, node->target, source->items[i]);
            run_block(frame, node->body);
        }
        frame->is_unrolling = false;
        run_block(frame, node->otherwise);
        return;
    }
    assign(frame, node->target, element_of(frame, source, RESULT_ITEMS));
    bool has_round =
        frame->tracer->interpreter && node->kind == PY_FOR && has_items(frame, node->value);
    frame->branches -= has_round; /* run_perhaps counts the loop as a condition */
    if (node->kind == PY_FOR || value_truth(source) != TRUTH_NO)
        run_perhaps(frame, node->body, source->versioned && !source->kind);
    frame->branches += has_round;
    run_perhaps(frame, node->otherwise, false);
}

static void run_attempt(Frame *frame, Attempt *attempt, const PyNode *statements) {
    attempt->outer = frame->attempt;
    attempt->scope = frame->scope;
    frame->attempt = attempt;
    run_block(frame, statements);
    frame->attempt = attempt->outer;
}

/* The names that a failed import leaves unbound, or that its handler sets to None, fail later. */
static void mark_lost_names(Frame *frame, const Attempt *attempt) {
    FOR_EACH_NODE (alias, attempt->import && attempt->failure ? attempt->import->items : NULL) {
        Str name = alias->target ? alias->target->text : alias->text;
        const Value *value = map_get(&frame->scope->names, name);
        if (is_identifier(name) && (!value || value->kind == VALUE_NONE))
            bind_name(frame, name,
                      value_new(frame, (Value){.kind = value ? VALUE_NONE : VALUE_UNKNOWN,
                                               .lost = attempt->failure}));
    }
}

void run_try(Frame *frame, const PyNode *node) {
    Attempt attempt = {0};
    FOR_EACH_NODE (handler, node->items)
        attempt.catches |= exceptions_handled(frame, handler);
    size_t mark = frame->journal.count;
    bool was_doubtful = frame->doubtful;
    run_attempt(frame, &attempt, node->body);
    unsigned raised = attempt.caught                       ? attempt.caught
                      : attempt.unsure || !attempt.touched ? EXCEPTION_ANY
                                                           : 0;
    bool may_be_skipped = frame->tracer->interpreter && raised & attempt.catches;
    frame->branches += may_be_skipped;
    run_block(frame, node->otherwise);
    frame->branches -= may_be_skipped;
    FOR_EACH_NODE (handler, node->items) {
        if (!(exceptions_handled(frame, handler) & raised)) {
            note_dead_code(frame, raised ? NULL : handler->body);
            continue;
        }
        raised &= ~exceptions_handled(frame, handler);
        Branch branch = {.mark = mark, .was_doubtful = was_doubtful, .versioned = attempt.unsure};
        bool is_certain = attempt.caught && frame->ended;
        frame->branches += !is_certain;
        if (is_certain)
            frame->ended = frame->has_raised = false;
        else
            branch_switch(frame, &branch);
        if (handler->text)
            bind_name(frame, handler->text, value_unknown(false));
        bool in_fallback = frame->in_fallback;
        frame->in_fallback |= !is_certain;
        const PythonUse *handled = frame->handled;
        frame->handled = is_certain ? attempt.failure : NULL;
        run_block(frame, handler->body);
        frame->handled = handled;
        frame->in_fallback = in_fallback;
        if (!is_certain)
            branch_join(frame, &branch);
    }
    mark_lost_names(frame, &attempt);
    bool ended = frame->ended;
    frame->ended = false;
    run_block(frame, node->target);
    frame->ended |= ended;
}

static bool is_standard_call(Frame *frame, const PyNode *node) {
    while (node->kind == PY_CALL || node->kind == PY_ATTRIBUTE)
        node = node->value;
    return node->kind == PY_NAME && look_up(frame, node->text)->kind == VALUE_FOREIGN;
}

void run_with(Frame *frame, const PyNode *node) {
    Attempt attempt = {0};
    bool may_suppress = false; /* a package's own context manager may swallow any exception */
    FOR_EACH_NODE (item, node->items) {
        const PyNode *manager = item->value;
        if (manager->kind == PY_CALL && manager->items && manager->value->text &&
            word_in(manager->value->text, "suppress raises assertRaises"))
            FOR_EACH_NODE (argument, manager->items)
                attempt.catches |= exceptions_named(argument);
        const Value *value = evaluate(frame, manager);
        assign(frame, item->target, element_of(frame, value, RESULT_CONTEXT));
        may_suppress |= frame->tracer->interpreter && !is_standard_call(frame, manager);
    }
    frame->branches += may_suppress;
    run_attempt(frame, &attempt, node->body);
    frame->branches -= may_suppress;
    frame->ended &= !attempt.caught;
    mark_lost_names(frame, &attempt);
}
