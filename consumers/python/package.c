/* Imports and attributes that reach into the package. */
#include "consumers/python/interpreter.h"
#include "signatures/resolve/python_known.h"

#include <string.h>

bool raise_exception(Frame *frame, Exception exception) {
    for (Attempt *attempt = frame->attempt; attempt; attempt = attempt->outer)
        if (attempt->catches & exception) {
            attempt->caught |= exception;
            frame->ended = true;
            frame->jumps++;
            frame->has_raised = frame->tracer->interpreter && attempt->scope != frame->scope;
            return true;
        }
    return false;
}

void record_use(Frame *frame, const PyNode *at, PythonUse use, Exception exception) {
    if (frame->ended)
        return;
    if (exception == EXCEPTION_MODULE || exception == EXCEPTION_IMPORT)
        use.access = exception == EXCEPTION_MODULE ? ACCESS_MODULE : ACCESS_IMPORT;
    if (frame->tracer->interpreter) {
        record_failure(frame, at, &use, exception);
        return;
    }
    bool unsure = use.fails && cause_status(use.problem.cause) == USE_UNKNOWN;
    for (Attempt *attempt = frame->attempt; attempt; attempt = attempt->outer) {
        bool catches = attempt->catches & exception;
        attempt->touched |= catches;
        attempt->unsure |= catches && unsure;
        use.fails &= !(catches && unsure);
    }
    if (use.fails && !unsure && raise_exception(frame, exception)) {
        frame->attempt->failure = arena_copy(&frame->tracer->arena, &use, sizeof use);
        use.fails = false;
    }
    use.problem.file = frame->scope->file->name;
    use.problem.line = at->line;
    use.problem.stage = frame->in_script  ? STAGE_OPTIONAL
                        : frame->importer ? STAGE_IMPORT
                                          : STAGE_CALL;
    use.node = at;
    use.file = frame->scope->file;
    use.function = frame->function;
    use.doubtful |= frame->doubtful;
    use.approximate |= frame->in_fallback;
    if (!frame->is_call)
        VEC_PUSH(frame->tracer->uses, use);
    else if (frame->importer && !map_has(&frame->tracer->importers, at))
        map_put(&frame->tracer->importers, at, frame->importer);
}

static const Value *foreign(Frame *frame, Str path) {
    return value_new(frame, (Value){.kind = VALUE_FOREIGN, .text = path});
}

const ReleaseView *provider_of(Tracer *tracer, Str path) {
    const ReleaseView *owner = release_set_owner(tracer->set, path);
    return owner ? owner : tracer->set->releases.items[0];
}

/* Importing a module runs those of its packages too. */
static Str missing_need(PythonView *view, Str module) {
    for (; module; module = python_parent(module)) {
        const Entity *entity = view->find(view->source, module, module_scope());
        MemberList missing =
            entity ? members_of_kind(entity, MEMBER_MISSING_MODULE) : (MemberList){0};
        /* Binding source may define one that has no file. */
        for (size_t i = missing.count; i-- > 0;)
            if (!view->find(view->source, missing.items[i].name, module_scope()))
                return missing.items[i].name;
    }
    return NULL;
}

const Value *import_module(Frame *frame, const PyNode *at, Str module) {
    Tracer *tracer = frame->tracer;
    if (tracer->interpreter)
        return import_installed(frame, at, module);
    ProgramFile *own = program_import(tracer->program, frame->scope->file, module);
    if (own)
        return own_module(frame, own);
    Str top = python_top(module);
    if (!*top || program_import(tracer->program, frame->scope->file, top))
        return value_unknown(false);
    if (map_has(tracer->tops, top))
        return import_from_set(frame, at, module);
    return standard_lacks(frame, at, module, EXCEPTION_MODULE) ? value_unknown(false)
                                                               : foreign(frame, module);
}

const Value *import_from_set(Frame *frame, const PyNode *at, Str module) {
    Tracer *tracer = frame->tracer;
    PythonView *view = tracer->view;
    const Entity *entity = view->find(view->source, module, module_scope());
    PythonUse use = {
        .problem = {.name = module, .cause = entity ? CAUSE_NONE : CAUSE_MODULE_MISSING},
        .definition = module,
        .provider = provider_of(tracer, module),
        .fails = !entity};
    /* Compiled modules have no source, and may have submodules. */
    if (!entity &&
        (python_resolve(view, module).reach == REACH_EXTERNAL || python_may_register(view, module)))
        use.problem.cause = CAUSE_DYNAMIC;
    record_use(frame, at, use, EXCEPTION_MODULE);
    /* Whether that is a fault of the release, only the other releases can tell. */
    use.problem.subject =
        entity && !frame->attempt && !tracer->interpreter && !tracer->knows_versions
            ? missing_need(view, module)
            : NULL;
    use.problem.cause = CAUSE_IMPORT_FAILS;
    use.fails = true;
    if (use.problem.subject)
        record_use(frame, at, use, EXCEPTION_MODULE);
    return entity
               ? value_new(frame, (Value){.kind = VALUE_ENTITY, .text = module, .entity = entity})
               : value_unknown(false);
}

static const Value *value_of(Frame *frame, const Value *owner, Resolution found, Str path) {
    const Entity *entity = found.entity;
    if (found.reach == REACH_EXTERNAL && found.external)
        return foreign(frame, found.external);
    if (found.reach != REACH_FOUND)
        return value_unknown(false);
    const Entity *receiver = owner->entity->kind == ENTITY_CLASS ? owner->entity : NULL;
    if (found.field || entity->kind == ENTITY_VARIABLE || HAS(entity, PROPERTY))
        return result_of(frame, found, receiver, path);
    bool is_function = entity->kind == ENTITY_FUNCTION;
    bool takes_object =
        is_function && entity->owner && !HAS(entity, STATIC) && !HAS(entity, CLASS_METHOD);
    /* Only an instance binds a method. A class does not, nor a module with `run = Class.run`. */
    bool unbound = (takes_object && owner->kind == VALUE_ENTITY) || ends_with(path, ".__new__");
    /* For a free function assigned to a class attribute, it is unknown whether it gets self. */
    if (is_function && !entity->owner && owner->kind == VALUE_INSTANCE)
        return value_unknown(false);
    return value_new(frame, (Value){.kind = VALUE_ENTITY,
                                    .approximate = owner->approximate,
                                    .unbound = unbound,
                                    .switched = found.switched || owner->switched,
                                    .receiver = receiver,
                                    .text = path,
                                    .entity = entity});
}

Resolution resolve_attribute(Frame *frame, const Value *owner, Str name) {
    Tracer *tracer = frame->tracer;
    Resolution found = python_attribute(tracer->view, owner->entity, name);
    /* Only a star or other code could give it at run time. The interpreter has run all that. */
    if (!tracer->interpreter && python_is_typing_only(tracer->view, found))
        found = (Resolution){.reach = REACH_UNCERTAIN};
    bool supplied = map_has(&tracer->patched, python_join(owner->text, name)) ||
                    (owner->kind == VALUE_INSTANCE && map_has(&tracer->program->assigned, name));
    /* The interpreter gives every module, class and function attributes of its own. */
    bool is_special = starts_with(name, "__") && ends_with(name, "__") &&
                      !(tracer->interpreter && owner->entity->kind == ENTITY_MODULE) &&
                      !(owner->kind == VALUE_INSTANCE && str_equal(name, "__call__"));
    if (found.reach != REACH_FOUND && found.reach != REACH_EXTERNAL && (supplied || is_special))
        return (Resolution){.reach = REACH_EXTERNAL};
    if (found.reach == REACH_ABSENT && owner->entity->kind == ENTITY_FUNCTION)
        found.reach = REACH_UNCERTAIN; /* a decorator may have made it any object */
    return found;
}

static const Value *version_of(Frame *frame, const Value *module, Resolution found) {
    const Tracer *tracer = frame->tracer;
    const ReleaseView *provider = provider_of(frame->tracer, module->entity->name);
    if (provider != tracer->set->releases.items[0] && !tracer->knows_versions)
        return value_unknown(false);
    return release_version(frame, provider->release->version,
                           found.entity &&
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
    record_use(frame, at, use, EXCEPTION_IMPORT);
}

const Value *package_attribute(Frame *frame, const PyNode *at, const Value *owner, Str name) {
    Tracer *tracer = frame->tracer;
    Resolution found = resolve_attribute(frame, owner, name);
    if (owner->entity->kind == ENTITY_MODULE && str_equal(name, "__version__") &&
        !tracer->interpreter)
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
                     .access =
                         owner->entity->kind == ENTITY_MODULE ? ACCESS_ATTRIBUTE : ACCESS_MEMBER,
                     .class = is_class ? found.entity : NULL,
                     .provider = provider_of(tracer, is_elsewhere ? found.external : definition),
                     .fails = reach_presence(found.reach) != PRESENCE_PRESENT,
                     .deprecated = found.deprecated,
                     .doubtful = owner->switched,
                     .approximate = tracer->interpreter && owner->entity->kind == ENTITY_CLASS &&
                                    entity_origin(owner->entity) != ORIGIN_SOURCE,
                     .note = found.note,
                     .unlisted = found.unlisted,
                     .is_made = found.reach == REACH_FOUND &&
                                found.entity->kind == ENTITY_VARIABLE && HAS(found.entity, OPEN),
                     .of_instance = owner->kind == VALUE_INSTANCE,
                     .of_new_instance = owner->is_new};
    if (use.fails) {
        use.problem.cause = found.reach == REACH_ABSENT ? CAUSE_NAME_MISSING : CAUSE_DYNAMIC;
    } else if (leaves_the_set(tracer, owner, found)) {
        use.problem.cause = CAUSE_OTHER_PACKAGE;
        use.problem.subject = found.external;
    }
    record_use(frame, at, use, at->kind == PY_ALIAS ? EXCEPTION_IMPORT : EXCEPTION_ATTRIBUTE);
    if (is_class)
        check_bases(frame, at, found.entity, path);
    /* A package may have its version under other names too, as VERSION or version_info. */
    bool is_version = owner->entity->kind == ENTITY_MODULE && strcasestr(name, "version") &&
                      found.reach == REACH_FOUND && found.entity->kind == ENTITY_VARIABLE;
    return is_version ? value_unknown(true) : value_of(frame, owner, found, path);
}

void record_unfollowed(Frame *frame, const PyNode *at, Str name, Cause cause, Str subject) {
    PythonUse use = {.problem = {.name = name, .cause = cause, .subject = subject},
                     .definition = name,
                     .provider = provider_of(frame->tracer, name)};
    record_use(frame, at, use, 0);
}
