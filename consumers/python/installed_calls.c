/* Calls of installed functions and classes, and the attributes of such classes. */
#include "analyzer/python/syntax/parser.h"
#include "analyzer/python/syntax/unparse.h"
#include "consumers/python/interpreter.h"
#include "signatures/resolve/python_known.h"

#include <string.h>

/* Decorators and registries are called thousands of times, and nothing comes of following them. */
enum { MOST_IDLE_CALLS = 6 };

static bool is_of_other_package(const Frame *frame, const Scope *scope) {
    return scope->path && package_of(scope) && package_of(scope) != package_of(frame->scope);
}

/* The path as the code spells it, if that starts at a module; else the definition's. */
static Str written_path(Frame *frame, const PyNode *node, Str definition) {
    const Value *owner = node && node->kind == PY_ATTRIBUTE && py_dotted_name(node)
                             ? evaluate(frame, node->value)
                             : NULL;
    return owner && owner->kind == VALUE_MODULE ? python_join(owner->scope->path, node->text)
                                                : definition;
}

static bool accepts(const PyNode *parameters, const PythonCall *call) {
    AUTO_VEC MemberVec members = {0};
    FOR_EACH_NODE (parameter, parameters) {
        unsigned kind = parameter->flags;
        Flags flags = FLAGS_UNION(flag_if(FLAG_POSITIONAL_ONLY, kind & PY_POSITIONAL_ONLY),
                                  flag_if(FLAG_KEYWORD_ONLY, kind & PY_KEYWORD_ONLY),
                                  flag_if(FLAG_VAR_POSITIONAL, kind & PY_VAR_POSITIONAL),
                                  flag_if(FLAG_VAR_KEYWORD, kind & PY_VAR_KEYWORD));
        VEC_PUSH(&members, (Member){.name = parameter->text,
                                    .flags = flags,
                                    .value = parameter->value ? parameter->text : NULL});
    }
    return cause_status(python_bind(MEMBERS_OF(members), call).cause) != USE_FAILS;
}

/* A method may or may not get its object. */
static bool function_accepts(const Value *function, const PythonCall *call) {
    const PyNode *parameters = function->node->items;
    return accepts(parameters, call) ||
           (function->scope->is_class && parameters && accepts(parameters->next, call));
}

static const PythonCall *arguments_in(Frame *frame, const PyNode *call) {
    return &arguments_of(frame->tracer, call, false)->arguments;
}

/* Whether a decorator may take one of the keywords, which the module spells as a string. */
static bool is_keyword_rewritten(const Value *function, const PyNode *call) {
    const char *source = function->node->target ? source_of(run_of(function->scope)) : "";
    FOR_EACH_NODE (argument, call->items)
        if (argument->kind == PY_KEYWORD && (strstr(source, str_format("\"%s\"", argument->text)) ||
                                             strstr(source, str_format("'%s'", argument->text))))
            return true;
    return false;
}

static void check_function_call(Frame *frame, const PyNode *call, const Value *owner,
                                const Value *function) {
    const PyNode *node = function->node;
    if (node->kind != PY_FUNCTION || !is_of_other_package(frame, function->scope))
        return;
    bool is_bound = owner && owner->kind == VALUE_OBJECT && function->scope->is_class &&
                    node->items && !node->target && !(node->items->flags & PY_VAR_POSITIONAL);
    if (is_bound ? accepts(node->items->next, arguments_in(frame, call))
                 : function_accepts(function, arguments_in(frame, call)))
        return;
    Str path = python_join(function->scope->path, function->node->text);
    Value callee = *defined_entity(frame, path, written_path(frame, call->value, path));
    if (!callee.entity || callee.entity->kind != ENTITY_FUNCTION || HAS(callee.entity, PROPERTY))
        return;
    callee.approximate = is_keyword_rewritten(function, call);
    callee.unbound = owner && owner->kind == VALUE_CLASS && !HAS(callee.entity, STATIC) &&
                     !HAS(callee.entity, CLASS_METHOD);
    call_entity(frame, call, &callee);
}

/* The class, then its ancestors; an item is NULL where the trace did not see one. */
static const Scope *ancestor(const Scope *class, size_t index) {
    const Value *base = index ? class->lineage.items[index - 1] : NULL;
    return !index ? class : base->kind == VALUE_CLASS ? base->scope : NULL;
}

/* Whether each keyword is an attribute, as the fields of a dataclass are. */
static bool has_fields_for(const Scope *class, const PythonCall *call) {
    FOR_EACH (keyword, call->keywords) {
        bool is_field = false;
        for (size_t i = 0; !is_field && i <= class->lineage.count; i++)
            is_field = !ancestor(class, i) || map_has(&ancestor(class, i)->names, *keyword);
        if (!is_field)
            return false;
    }
    return true;
}

/* The class or ancestor whose constructor seems to refuse the arguments, or NULL. */
static const Scope *refusing_class(const Scope *class, const PythonCall *call) {
    for (size_t i = 0; i <= class->lineage.count; i++) {
        const Scope *each = ancestor(class, i);
        if (!each || map_has(&each->names, str_intern("__new__")))
            return NULL;
        const Value *init = map_get(&each->names, str_intern("__init__"));
        if (init)
            return init->kind != VALUE_FUNCTION || function_accepts(init, call) ? NULL : each;
        if (!each->is_plain)
            return has_fields_for(class, call) ? NULL : each;
    }
    return NULL;
}

bool seems_refused(const Value *callee, const PythonCall *call) {
    return callee->kind == VALUE_CLASS ? refusing_class(callee->scope, call) != NULL
                                       : !function_accepts(callee, call);
}

static void check_construction(Frame *frame, const PyNode *call, const Scope *class) {
    bool is_own = !is_of_other_package(frame, class);
    for (size_t i = 1; is_own && i <= class->lineage.count; i++)
        is_own = !ancestor(class, i) || !is_of_other_package(frame, ancestor(class, i));
    const Scope *judged = is_own ? NULL : refusing_class(class, arguments_in(frame, call));
    if (!judged || !is_of_other_package(frame, judged))
        return;
    Str written = judged == class ? written_path(frame, call->value, class->path) : judged->path;
    const Value *callee = defined_entity(frame, judged->path, written);
    if (callee->entity && callee->entity->kind == ENTITY_CLASS)
        call_entity(frame, call, callee);
}

void check_class_attribute(Frame *frame, const PyNode *at, const Value *class, Str name) {
    const Scope *scope = class->scope;
    bool is_subscript = at->kind == PY_SUBSCRIPT;
    if (!is_of_other_package(frame, scope) || (starts_with(name, "__") && !is_subscript) ||
        map_has(&frame->tracer->interpreter->assigned, name))
        return;
    for (size_t i = 0; i <= scope->lineage.count; i++) {
        const Scope *each = ancestor(scope, i);
        const Value *base = i ? scope->lineage.items[i - 1] : NULL;
        bool is_enum = !each && !is_subscript && base->kind == VALUE_FOREIGN &&
                       (starts_with(base->text, "enum.") || word_in(base->text, "str int"));
        if (!is_enum && (!each || !each->is_plain || map_has(&each->names, name) ||
                         (is_subscript && each->is_generic)))
            return;
    }
    if (!is_subscript && evidence_for(run_of(scope), name) == TRUTH_YES)
        return;
    const Value *entity =
        defined_entity(frame, scope->path, written_path(frame, at->value, scope->path));
    if (!entity->entity || entity->entity->kind != ENTITY_CLASS)
        return;
    if (!is_subscript) {
        package_attribute(frame, at, entity, name);
    } else if (python_attribute(frame->tracer->view, entity->entity, name).reach == REACH_ABSENT) {
        PythonUse use = {.problem = {.name = python_join(entity->text, name),
                                     .cause = CAUSE_NOT_GENERIC,
                                     .subject = entity->text},
                         .provider = provider_of(frame->tracer, scope->path),
                         .fails = true};
        record_use(frame, at, use, EXCEPTION_TYPE);
    }
}

/* Whether a call runs the body at once, and gives what that returns. */
static bool is_direct(const PyNode *function) {
    FOR_EACH_NODE (decorator, function->target)
        if (!word_in(leaf_name(decorator), "staticmethod classmethod lru_cache cache"))
            return false;
    /* A nested function is parsed already. */
    AUTO_VEC PyNodes operations = {0};
    py_find(function->body && function->body->kind != PY_SKIPPED ? function->body : NULL, PY_UNARY,
            false, &operations);
    FOR_EACH (operation, operations)
        if (starts_with((*operation)->text, "yield"))
            return false;
    return !(function->flags & PY_ASYNC);
}

/* Parses the body, from its module's source as that lies in memory now. */
static bool read_body(Interpreter *interpreter, const Value *function) {
    const PyNode *node = function->node;
    PySkipped *body = (PySkipped *)node->body;
    if (!body || body->node.kind != PY_SKIPPED || body->parsed)
        return true;
    const ModuleRun *run = run_of(function->scope);
    const char *parsed_from = body->source, *source = source_of(run);
    size_t offset = (uintptr_t)parsed_from - run->parsed_at;
    if (offset + body->length > run->source.length)
        return false;
    body->source = source + offset;
    bool is_read = !py_mentions(node, "yield") && py_function_body(node, &interpreter->syntax);
    body->source = parsed_from;
    return is_read;
}

static const Value *enter(Frame *frame, const Value *function, const PyNode *call,
                          Values arguments) {
    Interpreter *interpreter = frame->tracer->interpreter;
    const PyNode *node = function->node;
    if (map_number(&interpreter->idle_calls, node) >= MOST_IDLE_CALLS)
        return value_unknown(false);
    bool is_readable = is_direct(node) && read_body(interpreter, function);
    const Value *result =
        is_readable ? call_function(frame, function, call, arguments) : value_unknown(false);
    if (result->kind == VALUE_UNKNOWN || result->kind >= VALUE_FUNCTION)
        *map_counter(&interpreter->idle_calls, node) += is_readable ? 1 : MOST_IDLE_CALLS;
    return result;
}

const Value *call_installed(Frame *frame, const PyNode *at, const PyNode *call, const Value *owner,
                            const Value *callee, Values arguments) {
    bool is_class = callee->kind == VALUE_CLASS;
    Str name = is_class ? NULL : callee->node->text;
    Str path = name && callee->scope->path ? python_join(callee->scope->path, name)
               : is_class                  ? callee->scope->path
                                           : NULL;
    const Value *known = path && call ? standard_call(frame, call, path, arguments) : NULL;
    if (known)
        return known;
    /* A decorator is called with what it decorates. */
    PyNode decorated = {.kind = PY_NAME, .line = at->line, .text = str_intern("")};
    PyNode implied = {
        .kind = PY_CALL, .line = at->line, .value = (PyNode *)at, .items = &decorated};
    if (!is_class) {
        if (call || (is_of_other_package(frame, callee->scope) &&
                     !function_accepts(callee, arguments_in(frame, &implied))))
            check_function_call(
                frame, call ? call : arena_copy(&frame->tracer->arena, &implied, sizeof implied),
                owner, callee);
        /* Through its class, a method gets the object as an argument, which is not followed. */
        bool is_unbound = owner && owner->kind == VALUE_CLASS && !callee->node->target;
        return is_unbound ? value_unknown(false) : enter(frame, callee, call, arguments);
    }
    check_construction(frame, call ? call : &implied, callee->scope);
    const Value *init = map_get(&callee->scope->names, str_intern("__init__"));
    if (init && init->kind == VALUE_FUNCTION && callee->scope->is_plain &&
        !map_has(&callee->scope->names, str_intern("__new__")))
        enter(frame, init, call, arguments);
    return value_new(frame, (Value){.kind = VALUE_OBJECT, .scope = callee->scope});
}
