/* Imports, attributes and calls that reach into the package. */
#include "consumers/python/tracer.h"
#include "signatures/resolve/python_calls.h"
#include "signatures/resolve/python_known.h"

bool raise_exception(Frame *frame, Exception exception) {
    for (Attempt *attempt = frame->attempt; attempt; attempt = attempt->outer)
        if (attempt->catches & exception) {
            attempt->caught |= exception;
            frame->ended = true;
            return true;
        }
    return false;
}

static void record(Frame *frame, const PyNode *at, PythonUse use, Exception exception) {
    if (frame->ended)
        return;
    bool unsure = use.fails && cause_status(use.problem.cause) == USE_UNKNOWN;
    for (Attempt *attempt = frame->attempt; attempt; attempt = attempt->outer) {
        bool catches = attempt->catches & exception;
        attempt->touched |= catches;
        attempt->unsure |= catches && unsure;
        use.fails &= !(catches && unsure);
    }
    if (use.fails && !unsure && raise_exception(frame, exception))
        use.fails = false;
    use.problem.file = frame->scope->file->name;
    use.problem.line = at->line;
    use.doubtful = frame->doubtful;
    if (!frame->is_call)
        VEC_PUSH(frame->tracer->uses, use);
}

static const Value *foreign(Frame *frame, Str path) {
    return value_new(frame, (Value){.kind = VALUE_FOREIGN, .text = path});
}

/* The release that has the path's package; else the one being tried. */
static const ReleaseView *provider_of(Tracer *tracer, Str path) {
    const ReleaseView *owner = release_set_owner(tracer->set, path);
    return owner ? owner : tracer->set->releases.items[0];
}

const Value *import_module(Frame *frame, const PyNode *at, Str module) {
    Tracer *tracer = frame->tracer;
    PythonView *view = tracer->view;
    ProgramFile *own = program_import(tracer->program, frame->scope->file, module);
    if (own)
        return own_module(frame, own);
    Str top = python_top(module);
    if (!*top || program_import(tracer->program, frame->scope->file, top))
        return value_unknown(false);
    if (!map_has(tracer->tops, top))
        return foreign(frame, module);
    const Entity *entity = view->find(view->source, module, module_scope());
    PythonUse use = {
        .problem = {.name = module, .cause = entity ? CAUSE_NONE : CAUSE_MODULE_MISSING},
        .definition = module,
        .provider = provider_of(tracer, module),
        .fails = !entity};
    /* Compiled modules have no source, and may have submodules. */
    if (!entity && python_resolve(view, module).reach == REACH_EXTERNAL)
        use.problem.cause = CAUSE_DYNAMIC;
    record(frame, at, use, EXCEPTION_MODULE);
    return entity
               ? value_new(frame, (Value){.kind = VALUE_ENTITY, .text = module, .entity = entity})
               : value_unknown(false);
}

static const Value *value_of(Frame *frame, const Value *owner, Resolution found, Str path) {
    const Entity *entity = found.entity;
    if (found.reach == REACH_EXTERNAL && found.external)
        return foreign(frame, found.external);
    if (found.reach != REACH_FOUND || found.field || entity->kind == ENTITY_VARIABLE ||
        HAS(entity, PROPERTY))
        return value_unknown(false);
    bool is_function = entity->kind == ENTITY_FUNCTION;
    bool takes_object =
        is_function && entity->owner && !HAS(entity, STATIC) && !HAS(entity, CLASS_METHOD);
    bool through_class = owner->kind == VALUE_ENTITY && owner->entity->kind == ENTITY_CLASS;
    bool unbound = (takes_object && through_class) || ends_with(path, ".__new__");
    /* For a free function assigned to a class attribute, it is unknown whether it gets self. */
    if (is_function && !entity->owner && owner->kind == VALUE_INSTANCE)
        return value_unknown(false);
    return value_new(frame, (Value){.kind = VALUE_ENTITY,
                                    .approximate = owner->approximate,
                                    .unbound = unbound,
                                    .text = path,
                                    .entity = entity});
}

static Resolution resolve(Frame *frame, const Value *owner, Str name) {
    Tracer *tracer = frame->tracer;
    Resolution found = python_attribute(tracer->view, owner->entity, name);
    bool supplied = map_has(&tracer->patched, python_join(owner->text, name)) ||
                    (owner->kind == VALUE_INSTANCE && map_has(&tracer->program->assigned, name));
    /* The interpreter gives every module, class and function attributes of its own. */
    bool is_special = starts_with(name, "__") && ends_with(name, "__");
    if (found.reach != REACH_FOUND && found.reach != REACH_EXTERNAL && (supplied || is_special))
        return (Resolution){.reach = REACH_EXTERNAL};
    if (found.reach == REACH_ABSENT && owner->entity->kind == ENTITY_FUNCTION)
        found.reach = REACH_UNCERTAIN; /* a decorator may have made it any object */
    return found;
}

static const Value *version_of(Frame *frame, const Value *module, Resolution found) {
    if (provider_of(frame->tracer, module->entity->name) != frame->tracer->set->releases.items[0])
        return value_unknown(false);
    return release_version(frame, found.entity &&
                                      python_parent(found.entity->name) != module->entity->name &&
                                      !found.entity->value);
}

/* Whether a module re-exports the name from a package that is neither in the set nor Python's. */
static bool leaves_the_set(Tracer *tracer, const Value *owner, Resolution found) {
    return owner->entity->kind == ENTITY_MODULE && found.reach == REACH_EXTERNAL &&
           found.external && !release_set_owner(tracer->set, found.external) &&
           !python_is_standard(found.external);
}

/* A class needs its bases from other packages, whatever is done with it. */
static void check_bases(Frame *frame, const PyNode *at, const Entity *class, Str path) {
    Resolution bases = python_check_bases(frame->tracer->view, class);
    if (bases.reach == REACH_FOUND)
        return;
    PythonUse use = {
        .problem = {.name = path,
                    .cause = bases.reach == REACH_ABSENT ? CAUSE_BASE_MISSING : CAUSE_UNKNOWN_GUARD,
                    .subject = bases.external},
        .definition = bases.external,
        .provider = provider_of(frame->tracer, bases.external),
        .fails = true,
        .of_base = true};
    record(frame, at, use, EXCEPTION_IMPORT);
}

static const Value *package_attribute(Frame *frame, const PyNode *at, const Value *owner,
                                      Str name) {
    Tracer *tracer = frame->tracer;
    Resolution found = resolve(frame, owner, name);
    if (owner->entity->kind == ENTITY_MODULE && str_equal(name, "__version__"))
        return version_of(frame, owner, found);
    Str path = python_join(owner->text, name);
    Str definition = found.reach == REACH_FOUND && !found.field
                         ? found.entity->name
                         : python_join((found.field ? found.entity : owner->entity)->name, name);
    bool is_elsewhere = found.reach != REACH_EXTERNAL && found.external &&
                        release_set_owner(tracer->set, found.external);
    bool is_class =
        found.reach == REACH_FOUND && !found.field && found.entity->kind == ENTITY_CLASS;
    PythonUse use = {.problem = {.name = path},
                     .definition = definition,
                     .class = is_class ? found.entity : NULL,
                     .provider = provider_of(tracer, is_elsewhere ? found.external : definition),
                     .fails = reach_presence(found.reach) != PRESENCE_PRESENT,
                     .of_instance = owner->kind == VALUE_INSTANCE,
                     .of_new_instance = owner->is_new};
    if (use.fails) {
        use.problem.cause = found.reach == REACH_ABSENT ? CAUSE_NAME_MISSING : CAUSE_DYNAMIC;
    } else if (leaves_the_set(tracer, owner, found)) {
        use.problem.cause = CAUSE_OTHER_PACKAGE;
        use.problem.subject = found.external;
    }
    record(frame, at, use, at->kind == PY_ALIAS ? EXCEPTION_IMPORT : EXCEPTION_ATTRIBUTE);
    if (is_class)
        check_bases(frame, at, found.entity, path);
    return value_of(frame, owner, found, path);
}

/* Later bases are not searched, since the first may be one that is not known. */
static const Value *inherited(Frame *frame, const PyNode *at, const Value *owner, Str name) {
    const Value *base = owner->kind == VALUE_SUPER ? owner->scope->base : owner;
    for (; base && base->scope && base->scope->is_class; base = base->scope->base) {
        const Value *own = map_get(&base->scope->names, name);
        if (own)
            return own->versioned || own->entity ? own : value_unknown(false);
    }
    if (!base || base->kind != VALUE_ENTITY || base->entity->kind != ENTITY_CLASS)
        return value_unknown(false);
    Value object = *base;
    object.kind = owner->kind == VALUE_CLASS ? VALUE_ENTITY : VALUE_INSTANCE;
    if (owner->kind == VALUE_SUPER && str_equal(name, "__init__"))
        return base;
    return package_attribute(frame, at, &object, name);
}

const Value *attribute_of(Frame *frame, const PyNode *at, const Value *owner, Str name) {
    switch (owner->kind) {
    case VALUE_ENTITY:
    case VALUE_INSTANCE:
        return package_attribute(frame, at, owner, name);
    case VALUE_VERSION:
        return version_attribute(frame, owner, name);
    case VALUE_FOREIGN:
        if (str_equal(name, "TYPE_CHECKING"))
            return value_of_truth(TRUTH_NO, false);
        return foreign(frame, python_join(owner->text, name));
    case VALUE_MODULE: {
        const Value *value = map_get(&owner->scope->names, name);
        return value && !map_has(&owner->scope->file->rebound, name)
                   ? value
                   : value_unknown(value && value->versioned);
    }
    case VALUE_CLASS:
    case VALUE_OBJECT:
    case VALUE_SUPER:
        return inherited(frame, at, owner, name);
    default:
        map_add(frame->tracer->untraced, name);
        return value_unknown(owner->versioned);
    }
}

void miss_starred_name(Frame *frame, const PyNode *name, const Scope *module, bool is_sure) {
    Str path = python_join(module->star->text, name->text);
    PythonUse use = {.problem = {.name = path,
                                 .cause = is_sure && !module->has_many_stars ? CAUSE_NAME_MISSING
                                                                             : CAUSE_UNKNOWN_GUARD},
                     .definition = path,
                     .provider = provider_of(frame->tracer, path),
                     .fails = true,
                     .by_star = true};
    record(frame, name, use, EXCEPTION_NAME);
}

const Value *has_attribute(Frame *frame, const Value *owner, Str name) {
    while (owner->scope && owner->scope->base)
        owner = owner->scope->base;
    if (!owner->entity)
        return value_unknown(owner->versioned);
    Reach reach = resolve(frame, owner, name).reach;
    return value_of_truth(reach == REACH_UNCERTAIN ? TRUTH_MAYBE : (Truth)(reach != REACH_ABSENT),
                          true);
}

/* The result points into `keywords`. */
static PythonCall arguments_of(const PyNode *node, const Value *callee, StrVec *keywords) {
    PythonCall call = {0};
    FOR_EACH_NODE (argument, node->items) {
        if (argument->kind == PY_STARRED)
            call.more_positional = true;
        else if (argument->kind == PY_DOUBLE_STARRED)
            call.more_keywords = true;
        else if (argument->kind == PY_KEYWORD)
            VEC_PUSH(keywords, argument->text);
        else
            call.positional++;
    }
    call.positional -= callee->unbound && call.positional;
    call.keywords = LIST_OF(*keywords);
    return call;
}

/* Also stores the first overload, if there is one, in `first`. */
static Verdict bind_in(Tracer *tracer, PythonView *view, const Value *callee,
                       const PythonCall *call, Overload *first) {
    AUTO_VEC OverloadVec overloads = {0};
    python_overloads(view, callee->entity, &tracer->arena, &overloads);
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
    AUTO_VEC StrVec keywords = {0};
    PythonCall call = arguments_of(node, callee, &keywords);
    Overload first = {0};
    Verdict verdict = bind_in(tracer, tracer->view, callee, &call, &first);
    PythonUse use = {
        .problem = {.name = callee->text, .cause = verdict.cause, .subject = verdict.subject},
        .definition = callee->entity->name,
        .call = node,
        .provider = provider_of(tracer, callee->entity->name),
        .fails = verdict.cause != CAUSE_NONE,
        .approximate = callee->approximate};
    if (!first.declarer && callee->entity->kind == ENTITY_CLASS)
        note_unknown_constructor(tracer, callee->entity, &use);
    if (!use.fails || !first.declarer)
        return use;
    use.approximate |= entity_origin(first.declarer) == ORIGIN_STUB;
    /* Decorators often keep taking by position what has become keyword-only. */
    use.approximate |= verdict.cause == CAUSE_ARGUMENT_COUNT &&
                       parameter_flagged(first.parameters, FLAG_KEYWORD_ONLY);
    if (tracer->set->releases.count > 1 &&
        !bind_in(tracer, view_python(use.provider), callee, &call, &first).cause)
        use.provider = NULL;
    return use;
}

const Value *call_entity(Frame *frame, const PyNode *call, const Value *callee) {
    record(frame, call, check_call(frame->tracer, call, callee), EXCEPTION_TYPE);
    if (callee->entity->kind != ENTITY_CLASS)
        return value_unknown(false);
    return value_new(frame, (Value){.kind = VALUE_INSTANCE,
                                    .is_new = true,
                                    .text = callee->text,
                                    .entity = callee->entity});
}
