/* Attributes of any value: the consumer's own modules and classes lead on into the package. */
#include "consumers/python/interpreter.h"
#include "signatures/resolve/python_known.h"

enum { MOST_ANCESTORS = 64, MOST_STARS = 64 };

/* An ancestor that comes again belongs at its last place, as in a diamond. One unknown value stands
 * for all those past the limit. */
static void add_ancestor(Scope *class, const Value *ancestor) {
    if (class->lineage.count > MOST_ANCESTORS)
        return;
    size_t kept = 0;
    FOR_EACH (known, class->lineage)
        if (!ancestor->scope || (*known)->scope != ancestor->scope)
            class->lineage.items[kept++] = *known;
    class->lineage.count = kept;
    VEC_PUSH(&class->lineage, kept < MOST_ANCESTORS ? ancestor : value_unknown(false));
}

void add_base(Scope *class, const Value *base) {
    class->is_generic |= base->kind == VALUE_FOREIGN && starts_with(base->text, "typing");
    if (base->kind == VALUE_FOREIGN &&
        (python_base_is_marker(base->text) || str_equal(base->text, "object")))
        return;
    add_ancestor(class, base);
    if (base->kind == VALUE_CLASS)
        FOR_EACH (ancestor, base->scope->lineage)
            add_ancestor(class, *ancestor);
}

static bool is_package_class(const Value *value) {
    return value->kind == VALUE_ENTITY && value->entity->kind == ENTITY_CLASS;
}

static bool has_constructor(const Scope *class) {
    return !class->is_plain || map_has(&class->names, str_intern("__init__")) ||
           map_has(&class->names, str_intern("__new__"));
}

const Value *inherited_constructor(Frame *frame, const Scope *class, bool skips_own) {
    if (!skips_own && has_constructor(class))
        return NULL;
    FOR_EACH (slot, class->lineage) {
        const Value *base = *slot;
        AUTO_VEC MemberVec parameters = {0};
        if (is_package_class(base) &&
            (slot == &VEC_LAST(class->lineage) ||
             python_parameters(frame->tracer->view, base->entity, &parameters) ||
             python_unknown_base(frame->tracer->view, base->entity)))
            return base;
        if (!is_package_class(base) && (base->kind != VALUE_CLASS || has_constructor(base->scope)))
            return NULL;
    }
    return NULL;
}

/* Whether a base that is not the package's or the consumer's has the attribute. */
static Truth foreign_base_has(const Value *base, Str name) {
    const Map *known = base->kind == VALUE_FOREIGN ? known_base_attributes(base->text) : NULL;
    return known ? (Truth)map_has(known, name) : TRUTH_MAYBE;
}

static const Value *own_member(const Scope *class, Str name) {
    const Value *own = map_get(&class->names, name);
    return !own || own->versioned || own->entity || own->element || own->kind == VALUE_FUNCTION
               ? own
               : value_unknown(false);
}

/* Where a class of the consumer gets an attribute from. */
typedef struct Inheritance {
    const Value *own;  /* if one of the consumer's classes has it */
    const Value *base; /* the package's class that has it; else the first */
    bool is_found, is_past_unknown;
} Inheritance;

static Inheritance inheritance_of(Frame *frame, const Value *owner, Str name) {
    Inheritance found = {.own = owner->kind == VALUE_SUPER ? NULL : own_member(owner->scope, name)};
    FOR_EACH (slot, owner->scope->lineage) {
        const Value *base = *slot;
        if (found.own || found.is_found)
            break;
        if (base->kind == VALUE_CLASS) {
            found.own = own_member(base->scope, name);
        } else if (is_package_class(base)) {
            Reach reach = python_attribute(frame->tracer->view, base->entity, name).reach;
            found.is_found = reach_presence(reach) == PRESENCE_PRESENT;
            found.base = !found.base || reach != REACH_ABSENT ? base : found.base;
        } else {
            found.own = foreign_base_has(base, name) == TRUTH_YES ? value_unknown(false) : NULL;
            found.is_past_unknown |= foreign_base_has(base, name) == TRUTH_MAYBE;
        }
    }
    return found;
}

/* Whether an object gets something else than its class holds: a property's or descriptor's value.
 * Any decorator may make one, which matters where a truth decides what is imported. */
static bool is_computed(Frame *frame, const Value *member) {
    if (member->kind == VALUE_INSTANCE)
        return python_attribute(frame->tracer->view, member->entity, str_intern("__get__")).reach ==
               REACH_FOUND;
    FOR_EACH_NODE (decorator, member->kind == VALUE_FUNCTION ? member->node->target : NULL)
        if (frame->tracer->interpreter ? !word_in(leaf_name(decorator), "staticmethod classmethod")
                                       : ends_with(leaf_name(decorator), "property"))
            return true;
    return false;
}

static const Value *inherited(Frame *frame, const PyNode *at, const Value *owner, Str name) {
    bool is_installed = frame->tracer->interpreter != NULL;
    if (owner->kind == VALUE_SUPER && str_equal(name, "__init__") && !is_installed) {
        const Value *base = inherited_constructor(frame, owner->scope, true);
        return base ? base : value_unknown(false);
    }
    Inheritance found = inheritance_of(frame, owner, name);
    if (is_installed && !found.own && owner->kind == VALUE_CLASS)
        check_class_attribute(frame, at, owner, name);
    if (is_installed && !found.own)
        note_doubt(frame, EXCEPTION_ATTRIBUTE);
    if (found.own && is_computed(frame, found.own))
        return value_unknown(false);
    if (found.own || !found.base || (is_installed && !found.is_found))
        return found.own ? found.own : value_unknown(false);
    Value object = *found.base;
    object.kind = owner->kind == VALUE_CLASS ? VALUE_ENTITY : VALUE_INSTANCE;
    object.approximate |= found.is_past_unknown;
    bool doubtful = frame->doubtful;
    frame->doubtful |= found.is_past_unknown;
    const Value *value = package_attribute(frame, at, &object, name);
    frame->doubtful = doubtful;
    return value;
}

/* Appends the modules that the stars lead to, from the last, through the consumer's own too. */
static void list_stars(const Scope *module, Values *stars) {
    for (size_t i = module->stars.count; i-- > 0 && stars->count < MOST_STARS;) {
        const Value *star = module->stars.items[i];
        VEC_PUSH(stars, star);
        if (star->kind == VALUE_MODULE)
            list_stars(star->scope, stars);
    }
}

static void miss_starred_name(Frame *frame, const PyNode *at, const Value *star, Str name,
                              bool is_sure) {
    Str path = python_join(star->text, name);
    PythonUse use = {
        .problem = {.name = path, .cause = is_sure ? CAUSE_NAME_MISSING : CAUSE_UNKNOWN_GUARD},
        .definition = path,
        .provider = provider_of(frame->tracer, path),
        .fails = true,
        .by_star = true};
    record_use(frame, at, use, EXCEPTION_NAME);
}

const Value *starred_value(Frame *frame, const PyNode *at, const Scope *module, Str name) {
    AUTO_VEC Values stars = {0};
    list_stars(module, &stars);
    bool is_sure = stars.count < MOST_STARS;
    FOR_EACH (slot, stars) {
        const Value *star = *slot;
        if (star->kind == VALUE_MODULE && map_get(&star->scope->names, name))
            return attribute_of(frame, at, star, name);
        Truth has =
            star->kind == VALUE_MODULE ? TRUTH_NO : value_truth(has_attribute(frame, star, name));
        if (has == TRUTH_YES &&
            python_star_may_omit(frame->tracer->view, star->entity->name, name) &&
            !python_is_builtin(name))
            miss_starred_name(frame, at, star, name, false);
        if (has == TRUTH_YES)
            return attribute_of(frame, at, star, name);
        is_sure &= has == TRUTH_NO;
    }
    FOR_EACH (star, stars)
        if ((*star)->kind == VALUE_ENTITY && !python_is_builtin(name))
            miss_starred_name(frame, at, *star, name, is_sure);
    return NULL;
}

void use_lost_name(Frame *frame, const PyNode *at, const Value *value, Exception exception) {
    PythonUse use = *value->lost;
    use.doubtful = frame->branches || !frame->importer;
    record_use(frame, at, use, exception);
}

static const Value *module_attribute(Frame *frame, const PyNode *at, const Scope *module,
                                     Str name) {
    const Value *value = map_get(&module->names, name);
    if (value)
        return map_has(&module->file->rebound, name) ? value_unknown(value->versioned) : value;
    const Program *program = frame->tracer->program;
    ProgramFile *file = program_submodule(program, module->file, name);
    if (file)
        return own_module(frame, file);
    file = program_lazy_source(program, module->file, name);
    const Value *source = file ? own_module(frame, file) : NULL;
    value = source && source->scope ? map_get(&source->scope->names, name)
                                    : starred_value(frame, at, module, name);
    return value ? value : value_unknown(false);
}

static const Value *foreign_attribute(Frame *frame, const PyNode *at, Str owner, Str name) {
    if (str_equal(name, "TYPE_CHECKING"))
        return value_of_truth(TRUTH_NO, false);
    Str path = python_join(owner, name);
    const Value *known = frame->tracer->python || frame->tracer->interpreter
                             ? standard_attribute(frame, at, path)
                             : NULL;
    return known ? known : value_new(frame, (Value){.kind = VALUE_FOREIGN, .text = path});
}

const Value *attribute_of(Frame *frame, const PyNode *at, const Value *owner, Str name) {
    note_live_name(frame, name);
    switch (owner->kind) {
    case VALUE_ENTITY:
    case VALUE_INSTANCE:
        return package_attribute(frame, at, owner, name);
    case VALUE_VERSION:
        return version_attribute(frame, owner, name);
    case VALUE_FOREIGN:
        return foreign_attribute(frame, at, owner->text, name);
    case VALUE_MODULE:
        return frame->tracer->interpreter ? installed_attribute(frame, at, owner, name)
                                          : module_attribute(frame, at, owner->scope, name);
    case VALUE_CLASS:
    case VALUE_OBJECT:
    case VALUE_SUPER:
        return inherited(frame, at, owner, name);
    default:
        /* The fields of sys.version_info. */
        if (owner->kind == VALUE_TUPLE && owner->number > 1 && word_in(name, "major minor"))
            return owner->items[str_equal(name, "minor")];
        map_add(frame->tracer->untraced, name);
        if (frame->tracer->interpreter)
            note_doubt(frame, EXCEPTION_IMPORT | EXCEPTION_ATTRIBUTE);
        if (owner->lost && owner->kind == VALUE_NONE)
            use_lost_name(frame, at, owner, EXCEPTION_ATTRIBUTE);
        else if (owner->kind == VALUE_UNKNOWN && owner->text)
            record_unfollowed(frame, at, python_join(owner->text, name), CAUSE_NOT_FOLLOWED,
                              owner->text);
        return value_unknown(owner->versioned);
    }
}

const Value *has_attribute(Frame *frame, const Value *owner, Str name) {
    if (owner->kind == VALUE_MODULE && frame->tracer->interpreter)
        return value_of_truth(installed_has(frame, owner, name), false);
    if (owner->kind == VALUE_FOREIGN && frame->tracer->python)
        return value_of_truth(standard_has(frame, python_join(owner->text, name)), true);
    if (owner->scope && owner->scope->is_class) {
        const Value *base = inheritance_of(frame, owner, name).base;
        owner = base ? base : owner;
    }
    if (!owner->entity)
        return value_unknown(owner->versioned);
    Reach reach = resolve_attribute(frame, owner, name).reach;
    return value_of_truth(reach == REACH_UNCERTAIN ? TRUTH_MAYBE : (Truth)(reach != REACH_ABSENT),
                          true);
}
