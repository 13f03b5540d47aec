/* Imports, attributes and calls that reach into the package. */
#include "analyzer/usage/python/tracer.h"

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
    bool unsure = use.fails && use.objection.cause == CAUSE_DYNAMIC;
    for (Attempt *attempt = frame->attempt; attempt; attempt = attempt->outer) {
        bool catches = attempt->catches & exception;
        attempt->touched |= catches;
        attempt->unsure |= catches && unsure;
        use.fails &= !(catches && unsure);
    }
    if (use.fails && !unsure && raise_exception(frame, exception))
        use.fails = false;
    use.objection.file = frame->scope->file->name;
    use.objection.line = at->line;
    use.doubtful = frame->doubtful;
    if (!frame->is_call)
        VEC_PUSH(frame->tracer->uses, use);
}

static const Value *foreign(Frame *frame, Str path) {
    return value_new(frame, (Value){.kind = VALUE_FOREIGN, .text = path});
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
    PythonUse use = {.objection = {.name = module, .cause = CAUSE_MODULE_MISSING},
                     .definition = module,
                     .fails = !entity};
    /* Compiled modules have no source, and may have submodules. */
    if (!entity && python_resolve(view, module).reach == REACH_EXTERNAL)
        use.objection.cause = CAUSE_DYNAMIC;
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
    /* Whether a plain function that a class holds gets the object is not recorded. */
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

static const Value *package_attribute(Frame *frame, const PyNode *at, const Value *owner,
                                      Str name) {
    Resolution found = resolve(frame, owner, name);
    if (owner->entity->kind == ENTITY_MODULE && str_equal(name, "__version__"))
        return release_version(
            frame, found.entity && python_parent(found.entity->name) != owner->entity->name &&
                       !found.entity->value);
    Str path = python_join(owner->text, name);
    bool is_defined = found.reach == REACH_FOUND && !found.field;
    PythonUse use = {
        .objection = {.name = path,
                      .cause = found.reach == REACH_ABSENT ? CAUSE_NAME_MISSING : CAUSE_DYNAMIC},
        .definition = is_defined
                          ? found.entity->name
                          : python_join((found.field ? found.entity : owner->entity)->name, name),
        .fails = found.reach == REACH_ABSENT || found.reach == REACH_UNCERTAIN,
        .of_instance = owner->kind == VALUE_INSTANCE};
    record(frame, at, use, at->kind == PY_ALIAS ? EXCEPTION_IMPORT : EXCEPTION_ATTRIBUTE);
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
        return value_unknown(owner->versioned);
    }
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

const Value *call_entity(Frame *frame, const PyNode *call, const Value *callee) {
    PythonUse use = {.objection = {.name = callee->text},
                     .definition = callee->entity->name,
                     .call = call,
                     .approximate = callee->approximate};
    use.fails = call_is_refused(frame->tracer->view, callee, call, &use);
    record(frame, call, use, EXCEPTION_TYPE);
    if (callee->entity->kind != ENTITY_CLASS)
        return value_unknown(false);
    return value_new(
        frame, (Value){.kind = VALUE_INSTANCE, .text = callee->text, .entity = callee->entity});
}
