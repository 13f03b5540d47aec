/* Calls of the package's functions and classes. */
#include "analyzer/python/syntax/unparse.h"
#include "consumers/python/tracer.h"
#include "signatures/resolve/python_known.h"

static Str literal_of(const PyNode *argument) {
    return argument->kind == PY_STRING || argument->kind == PY_CONSTANT ? py_unparse(argument)
                                                                        : NULL;
}

BoundCall *arguments_of(Tracer *tracer, const PyNode *node, bool skips_object) {
    BoundCall *bound = arena_alloc(&tracer->uses->arena, sizeof *bound);
    PythonCall *call = &bound->arguments;
    AUTO_VEC StrVec keywords = {0}, literals = {0};
    FOR_EACH_NODE (argument, node->items) {
        call->more_positional |= argument->kind == PY_STARRED;
        call->more_keywords |= argument->kind == PY_DOUBLE_STARRED;
        if (argument->kind == PY_STARRED || argument->kind == PY_DOUBLE_STARRED ||
            argument->kind == PY_KEYWORD)
            continue;
        if (!skips_object)
            VEC_PUSH(&literals, call->more_positional ? NULL : literal_of(argument));
        skips_object = false;
    }
    call->positional = literals.count;
    FOR_EACH_NODE (argument, node->items) {
        if (argument->kind == PY_KEYWORD) {
            VEC_PUSH(&keywords, argument->text);
            VEC_PUSH(&literals, literal_of(argument->value));
        }
    }
    call->keywords = str_vec_keep(&keywords, &tracer->uses->arena);
    bound->literals = str_vec_keep(&literals, &tracer->uses->arena);
    return bound;
}

/* Also stores the first overload, if there is one, in `first`. */
static Verdict bind_arguments(Tracer *tracer, PythonView *view, const Value *callee,
                              const PythonCall *call, Overload *first) {
    AUTO_VEC OverloadVec overloads = {0};
    python_overloads(view, callee->entity, &tracer->uses->arena, &overloads);
    if (overloads.count)
        *first = overloads.items[0];
    return python_bind_overloads(&overloads, call);
}

static void note_unknown_constructor(Tracer *tracer, const Entity *class, PythonUse *use) {
    StrList lineage = python_lineage(tracer->view, class);
    FOR_EACH (ancestor, lineage)
        map_add(tracer->untraced, *ancestor);
    Str base = python_unknown_base(tracer->view, class);
    if (base && python_parent(base) && !python_is_standard(base) &&
        !release_set_owner(tracer->set, base)) {
        use->problem.cause = CAUSE_OTHER_PACKAGE;
        use->problem.subject = base;
    }
}

static PythonUse check_call(Tracer *tracer, const PyNode *node, const Value *callee) {
    BoundCall *bound = arguments_of(tracer, node, callee->unbound);
    PythonCall call = bound->arguments;
    Overload first = {0};
    Verdict verdict = bind_arguments(tracer, tracer->view, callee, &call, &first);
    PythonUse use = {
        .problem = {.name = callee->text, .cause = verdict.cause, .subject = verdict.subject},
        .definition = callee->entity->name,
        .call = bound,
        .provider = provider_of(tracer, callee->entity->name),
        .fails = verdict.cause != CAUSE_NONE,
        .doubtful = callee->switched,
        .approximate = callee->approximate};
    bound->parameters = first.parameters;
    bound->has_parameters =
        first.declarer && !HAS(first.declarer, OVERLOADED) && !HAS(first.declarer, OPAQUE);
    if (!first.declarer && callee->entity->kind == ENTITY_CLASS)
        note_unknown_constructor(tracer, callee->entity, &use);
    if (!use.fails || !first.declarer)
        return use;
    use.approximate |= entity_origin(first.declarer) == ORIGIN_STUB;
    /* Other packages' decorators may take by position what has become keyword-only. */
    use.approximate |= verdict.cause == CAUSE_ARGUMENT_COUNT &&
                       parameter_flagged(first.parameters, FLAG_KEYWORD_ONLY);
    if (tracer->set->releases.count > 1 &&
        !bind_arguments(tracer, view_python(use.provider), callee, &call, &first).cause)
        use.provider = NULL;
    return use;
}

const Value *call_entity(Frame *frame, const PyNode *call, const Value *callee) {
    record_use(frame, call, check_call(frame->tracer, call, callee), EXCEPTION_TYPE);
    if (callee->entity->kind != ENTITY_CLASS)
        return result_of(frame, (Resolution){.reach = REACH_FOUND, .entity = callee->entity},
                         callee->receiver, str_format("%s()", callee->text));
    return value_new(frame, (Value){.kind = VALUE_INSTANCE,
                                    .is_new = true,
                                    .switched = callee->switched,
                                    .text = callee->text,
                                    .entity = callee->entity});
}
