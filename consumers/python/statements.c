/* Statements, and how control goes through them. */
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

static void run_if(Frame *frame, const PyNode *node) {
    const Value *condition = evaluate(frame, node->value);
    Truth truth = value_truth(condition);
    if (truth != TRUTH_MAYBE || frame->ended) {
        if (!py_count_name(node->value, str_intern("TYPE_CHECKING")) &&
            !str_equal(leaf_name(node->value), "TYPE_CHECKING"))
            note_dead_code(frame, truth ? node->otherwise : node->body);
        else if (frame->tracer->interpreter && !truth)
            run_declarations(frame, node->body);
        bool has_tested = frame->has_tested;
        frame->has_tested |= condition->versioned;
        run_block(frame, truth ? node->body : node->otherwise);
        frame->has_tested = has_tested;
        return;
    }
    Branch branch = branch_open(frame, condition->versioned);
    (py_tests_for_script(node->value) ? run_as_script : run_block)(frame, node->body);
    branch_switch(frame, &branch);
    run_block(frame, node->otherwise);
    branch_join(frame, &branch);
}

static void run_perhaps(Frame *frame, const PyNode *statements, bool versioned) {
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

static void run_loop(Frame *frame, const PyNode *node) {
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

static void run_try(Frame *frame, const PyNode *node) {
    Attempt attempt = {0};
    FOR_EACH_NODE (handler, node->items)
        attempt.catches |= exceptions_handled(handler);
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
        if (!(exceptions_handled(handler) & raised)) {
            note_dead_code(frame, raised ? NULL : handler->body);
            continue;
        }
        raised &= ~exceptions_handled(handler);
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
        run_block(frame, handler->body);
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

static void run_with(Frame *frame, const PyNode *node) {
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

static void assign_attribute(Frame *frame, const PyNode *target, const Value *value) {
    const Value *owner = evaluate(frame, target->value);
    if (frame->tracer->interpreter) {
        if (owner->kind == VALUE_MODULE || owner->kind == VALUE_CLASS)
            bind_in(owner->scope, target->text,
                    value_either(map_get(&owner->scope->names, target->text), value, false));
        if (owner->kind == VALUE_FOREIGN && str_equal(owner->text, "sys") &&
            word_in(target->text, "path meta_path"))
            note_path_change(frame);
    }
    if (owner->kind == VALUE_FOREIGN)
        map_add(&frame->tracer->patched, python_join(owner->text, target->text));
    if (frame->is_call)
        return;
    if (owner->kind == VALUE_INSTANCE)
        map_add(frame->tracer->untraced, target->text);
    if (owner->kind == VALUE_ENTITY)
        map_add(&frame->tracer->patched, python_join(owner->text, target->text));
    if (owner->kind == VALUE_OBJECT) {
        Map *names = &owner->scope->names;
        map_put(names, target->text, value_either(map_get(names, target->text), value, false));
    }
}

void assign(Frame *frame, const PyNode *target, const Value *value) {
    if (!target)
        return;
    if (target->kind == PY_NAME) {
        bind_name(frame, target->text, value);
    } else if (target->kind == PY_ATTRIBUTE) {
        assign_attribute(frame, target, value);
    } else if (target->kind == PY_TUPLE || target->kind == PY_LIST) {
        long next = 0, known = value->kind == VALUE_TUPLE ? value->number : 0;
        FOR_EACH_NODE (item, target->items) {
            known = item->kind == PY_STARRED ? 0 : known;
            assign(frame, item->kind == PY_STARRED ? item->value : item,
                   next < known ? value->items[next++]
                   : value->kind == VALUE_HOLDER && item->kind != PY_STARRED
                       ? element_of(frame, value, RESULT_ITEMS)
                       : value_unknown(value->versioned));
        }
    } else if (target->kind == PY_SUBSCRIPT && frame->tracer->interpreter) {
        const Value *whole = evaluate(frame, target->value);
        note_item_assignment(frame, whole, evaluate(frame, target->target));
    } else {
        evaluate(frame, target);
    }
}

static void run_assignment(Frame *frame, const PyNode *node) {
    const Value *value = evaluate(frame, node->value);
    if (node->kind == PY_AUGMENT)
        value = value_unknown(evaluate(frame, node->target)->versioned || value->versioned);
    bool says_little =
        value->kind == VALUE_UNKNOWN || (value->kind == VALUE_TUPLE && !value->number);
    if (frame->tracer->interpreter)
        run_annotation(frame, frame->is_call ? NULL : node->annotation);
    else if (says_little && !value->versioned && node->annotation)
        value = evaluate_annotation(frame, node->annotation);
    FOR_EACH_NODE (target, frame->ended ? NULL : node->target)
        assign(frame, target, value);
}

static void run_import(Frame *frame, const PyNode *node) {
    FOR_EACH_NODE (alias, node->items) {
        const Value *module = import_module(frame, alias, alias->text);
        Str top = python_top(alias->text);
        if (frame->ended)
            break;
        if (alias->target)
            bind_name(frame, alias->target->text, module);
        else
            bind_name(frame, top, top == alias->text ? module : import_module(frame, alias, top));
    }
}

static ProgramFile *own_submodule(const Frame *frame, Str module, Str name) {
    Str path =
        ends_with(module, ".") ? str_format("%s%s", module, name) : python_join(module, name);
    return program_import(frame->tracer->program, frame->scope->file, path);
}

static void run_from(Frame *frame, const PyNode *node) {
    const Value *module = import_module(frame, node, node->text);
    FOR_EACH_NODE (alias, node->items) {
        bool is_installed = frame->tracer->interpreter != NULL;
        if (is_installed && str_equal(node->text, "__future__"))
            run_of(frame->scope)->defers_annotations |= str_equal(alias->text, "annotations");
        if (str_equal(alias->text, "*") && !frame->ended && is_installed)
            import_star(frame, module);
        else if (str_equal(alias->text, "*") && !frame->ended)
            VEC_PUSH(&frame->scope->stars, module);
        if (str_equal(alias->text, "*") || frame->ended)
            continue;
        ProgramFile *own = is_installed ? NULL : own_submodule(frame, node->text, alias->text);
        const Value *value =
            own ? own_module(frame, own) : attribute_of(frame, alias, module, alias->text);
        if (!frame->ended)
            bind_name(frame, alias->target ? alias->target->text : alias->text, value);
    }
}

/* A cimport is for the compiler alone. */
static void run_any_import(Frame *frame, const PyNode *node) {
    if (!(node->flags & PY_CDEF))
        (node->kind == PY_FROM ? run_from : run_import)(frame, node);
    if (frame->ended && frame->attempt)
        frame->attempt->import = node;
}

static void run_class(Frame *frame, const PyNode *node) {
    Frame inner = *frame;
    inner.journal = (Bindings){0};
    inner.scope = scope_new(frame->tracer, frame->scope);
    inner.scope->is_class = true;
    inner.scope->is_plain = !node->target;
    inner.scope->is_generic = node->otherwise != NULL;
    inner.scope->path = frame->scope->path ? python_join(frame->scope->path, node->text) : NULL;
    FOR_EACH_NODE (argument, node->items) {
        /* Generic[T] is Generic. */
        const Value *base =
            evaluate(frame, argument->kind == PY_SUBSCRIPT ? argument->value : argument);
        if (argument->kind == PY_SUBSCRIPT && frame->tracer->interpreter) {
            inner.scope->is_generic = true;
            evaluate(frame, argument);
        }
        if (argument->kind == PY_KEYWORD)
            inner.scope->is_plain = false;
        else
            add_base(inner.scope, base);
    }
    inner.ended = frame->ended;
    run_block(&inner, node->body);
    VEC_FREE(&inner.journal);
    frame->ended = inner.ended;
    bind_name(frame, node->text,
              value_new(frame, (Value){.kind = VALUE_CLASS, .scope = inner.scope}));
}

/* Decorators such as skipif(condition) decide whether a definition is ever run. */
static void run_definition(Frame *frame, const PyNode *node) {
    bool doubtful = frame->doubtful, is_replaced = false;
    FOR_EACH_NODE (decorator, node->target) {
        const Value *value = evaluate(frame, decorator);
        is_replaced |= frame->tracer->interpreter && value->kind == VALUE_CLASS;
        frame->doubtful |= value->versioned;
        if (frame->tracer->interpreter &&
            (value->kind == VALUE_FUNCTION || value->kind == VALUE_CLASS))
            call_installed(frame, decorator, NULL, NULL, value, (Values){0});
        else if (value->kind == VALUE_FUNCTION && frame->importer)
            call_function(frame, value, NULL, (Values){0});
    }
    if (node->kind == PY_CLASS)
        run_class(frame, node);
    else
        bind_name(frame, node->text, define_function(frame, node));
    if (is_replaced)
        bind_name(frame, node->text, value_unknown(false));
    frame->doubtful = doubtful;
}

static void run_simple(Frame *frame, const PyNode *node) {
    if (frame->tracer->interpreter && str_equal(node->text, "del")) {
        FOR_EACH_NODE (name, frame->branches ? NULL : node->items)
            if (name->kind == PY_NAME && map_get(&frame->scope->names, name->text))
                bind_name(frame, name->text, NULL);
        return;
    }
    if (word_in(node->text, "global nonlocal")) {
        /* A function that caches in a global is evaluated as on its first call. */
        FOR_EACH_NODE (name, frame->is_call ? node->items : NULL)
            if (name->kind == PY_NAME && frame->scope->outer)
                bind_name(frame, name->text, map_get(&frame->scope->outer->names, name->text));
        return;
    }
    const Value *value = evaluate(frame, node->items);
    if (str_equal(node->text, "assert")) {
        frame->doubtful |= value->versioned && value_truth(value) == TRUTH_MAYBE;
        if (value_truth(value) == TRUTH_NO && !raise_exception(frame, EXCEPTION_OTHER))
            frame->ended = true;
        return;
    }
    if (str_equal(node->text, "return") && !frame->ended)
        frame->result = value_either(frame->result, value, frame->doubtful);
    if (str_equal(node->text, "raise") && !frame->ended && frame->tracer->interpreter) {
        record_raise(frame, node);
    } else if (str_equal(node->text, "raise") && !frame->ended) {
        const PyNode *raised = node->items;
        raised = raised && raised->kind == PY_CALL ? raised->value : raised;
        raise_exception(frame, (Exception)exceptions_named(raised));
    }
    frame->jumps += word_in(node->text, "return break continue");
    frame->ended |= word_in(node->text, "return raise break continue");
}

static void run_expression(Frame *frame, const PyNode *node) {
    evaluate(frame, node);
    if (node->kind != PY_CALL || node->value->kind != PY_ATTRIBUTE ||
        !word_in(node->value->text, "exit skip") || node->value->value->kind != PY_NAME)
        return;
    frame->ended |= word_in(node->value->value->text, "sys pytest");
}

static void run_statement(Frame *frame, const PyNode *node) {
    static void (*const runners[PY_CPDEF_ENUM + 1])(Frame *, const PyNode *) = {
        [PY_FUNCTION] = run_definition,
        [PY_CLASS] = run_definition,
        [PY_ASSIGN] = run_assignment,
        [PY_AUGMENT] = run_assignment,
        [PY_IMPORT] = run_any_import,
        [PY_FROM] = run_any_import,
        [PY_IF] = run_if,
        [PY_WHILE] = run_loop,
        [PY_FOR] = run_loop,
        [PY_TRY] = run_try,
        [PY_WITH] = run_with,
        [PY_SIMPLE] = run_simple};
    if (frame->is_declaring && node->kind != PY_IF && node->kind != PY_TRY &&
        node->kind != PY_SIMPLE) {
        if (node->kind == PY_FROM)
            note_declaration(frame, node);
    } else if (runners[node->kind]) {
        runners[node->kind](frame, node);
    } else if (node->kind == PY_MATCH) {
        bool versioned = evaluate(frame, node->value)->versioned;
        FOR_EACH_NODE (alternative, node->items)
            run_perhaps(frame, alternative->body, versioned);
    } else if (node->kind == PY_C_VARIABLE) {
        bind_name(frame, node->text, evaluate(frame, node->value));
    } else if (node->kind < PY_FUNCTION) {
        run_expression(frame, node);
    }
}

void run_block(Frame *frame, const PyNode *statements) {
    Tracer *tracer = frame->tracer;
    const PyNode *node = statements;
    for (; node && !frame->ended; node = node->next) {
        unsigned branches = frame->branches, jumps = frame->jumps;
        if (!frame->is_call || ++tracer->steps <= tracer->last_step)
            run_statement(frame, node);
        /* What follows a branch that only fails is reached, or else the import fails anyway. */
        if (tracer->interpreter && frame->jumps == jumps)
            frame->branches = branches;
    }
    note_dead_code(frame, node);
}
