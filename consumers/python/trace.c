/* Scopes, and the runs through modules and functions. */
#include "analyzer/python/syntax/parser.h"
#include "consumers/python/interpreter.h"

/* Functions that test versions are short. The depth limit keeps import chains within the stack. */
enum { MOST_CALL_STEPS = 300, MOST_STEPS_AT_IMPORT = 3000, MOST_DEPTH = 48 };

Scope *scope_new(Tracer *tracer, Scope *outer) {
    Scope *scope = arena_alloc(&tracer->arena, sizeof *scope);
    scope->file = outer ? outer->file : NULL;
    scope->outer = outer && outer->is_class ? outer->outer : outer;
    VEC_PUSH(&tracer->scopes, scope);
    return scope;
}

void bind_in(Scope *scope, Str name, const Value *value) {
    if (scope->path && !scope->is_class && !map_has(&scope->names, name))
        VEC_PUSH(&run_of(scope)->names, name);
    map_put(&scope->names, name, value);
}

void bind_name(Frame *frame, Str name, const Value *value) {
    VEC_PUSH(&frame->journal, (Binding){name, map_get(&frame->scope->names, name)});
    bind_in(frame->scope, name, value);
}

const Value *look_up(Frame *frame, Str name) {
    for (const Scope *scope = frame->scope; scope; scope = scope->outer) {
        const Value *value = map_get(&scope->names, name);
        /* An installed module's functions run between its statements. */
        bool may_differ = scope != frame->scope || (frame->tracer->interpreter && !scope->outer);
        if (value && may_differ && map_has(&scope->file->rebound, name) &&
            value->kind <= VALUE_TUPLE)
            return value_unknown(value->versioned);
        if (value)
            return value;
    }
    return value_new(frame, (Value){.kind = VALUE_FOREIGN, .text = name});
}

const Value *own_module(Frame *frame, ProgramFile *file) {
    Tracer *tracer = frame->tracer;
    note_import(frame, file);
    const Value *module = map_get(&tracer->modules, file);
    if (module || tracer->depth >= MOST_DEPTH)
        return module ? module : value_unknown(false);
    Frame inner = {.tracer = tracer, .scope = scope_new(tracer, NULL), .importer = file};
    inner.scope->file = file;
    module = value_new(frame, (Value){.kind = VALUE_MODULE, .scope = inner.scope});
    map_put(&tracer->modules, file, module);
    tracer->depth++;
    size_t budget = tracer->last_step - tracer->steps; /* of a call that imports it */
    run_block(&inner, file->statements);
    tracer->last_step = tracer->steps + budget;
    tracer->depth--;
    VEC_FREE(&inner.journal);
    return module;
}

void run_annotation(Frame *frame, const PyNode *annotation) {
    if (annotation && annotation->kind != PY_NAME && frame->tracer->interpreter &&
        !run_of(frame->scope)->defers_annotations)
        evaluate(frame, annotation);
}

const Value *define_function(Frame *frame, const PyNode *node) {
    FOR_EACH_NODE (parameter, node->items) {
        evaluate(frame, parameter->value);
        run_annotation(frame, parameter->annotation);
    }
    run_annotation(frame, node->annotation);
    const Value *function =
        value_new(frame, (Value){.kind = VALUE_FUNCTION, .scope = frame->scope, .node = node});
    if (!frame->is_call && !frame->ended && !frame->tracer->interpreter)
        VEC_PUSH(&frame->tracer->pending,
                 (Pending){function, frame->function ? frame->function : node, frame->doubtful,
                           frame->in_script});
    return function;
}

static void run_body(Frame *frame, const PyNode *function) {
    if (function->kind == PY_LAMBDA)
        frame->result = evaluate(frame, function->value);
    else
        run_block(frame, py_function_body(function, NULL));
    VEC_FREE(&frame->journal);
}

static const Value *argument_for(Frame *frame, const PyNode *parameter, size_t place,
                                 const PyNode *call, Values arguments) {
    if (!call)
        return place < arguments.count ? arguments.items[place] : value_unknown(false);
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

static bool is_decorated(const PyNode *function, const char *name) {
    FOR_EACH_NODE (decorator, function->target)
        if (str_equal(decorator->text, name))
            return true;
    return false;
}

/* Binds the object or class that a method gets first, and returns whether there is one. */
static bool bind_receiver(Frame *frame, const Value *method) {
    const PyNode *node = method->node;
    Scope *home = method->scope;
    if (!home->is_class || !node->items || is_decorated(node, "staticmethod") ||
        str_equal(node->text, "__new__"))
        return false;
    const Value *class = value_new(frame, (Value){.kind = VALUE_CLASS, .scope = home});
    const Value *object = value_new(frame, (Value){.kind = VALUE_OBJECT, .scope = home});
    bind_name(frame, str_intern("__class__"), class);
    bind_name(frame, node->items->text, is_decorated(node, "classmethod") ? class : object);
    return true;
}

/* A function with a declared result gives that where its body is not understood. */
static const Value *declared_result(const Frame *frame, const Value *function, bool versioned) {
    if (frame->tracer->interpreter)
        return value_unknown(versioned);
    Frame home = {.tracer = frame->tracer, .scope = function->scope};
    const Value *declared = evaluate_annotation(&home, function->node->annotation);
    return declared->kind == VALUE_UNKNOWN ? value_unknown(versioned) : declared;
}

const Value *call_function(Frame *frame, const Value *function, const PyNode *call,
                           Values arguments) {
    Tracer *tracer = frame->tracer;
    if (tracer->depth >= MOST_DEPTH)
        return value_unknown(false);
    if (!frame->is_call)
        tracer->last_step =
            tracer->steps + (frame->importer ? MOST_STEPS_AT_IMPORT : MOST_CALL_STEPS);
    Frame inner = {.tracer = tracer,
                   .scope = scope_new(tracer, function->scope),
                   .is_call = true,
                   .importer = frame->attempt && frame->attempt->catches ? NULL : frame->importer};
    /* Installed code runs as a part of its caller, under the same handlers and conditions. */
    if (tracer->interpreter)
        inner = (Frame){.tracer = tracer,
                        .scope = inner.scope,
                        .is_call = true,
                        .importer = frame->importer,
                        .attempt = frame->attempt,
                        .branches = frame->branches};
    size_t place = 0, reads = tracer->version_reads;
    tracer->depth++;
    const PyNode *parameters = function->node->items;
    FOR_EACH_NODE (parameter, bind_receiver(&inner, function) ? parameters->next : parameters)
        bind_name(&inner, parameter->text,
                  argument_for(&inner, parameter, place++, call, arguments));
    run_body(&inner, function->node);
    tracer->depth--;
    frame->ended |= inner.has_raised && inner.ended && !inner.result;
    frame->has_raised |=
        inner.has_raised && frame->attempt && frame->attempt->scope != frame->scope;
    if (inner.has_raised && !frame->ended)
        note_doubt(frame, EXCEPTION_ANY);
    bool versioned = tracer->version_reads != reads;
    const Value *result = inner.ended || function->node->kind == PY_LAMBDA ? inner.result : NULL;
    if (!result || tracer->steps > tracer->last_step)
        return declared_result(frame, function, versioned && inner.result);
    if (result->kind == VALUE_UNKNOWN && function->node->annotation)
        return declared_result(frame, function, result->versioned);
    return result->kind == VALUE_NONE ? value_unknown(versioned) : result;
}

static void run_function(Tracer *tracer, Pending pending) {
    const PyNode *node = pending.function->node;
    Scope *home = pending.function->scope;
    Frame frame = {.tracer = tracer,
                   .scope = scope_new(tracer, home),
                   .function = pending.outermost,
                   .doubtful = pending.doubtful,
                   .in_script = pending.in_script};
    FOR_EACH_NODE (parameter, node->items) {
        bool is_variadic = parameter->flags & (PY_VAR_POSITIONAL | PY_VAR_KEYWORD);
        bind_name(&frame, parameter->text,
                  evaluate_annotation(&frame, is_variadic ? NULL : parameter->annotation));
    }
    bind_receiver(&frame, pending.function);
    run_body(&frame, node);
}

void tracer_free(Tracer *tracer) {
    FOR_EACH (scope, tracer->scopes) {
        map_free(&(*scope)->names);
        VEC_FREE(&(*scope)->stars);
        VEC_FREE(&(*scope)->lineage);
    }
    VEC_FREE(&tracer->imports);
    map_free(&tracer->importers);
    map_free(&tracer->live_names);
    map_free(&tracer->dead_names);
    VEC_FREE(&tracer->scopes);
    VEC_FREE(&tracer->pending);
    map_free(&tracer->modules);
    map_free(&tracer->patched);
    arena_free(&tracer->arena);
}

static void trace_program(Tracer *tracer) {
    tracer->view = release_set_python(tracer->set);
    Frame start = {.tracer = tracer};
    FOR_EACH (file, tracer->program->files)
        own_module(&start, *file);
    /* Functions run last, when the names around them are bound. */
    for (size_t i = 0; i < tracer->pending.count; i++)
        run_function(tracer, tracer->pending.items[i]);
    settle_stages(tracer);
    tracer_free(tracer);
}

void python_trace(const Program *program, const Map *tops, ReleaseSet *set, PythonUses *uses,
                  Map *untraced) {
    const Release *release = set->releases.items[0]->release;
    trace_program(&(Tracer){.program = program,
                            .package = release->package,
                            .tops = tops,
                            .set = set,
                            .uses = uses,
                            .untraced = untraced});
}

void python_trace_installed(const Program *program, const Map *tops, ReleaseSet *set,
                            unsigned python, PythonUses *uses) {
    AUTO(map_free) Map untraced = {0};
    trace_program(&(Tracer){.program = program,
                            .python = python,
                            .knows_versions = true,
                            .tops = tops,
                            .set = set,
                            .uses = uses,
                            .untraced = &untraced});
}

void python_uses_free(PythonUses *uses) {
    VEC_FREE(uses);
    arena_free(&uses->arena);
}
