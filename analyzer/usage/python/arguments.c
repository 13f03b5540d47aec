/* Binding a call's arguments to a release's parameters. */
#include "analyzer/usage/python/tracer.h"
#include "signatures/python/calls.h"
#include "signatures/python/spell.h"

static bool refuse(Objection *objection, Cause cause, Str subject) {
    objection->cause = cause;
    objection->subject = subject;
    return true;
}

static bool has_keyword(const PyNode *call, Str name) {
    FOR_EACH_NODE (argument, call->items)
        if (argument->kind == PY_KEYWORD && argument->text == name)
            return true;
    return false;
}

static bool refuses(MemberList parameters, const PyNode *call, bool unbound, Objection *objection) {
    size_t given = 0, places = 0;
    bool more_positions = false, more_keywords = false;
    FOR_EACH_NODE (argument, call->items) {
        more_positions |= argument->kind == PY_STARRED;
        more_keywords |= argument->kind == PY_DOUBLE_STARRED;
        given += argument->kind != PY_STARRED && argument->kind != PY_DOUBLE_STARRED &&
                 argument->kind != PY_KEYWORD;
        if (argument->kind != PY_KEYWORD)
            continue;
        const Member *parameter = parameter_for_keyword(parameters, argument->text);
        if (!parameter && !parameter_flagged(parameters, FLAG(VAR_KEYWORD)))
            return refuse(objection, CAUSE_KEYWORD_UNKNOWN, argument->text);
        /* An old keyword may stand for a parameter that is required. */
        more_keywords |= parameter && HAS(parameter, LEGACY);
    }
    given -= unbound && given;
    FOR_EACH (parameter, parameters) {
        bool by_position = parameter_has_position(parameter) && places++ < given;
        bool by_keyword = parameter_has_keyword(parameter) && has_keyword(call, parameter->name);
        if (by_position && by_keyword)
            return refuse(objection, CAUSE_ARGUMENT_TWICE, parameter->name);
        bool perhaps = (more_positions && parameter_has_position(parameter)) ||
                       (more_keywords && parameter_has_keyword(parameter));
        if (parameter_is_required(parameter) && !by_position && !by_keyword && !perhaps)
            return refuse(objection, CAUSE_ARGUMENT_MISSING, parameter->name);
    }
    return given > places && !parameter_flagged(parameters, FLAG(VAR_POSITIONAL)) &&
           refuse(objection, CAUSE_ARGUMENT_COUNT, spell_python_parameters(parameters, false));
}

static bool overload_refuses(PythonView *view, const Entity *callable, const Value *callee,
                             const PyNode *call, Objection *objection) {
    AUTO_VEC MemberVec parameters = {0};
    const Entity *stating = python_parameters(view, callable, &parameters);
    return stating && !HAS(stating, OPAQUE) &&
           refuses((MemberList){parameters.items, parameters.count}, call, callee->unbound,
                   objection);
}

bool call_is_refused(PythonView *view, const Value *callee, const PyNode *call, PythonUse *use) {
    AUTO_VEC MemberVec parameters = {0};
    const Entity *stating = python_parameters(view, callee->entity, &parameters);
    if (!stating || !overload_refuses(view, callee->entity, callee, call, &use->objection))
        return false;
    use->approximate |= stating->file && ends_with(stating->file, ".pyi");
    /* Decorators often keep taking by position what has become keyword-only. */
    use->approximate |=
        use->objection.cause == CAUSE_ARGUMENT_COUNT &&
        parameter_flagged((MemberList){parameters.items, parameters.count}, FLAG(KEYWORD_ONLY));
    Objection later = {0};
    while ((stating = python_next_overload(view, stating)))
        if (!overload_refuses(view, stating, callee, call, &later))
            return false;
    return true;
}
