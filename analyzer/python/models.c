/* Classes whose fields make their constructor: dataclasses, attrs classes, named tuples, pydantic
 * models, and those that a package's own decorator, base or metaclass treats likewise. */
#include "analyzer/python/reading.h"
#include "analyzer/python/syntax/unparse.h"
#include "signatures/model/python/parameter.h"
#include "signatures/model/python/path.h"
#include "support/word_table.h"

#include <string.h>

enum { MOST_ANCESTORS = 64 };

static bool is_constant(const PyNode *node, const char *text) {
    return node && node->kind == PY_CONSTANT && str_equal(node->text, text);
}

static const PyNode *option(const PyNode *call, const char *keyword) {
    return call && (call->kind == PY_CALL || call->kind == PY_CLASS)
               ? keyword_argument(call->items, keyword)
               : NULL;
}

static void merge_model(Model *model, Model more) {
    model->has_fields |= more.has_fields;
    model->generates_init |= more.generates_init;
    model->is_keyword_only |= more.is_keyword_only;
    model->takes_extra |= more.takes_extra;
    model->defaults_to_none |= more.defaults_to_none;
    model->forbids_extra |= more.forbids_extra;
}

/* What `dataclass`, `attr.s(...)` and their like make of a class; nothing for other expressions. */
static Model model_made_by(const PyNode *maker) {
    const char *name = leaf_name(maker);
    const PyNode *callee = maker->kind == PY_CALL ? maker->value : maker;
    if (!ends_with(name, "dataclass") && !word_in(name, "define frozen mutable attrs") &&
        !(str_equal(name, "s") && str_equal(leaf_name(callee->value), "attr")))
        return (Model){0};
    return (Model){.has_fields = true,
                   .generates_init = !is_constant(option(maker, "init"), "False"),
                   .is_keyword_only = is_constant(option(maker, "kw_only"), "True")};
}

static Model declared_transform(const PyNode *definition) {
    FOR_EACH_NODE (decorator, definition->target)
        if (strstr(leaf_name(decorator), "dataclass_transform"))
            return (Model){.has_fields = true,
                           .generates_init = true,
                           .is_keyword_only =
                               is_constant(option(decorator, "kw_only_default"), "True")};
    return (Model){0};
}

/* Looks for pydantic's `extra="forbid"` in its several spellings. */
static bool forbids_extra(const PyNode *list) {
    FOR_EACH_NODE (node, list) {
        Str key = node->kind == PY_KEYWORD ? node->text : node->target ? node->target->text : NULL;
        if (str_equal(key, "extra") && node->value && str_equal(node->value->text, "forbid"))
            return true;
        if (node->kind == PY_ASSIGN
                ? str_equal(key, "model_config") && node->value && forbids_extra(node->value->items)
                : node->kind == PY_CLASS && forbids_extra(node->body))
            return true;
    }
    return false;
}

static void note_maker(Scope *body, const PyNode *maker) {
    Str name = py_dotted_name(maker && maker->kind == PY_CALL ? maker->value : maker);
    if (name)
        VEC_PUSH(&body->makers, name);
}

void read_class_model(Binding *class, const PyNode *definition) {
    Model *model = &class->body->model;
    FOR_EACH_NODE (decorator, definition->target) {
        merge_model(model, model_made_by(decorator));
        model->is_keyword_only |= is_constant(option(decorator, "kw_only"), "True");
        note_maker(class->body, decorator);
    }
    note_maker(class->body, option(definition, "metaclass"));
    FOR_EACH_NODE (base, definition->items)
        if (str_equal(leaf_name(base), "NamedTuple"))
            model->has_fields = model->generates_init = true;
    model->is_keyword_only |= is_constant(option(definition, "kw_only"), "True");
    class->transform = declared_transform(definition);
    class->transform.forbids_extra =
        forbids_extra(definition->items) || forbids_extra(definition->body);
}

void read_transform(ModuleParser *reading, Scope *scope, const PyNode *function, Binding *binding) {
    bool is_hook = scope->class && str_equal(function->text, "__init_subclass__");
    if (!is_hook && (scope->class || !function->items))
        return;
    Model *transform = is_hook ? &scope->class->transform : &binding->transform;
    merge_model(transform, declared_transform(function));
    /* A constructor of its own that takes **kwargs may take any keyword. */
    transform->takes_extra |= py_mentions(function, ".__init__ = ") && py_mentions(function, "**");
    AUTO_VEC PyNodes calls = {0};
    if (is_hook || py_mentions(function, "dataclass("))
        py_find(reading_body(reading, function), PY_CALL, true, &calls);
    FOR_EACH (call, calls) {
        const PyNode *callee = (*call)->value, *argument = (*call)->items;
        if (!argument || argument->kind != PY_NAME ||
            (!word_in(argument->text, "cls clz klass") && function->items &&
             argument->text != function->items->text) ||
            word_in(leaf_name(*call), "is_dataclass make_dataclass"))
            continue;
        const Binding *helper =
            callee->kind == PY_NAME ? scope_find(&reading->module->scope, callee->text) : NULL;
        merge_model(transform, helper && helper->kind == BINDING_FUNCTION
                                   ? helper->transform
                                   : model_made_by(callee->kind == PY_CALL ? callee : *call));
    }
}

static Str default_of_field(const PyNode *call) {
    const PyNode *value = option(call, "default");
    if (!value && call->items && call->items->kind != PY_KEYWORD)
        value = call->items;
    if (value)
        return is_constant(value, "...") ? NULL : py_unparse(value);
    const PyNode *factory = option(call, "default_factory");
    factory = factory ? factory : option(call, "factory");
    if (factory && factory->kind == PY_LAMBDA)
        return py_unparse(factory->value);
    return factory ? str_format("%s()", py_unparse(factory)) : NULL;
}

void read_field(ModuleParser *reading, Scope *scope, Binding *binding, const PyNode *assignment) {
    const PyNode *value = assignment->value;
    bool is_described =
        value && value->kind == PY_CALL && word_in(leaf_name(value), "field ib attrib Field");
    const char *annotation = binding->type ? binding->type->name : "";
    if (ends_with(annotation, "KW_ONLY")) {
        scope->is_past_marker = true;
        binding->kind = BINDING_DELETED;
        return;
    }
    const PyNode *description = is_described ? value : NULL;
    if ((!assignment->annotation && !is_described) || strstr(annotation, "ClassVar") ||
        is_constant(option(description, "init"), "False"))
        return;
    const PyNode *kw_only = option(description, "kw_only"), *alias = option(description, "alias");
    Field field = {.keyword = is_word(alias) ? alias->text : binding->name,
                   .default_value = is_described ? default_of_field(value) : py_unparse(value),
                   .is_keyword_only =
                       kw_only ? is_constant(kw_only, "True") : scope->is_past_marker,
                   .is_positional = is_constant(kw_only, "False")};
    /* Such a field describes what a base or decorator adds in its own way. */
    field.is_keyword_only |= reading->typing_only;
    field.default_value =
        reading->typing_only && !field.default_value ? str_intern("...") : field.default_value;
    binding->field = arena_copy(&reading->codebase->arena, &field, sizeof field);
}

static Model foreign_model(Str base) {
    bool takes_keywords =
        word_row_matches(word_table_row("python/idioms.txt", "keyword-models"), base);
    bool is_model = takes_keywords ||
                    word_row_matches(word_table_row("python/idioms.txt", "dataclass-bases"), base);
    return (Model){.has_fields = is_model,
                   .generates_init = is_model,
                   .is_keyword_only = takes_keywords,
                   .takes_extra = takes_keywords,
                   .defaults_to_none = takes_keywords && strstr(base, "v1")};
}

static void add_made_by(Codebase *codebase, const Binding *class, bool only_metaclass,
                        Model *model) {
    FOR_EACH (name, class->body->makers) {
        const Binding *maker = codebase_resolve(codebase, class->parent, *name, class).binding;
        if (maker && (maker->kind == BINDING_CLASS || !only_metaclass))
            merge_model(model, maker->transform);
    }
}

static bool has_own_parameters(const Binding *class) {
    const Binding *init = scope_find(class->body, str_intern("__init__"));
    return init && !parameters_only_forward(init->members);
}

/* What the class's ancestors make of it. A foreign model's constructor is no generated one, so an
 * __init__ on the way to it is inherited. */
static void add_inherited(Codebase *codebase, const Binding *class, bool is_overridden,
                          Model *model, int *steps) {
    FOR_EACH (written, class->members) {
        Target base = --*steps < 0
                          ? (Target){0}
                          : codebase_resolve(codebase, class->parent, written->name, class);
        if (base.binding && base.binding->kind == BINDING_CLASS) {
            merge_model(model, base.binding->transform);
            add_made_by(codebase, base.binding, true, model);
            add_inherited(codebase, base.binding, is_overridden || has_own_parameters(base.binding),
                          model, steps);
        } else if (base.path && !is_overridden) {
            merge_model(model, foreign_model(base.path));
        }
    }
}

static bool is_of_attrs(Codebase *codebase, const Binding *class) {
    FOR_EACH (name, class->body->makers)
        if (word_in(python_top(codebase_resolve(codebase, class->parent, *name, class).path),
                    "attr attrs"))
            return true;
    return false;
}

static void settle_fields(Codebase *codebase, Scope *body, Model model) {
    for (size_t i = 0, count = body->bindings.count; i < count; i++) {
        Binding *member = body->bindings.items[i];
        const Field *field = member->kind == BINDING_DELETED ? NULL : member->field;
        /* pydantic takes no private attribute, and attrs takes one without its underscore. */
        if (!field || (*field->keyword == '_' && model.takes_extra))
            continue;
        Str keyword = *field->keyword == '_' && is_of_attrs(codebase, body->class)
                          ? str_intern(field->keyword + strspn(field->keyword, "_"))
                          : field->keyword;
        member->kind = BINDING_VALUE;
        if (keyword != member->name && !scope_find(body, keyword)) {
            Binding *parameter = scope_bind(codebase, body, keyword, BINDING_VALUE, member->line);
            parameter->type = member->type;
            VEC_LAST(body->bindings) = member;
            member = body->bindings.items[i] = parameter;
        }
        const char *annotation = member->type ? member->type->name : "";
        bool is_optional = model.defaults_to_none &&
                           (ends_with(annotation, "None") || str_equal(annotation, "Any"));
        member->value =
            field->default_value || !is_optional ? field->default_value : str_intern("None");
        flags_set(&member->flags, FLAG_INIT_FIELD);
        flags_set_if(&member->flags, FLAG_KEYWORD_ONLY,
                     field->is_keyword_only || (model.is_keyword_only && !field->is_positional));
    }
}

void codebase_settle_models(Codebase *codebase) {
    FOR_EACH (slot, codebase->class_scopes) {
        Scope *body = *slot;
        Binding *class = body->class;
        if (class->kind != BINDING_CLASS || class->body != body || class->in_binary)
            continue;
        Model model = body->model;
        model.forbids_extra = class->transform.forbids_extra;
        model.takes_extra = class->transform.takes_extra;
        if (!model.has_fields)
            add_made_by(codebase, class, false, &model);
        add_inherited(codebase, class, false, &model, &(int){MOST_ANCESTORS});
        if (!model.has_fields)
            continue;
        settle_fields(codebase, body, model);
        flags_set_if(&class->flags, FLAG_GENERATED_INIT, model.generates_init);
        flags_set_if(&class->flags, FLAG_TAKES_EXTRA, model.takes_extra && !model.forbids_extra);
        flags_set_if(&class->flags, FLAG_ADAPTED, !body->model.has_fields);
    }
}
