/* Scopes, and the runs through modules and functions. */
#include "consumers/python/tracer.h"

/* Functions that test versions are short. The depth limit keeps import chains within the stack. */
enum { MOST_CALL_STEPS = 300, MOST_DEPTH = 48 };

Scope *scope_new(Tracer *tracer, Scope *outer) {
    Scope *scope = arena_alloc(&tracer->arena, sizeof *scope);
    scope->file = outer ? outer->file : NULL;
    scope->outer = outer && outer->is_class ? outer->outer : outer;
    VEC_PUSH(&tracer->scopes, scope);
    return scope;
}

void bind_name(Frame *frame, Str name, const Value *value) {
    VEC_PUSH(&frame->journal, (Binding){name, map_get(&frame->scope->names, name)});
    map_put(&frame->scope->names, name, value);
}

const Value *look_up(Frame *frame, Str name) {
    for (const Scope *scope = frame->scope; scope; scope = scope->outer) {
        const Value *value = map_get(&scope->names, name);
        if (value && scope != frame->scope && map_has(&scope->file->rebound, name) &&
            value->kind <= VALUE_TUPLE)
            return value_unknown(value->versioned);
        if (value)
            return value;
    }
    return value_new(frame, (Value){.kind = VALUE_FOREIGN, .text = name});
}

const Value *own_module(Frame *frame, ProgramFile *file) {
    Tracer *tracer = frame->tracer;
    const Value *module = map_get(&tracer->modules, file);
    if (module || tracer->depth >= MOST_DEPTH)
        return module ? module : value_unknown(false);
    Frame inner = {.tracer = tracer, .scope = scope_new(tracer, NULL)};
    inner.scope->file = file;
    module = value_new(frame, (Value){.kind = VALUE_MODULE, .scope = inner.scope});
    map_put(&tracer->modules, file, module);
    tracer->depth++;
    run_block(&inner, file->statements);
    tracer->depth--;
    VEC_FREE(&inner.journal);
    return module;
}

const Value *define_function(Frame *frame, const PyNode *node) {
    FOR_EACH_NODE (parameter, node->items)
        evaluate(frame, parameter->value);
    const Value *function =
        value_new(frame, (Value){.kind = VALUE_FUNCTION, .scope = frame->scope, .node = node});
    if (!frame->is_call && !frame->ended)
        VEC_PUSH(&frame->tracer->pending, (Pending){function, frame->doubtful});
    return function;
}

static void run_body(Frame *frame, const PyNode *function) {
    if (function->kind == PY_LAMBDA)
        frame->result = evaluate(frame, function->value);
    else
        run_block(frame, function->body);
    VEC_FREE(&frame->journal);
}

static const Value *argument_for(Frame *frame, const PyNode *parameter, size_t place,
                                 const PyNode *call, Values arguments) {
    if (parameter->flags & (PY_VAR_POSITIONAL | PY_VAR_KEYWORD))
        return value_unknown(false);
    const PyNode *argument = call->items;
    for (size_t i = 0; argument && i < arguments.count; i++, argument = argument->next) {
        if (argument->kind == PY_STARRED || argument->kind == PY_DOUBLE_STARRED)
            return value_unknown(false);
        if (argument->kind == PY_KEYWORD ? argument->text == parameter->text
                                         : i == place && !(parameter->flags & PY_KEYWORD_ONLY))
            return arguments.items[i];
    }
    return evaluate(frame, parameter->value);
}

const Value *call_function(Frame *frame, const Value *function, const PyNode *call,
                           Values arguments) {
    Tracer *tracer = frame->tracer;
    if (tracer->depth >= MOST_DEPTH)
        return value_unknown(false);
    if (!frame->is_call)
        tracer->last_step = tracer->steps + MOST_CALL_STEPS;
    Frame inner = {.tracer = tracer, .scope = scope_new(tracer, function->scope), .is_call = true};
    size_t place = 0, reads = tracer->version_reads;
    tracer->depth++;
    FOR_EACH_NODE (parameter, function->node->items)
        bind_name(&inner, parameter->text,
                  argument_for(&inner, parameter, place++, call, arguments));
    run_body(&inner, function->node);
    tracer->depth--;
    bool versioned = tracer->version_reads != reads;
    const Value *result = inner.ended || function->node->kind == PY_LAMBDA ? inner.result : NULL;
    if (!result || tracer->steps > tracer->last_step)
        return value_unknown(versioned && inner.result);
    return result->kind == VALUE_NONE ? value_unknown(versioned) : result;
}

static bool is_decorated(const PyNode *function, const char *name) {
    FOR_EACH_NODE (decorator, function->target)
        if (str_equal(decorator->text, name))
            return true;
    return false;
}

static void run_function(Tracer *tracer, Pending pending) {
    const PyNode *node = pending.function->node;
    Scope *home = pending.function->scope;
    Frame frame = {
        .tracer = tracer, .scope = scope_new(tracer, home), .doubtful = pending.doubtful};
    FOR_EACH_NODE (parameter, node->items) {
        bool is_variadic = parameter->flags & (PY_VAR_POSITIONAL | PY_VAR_KEYWORD);
        bind_name(&frame, parameter->text,
                  evaluate_annotation(&frame, is_variadic ? NULL : parameter->annotation));
    }
    if (home->is_class && node->items && !is_decorated(node, "staticmethod") &&
        !str_equal(node->text, "__new__")) {
        const Value *class = value_new(&frame, (Value){.kind = VALUE_CLASS, .scope = home});
        const Value *object = value_new(&frame, (Value){.kind = VALUE_OBJECT, .scope = home});
        bind_name(&frame, str_intern("__class__"), class);
        bind_name(&frame, node->items->text, is_decorated(node, "classmethod") ? class : object);
    }
    run_body(&frame, node);
}

void python_trace(const Program *program, const Map *tops, ReleaseSet *set, PythonUses *uses,
                  Map *untraced) {
    const Release *release = set->releases.items[0]->release;
    Tracer tracer = {.program = program,
                     .package = release->package,
                     .version = release->version,
                     .tops = tops,
                     .set = set,
                     .view = release_set_python(set),
                     .uses = uses,
                     .untraced = untraced};
    Frame start = {.tracer = &tracer};
    FOR_EACH (file, program->files)
        own_module(&start, *file);
    /* Functions run last, when the names around them are bound. */
    for (size_t i = 0; i < tracer.pending.count; i++)
        run_function(&tracer, tracer.pending.items[i]);
    FOR_EACH (scope, tracer.scopes)
        map_free(&(*scope)->names);
    VEC_FREE(&tracer.scopes);
    VEC_FREE(&tracer.pending);
    map_free(&tracer.modules);
    map_free(&tracer.patched);
    arena_free(&tracer.arena);
}
