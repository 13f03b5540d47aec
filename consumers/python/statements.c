/* Statements that bind, import and define. */
#include "consumers/python/interpreter.h"

static void assign_attribute(Frame *frame, const PyNode *target, const Value *value) {
    const Value *owner = evaluate(frame, target->value);
    if (frame->tracer->interpreter)
        note_attribute_assignment(frame, owner, target->text, value);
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
    /* A bare annotation binds nothing, but in a class it declares a field. */
    bool binds = node->value || !frame->tracer->interpreter || frame->scope->is_class;
    FOR_EACH_NODE (target, frame->ended || !binds ? NULL : node->target)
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
        if (value_truth(value) == TRUTH_NO && value->versioned && frame->tracer->interpreter)
            record_failed_assertion(frame, node);
        if (value_truth(value) == TRUTH_NO && !frame->ended &&
            !raise_exception(frame, EXCEPTION_OTHER))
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
    if (frame->tracer->interpreter && node->kind >= PY_FUNCTION)
        check_language(frame, node);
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
