/* Resolves annotations and provenance (provenance.c) to the class of a result. */
#include "analyzer/python/codebase.h"
#include "signatures/model/python/path.h"
#include "signatures/resolve/python_known.h"
#include "support/text.h"

#include <string.h>

/* Functions return each other's results, and in circles too. */
enum { MOST_STEPS = 64 };

typedef struct Found {
    Result result;
    Binding *class; /* if the package defines it */
} Found;

typedef struct Lookup {
    Codebase *codebase;
    int steps;
} Lookup;

static Found found_class(Binding *class) {
    return (Found){{RESULT_OBJECT, python_join(class->parent->path, class->name)}, class};
}

static Found in_form(Found found, ResultForm form) {
    if (form == RESULT_OBJECT || form == RESULT_SAME)
        return found;
    bool nests = found.result.form != RESULT_OBJECT &&
                 !(form == RESULT_CONTEXT && found.result.form == RESULT_ITEMS);
    found.result.form = form;
    return nests ? (Found){0} : found;
}

static bool derives(Lookup *lookup, const Binding *class, const Binding *ancestor, int *steps) {
    FOR_EACH (written, class->members) {
        const Binding *base = --*steps < 0 ? NULL : codebase_base(lookup->codebase, class, written);
        if (base && derives(lookup, base, ancestor, steps))
            return true;
    }
    return class == ancestor;
}

/* Of two classes of the package, their nearest common ancestor along first bases. */
static Found either(Lookup *lookup, Found left, Found right) {
    if (left.result.form != right.result.form || left.result.path == right.result.path)
        return left.result.form == right.result.form ? left : (Found){0};
    Binding *common = right.class ? left.class : NULL;
    for (int steps = MOST_STEPS; common && !derives(lookup, right.class, common, &steps);)
        common = common->members.count && --steps > 0
                     ? codebase_base(lookup->codebase, common, common->members.items)
                     : NULL;
    return common ? in_form(found_class(common), left.result.form) : (Found){0};
}

/* The length of `text` up to `stop` outside brackets, or to its end. */
static size_t length_to(const char *text, const char *end, char stop) {
    const char *at = text;
    for (int depth = 0; at < end && (depth || *at != stop); at++)
        depth += (*at == '[') - (*at == ']');
    return (size_t)(at - text);
}

static Found of_annotation(Lookup *lookup, const Scope *scope, const char *text, const char *end);

static Found of_generic(Lookup *lookup, const Scope *scope, Str head, const char *text,
                        const char *end) {
    const char *name = python_leaf(head), *second = text + length_to(text, end, ',');
    bool is_uniform = second == end || starts_with(second, ", ...");
    if (word_in(name, "Annotated Final ClassVar Awaitable"))
        return of_annotation(lookup, scope, text, second);
    if (word_in(name, "dict Mapping MutableMapping OrderedDict defaultdict DefaultDict") &&
        second < end)
        return in_form(of_annotation(lookup, scope, second + strlen(", "), end), RESULT_VALUES);
    if (ends_with(name, "ContextManager"))
        return in_form(of_annotation(lookup, scope, text, second), RESULT_CONTEXT);
    if (ends_with(name, "Generator") ||
        (is_uniform && word_in(name, "list set frozenset tuple deque Sequence Collection Iterable "
                                     "Iterator AsyncIterable AsyncIterator MutableSequence")))
        return in_form(of_annotation(lookup, scope, text, second), RESULT_ITEMS);
    return of_annotation(lookup, scope, head, head + str_length(head));
}

static Found of_member(Lookup *lookup, const Scope *scope, const char *text, const char *end) {
    size_t length = strcspn(text, "[], |");
    Str head = str_intern_n(text, length);
    if (text + length < end && text[length] == '[')
        return of_generic(lookup, scope, head, text + length + 1, end - 1);
    if (!is_identifier_start(*head) || word_in(head, "None Any object type Callable Literal"))
        return (Found){0};
    if (str_equal(python_leaf(head), RESULT_SELF))
        return (Found){{RESULT_OBJECT, str_intern(RESULT_SELF)}, NULL};
    /* A class's own attributes, such as a method `list`, are not what its annotations mean. */
    const Binding *nested = scope->class ? scope_find(scope, str_before(head, ".")) : NULL;
    Target target = codebase_resolve(
        lookup->codebase, nested && nested->kind == BINDING_CLASS ? scope : &scope->module->scope,
        head, NULL);
    Str aliased = target.binding ? target.binding->aliased : NULL;
    if (aliased)
        return of_annotation(lookup, target.binding->parent, aliased,
                             aliased + str_length(aliased));
    if (target.binding)
        return target.binding->kind == BINDING_CLASS ? found_class(target.binding) : (Found){0};
    bool is_foreign = python_parent(target.path)
                          ? !map_has(&lookup->codebase->by_name, python_top(target.path)) &&
                                !starts_with(target.path, "typing")
                          : python_is_builtin(target.path);
    return (Found){{RESULT_OBJECT, is_foreign ? target.path : NULL}, NULL};
}

/* Of a union, the package's own classes count: code checks which of the two it has. */
static Found of_annotation(Lookup *lookup, const Scope *scope, const char *text, const char *end) {
    Found own = {0}, other = {0};
    size_t own_count = 0, other_count = 0;
    while (text < end && --lookup->steps > 0) {
        size_t length = length_to(text, end, '|');
        const char *stop = text + length - (text + length < end);
        Found member = of_member(lookup, scope, text, stop);
        if (member.class || str_equal(member.result.path, RESULT_SELF))
            own = own_count++ ? either(lookup, own, member) : member;
        else if (!starts_with(text, "None"))
            other = other_count++ ? either(lookup, other, member) : member;
        text += length + (text + length < end ? strlen("| ") : 0);
    }
    return own_count ? own : other;
}

static Found of_binding(Lookup *lookup, const Scope *scope, const Binding *binding);

/* Whether the dotted name starts with `self` or `cls`. */
static bool is_on_self(const char *name) {
    const char *rest = starts_with(name, "self")  ? name + 4
                       : starts_with(name, "cls") ? name + 3
                                                  : NULL;
    return rest && (!*rest || *rest == '.');
}

/* What a name in a function of `scope` means. Names in its class are not in sight. */
static Binding *binding_named(Lookup *lookup, const Scope *scope, Str name) {
    if (!scope->class || !is_on_self(name))
        return codebase_resolve(lookup->codebase, &scope->module->scope, name, NULL).binding;
    return count_char(name, '.') == 1
               ? codebase_member(lookup->codebase, scope->class, str_intern(python_leaf(name)))
               : NULL;
}

/* The common class of a table's values, or of a generic class. */
static Found of_item_call(Lookup *lookup, Binding *table) {
    Found found = table->kind == BINDING_CLASS ? found_class(table) : (Found){0};
    for (const Provenance *item = table->provenance; item; item = item->next) {
        Binding *class = item->way == BY_NAME && item->form != RESULT_OBJECT
                             ? binding_named(lookup, table->parent, item->name)
                             : NULL;
        if (!class || class->kind != BINDING_CLASS)
            return (Found){0};
        found = item == table->provenance ? found_class(class)
                                          : either(lookup, found, found_class(class));
    }
    return found;
}

static Found of_source(Lookup *lookup, const Scope *scope, const Provenance *source) {
    Str name = source->name;
    if (source->way == BY_ANNOTATION)
        return of_annotation(lookup, scope, name, name + str_length(name));
    if (scope->class && str_equal(name, source->way == BY_CALL ? "cls" : "self"))
        return (Found){{RESULT_OBJECT, str_intern(RESULT_SELF)}, NULL};
    Binding *binding = binding_named(lookup, scope, name);
    if (!binding || !binding->parent)
        return (Found){0};
    if (source->way == BY_CALL_OF_ITEM)
        return of_item_call(lookup, binding);
    if (binding->kind == BINDING_CLASS)
        return source->way == BY_CALL ? found_class(binding) : (Found){0};
    bool is_called = binding->kind == BINDING_FUNCTION && !HAS(binding, PROPERTY);
    if (is_called != (source->way == BY_CALL))
        return (Found){0};
    Found found = of_binding(lookup, binding->parent, binding);
    if (!str_equal(found.result.path, RESULT_SELF) || is_on_self(name))
        return found;
    Binding *owner = python_parent(name) ? binding_named(lookup, scope, python_parent(name)) : NULL;
    return owner && owner->kind == BINDING_CLASS ? in_form(found_class(owner), found.result.form)
                                                 : (Found){0};
}

static Found of_binding(Lookup *lookup, const Scope *scope, const Binding *binding) {
    Str annotation = binding->type ? binding->type->name : NULL;
    if (annotation && (binding->kind != BINDING_FUNCTION || !binding->provenance))
        return of_annotation(lookup, scope, annotation, annotation + str_length(annotation));
    Found found = {0};
    for (const Provenance *source = binding->provenance; source; source = source->next) {
        Found one = --lookup->steps > 0 ? in_form(of_source(lookup, scope, source), source->form)
                                        : (Found){0};
        found = source == binding->provenance ? one : either(lookup, found, one);
        if (!found.result.path)
            return (Found){0};
    }
    return found;
}

Result codebase_result(Codebase *codebase, const Scope *scope, const Binding *binding,
                       Binding **class) {
    Lookup lookup = {codebase, MOST_STEPS};
    const Provenance *source = binding->provenance;
    bool forwards = source && source->form == RESULT_SAME && source->way == BY_CALL && !class;
    const Binding *callee = forwards ? binding_named(&lookup, scope, source->name) : NULL;
    if (callee && callee != binding && callee->kind == BINDING_FUNCTION &&
        callee->parent == scope && *callee->name != '_')
        return (Result){RESULT_SAME, python_join(scope->path, callee->name)};
    Found found = of_binding(&lookup, scope, binding);
    if (class)
        *class = found.class;
    return found.result;
}

const Type *codebase_expand_choices(Codebase *codebase, const Scope *scope,
                                    const Type *annotation) {
    const char *text = annotation ? annotation->name : NULL;
    if (!text)
        return annotation;
    size_t length = strcspn(text, "[ ");
    if (is_lower(*python_leaf(text)) || (text[length] && !str_equal(text + length, " | None")))
        return annotation;
    const Binding *alias =
        codebase_resolve(codebase, &scope->module->scope, str_intern_n(text, length), NULL).binding;
    return alias && alias->aliased && starts_with(alias->aliased, "Literal[")
               ? type_named(TYPE_VERBATIM, str_format("%s%s", alias->aliased, text + length))
               : annotation;
}
