#include "analyzer/bindings/callables.h"

enum { DEEPEST_WRAPPER = 8 };

static Shape lambda_shape(const Token *captures, const Token *end) {
    const Token *open = skip_template_arguments(captures->closer + 1, end);
    if (token_opens_call(open))
        return shape_of(tokens_inside(open));
    return token_is(open, "{") ? str_intern("") : NULL;
}

static bool is_lambda(const Token *token) {
    return token_is(token, "[") && token->closer;
}

/* Of "R (*)(A, B)" or "R (Class::*)(A, B) const"; NULL for any other type. */
static Shape pointer_shape(Tokens type) {
    for (const Token *at = type.at; at < type.end;) {
        if (token_opens_call(at) && token_is(at->closer - 1, "*") &&
            token_opens_call(at->closer + 1)) {
            Shape shape = shape_of(tokens_inside(at->closer + 1));
            return token_is(at->closer - 2, "::") ? shape_with_this(shape) : shape;
        }
        at = skip_template_arguments((at->closer ? at->closer : at) + 1, type.end);
    }
    return NULL;
}

static QualifiedName function_named(Tokens expression) {
    expression.at += token_is(expression.at, "&");
    return tokens_qualified_name(expression);
}

static Shape declared_shape(const CallableSite *site, QualifiedName function, Shape overload) {
    if (!function.name)
        return NULL;
    const Token *local = function.scope ? NULL : map_get(site->locals, function.name);
    if (local)
        return token_is(local, "=") && is_lambda(local + 1)
                   ? lambda_shape(local + 1, source_tokens(site->source).end)
                   : NULL;
    return declarations_find(site->declarations, site->source,
                             (CxxName){function.outer, function.scope, function.name,
                                       function.end->line, overload, site->stays_local});
}

/* overload_cast lists the parameters, but does not tell whether there is a `this`. */
static Shape overload_shape(const CallableSite *site, Shape listed, Tokens arguments) {
    Tokens first;
    if (!listed || !tokens_next_argument(&arguments, &first))
        return NULL;
    if (arguments.at < arguments.end) /* py::const_ */
        return shape_with_this(listed);
    QualifiedName function = function_named(first);
    if (!function.scope || !site->own_class)
        return function.name ? listed : NULL;
    Shape declared = declared_shape(site, function, listed);
    return declared || function.scope != site->own_class ? declared : shape_with_this(listed);
}

static Shape expression_shape(const CallableSite *site, Tokens expression, unsigned depth) {
    const Token *at = expression.at;
    if (at >= expression.end || depth > DEEPEST_WRAPPER)
        return NULL;
    at += token_is(at, "+") && is_lambda(at + 1);
    if (is_lambda(at))
        return lambda_shape(at, expression.end);
    if (token_opens_call(at))
        return at->closer + 1 == expression.end
                   ? expression_shape(site, tokens_inside(at), depth + 1)
                   : pointer_shape(tokens_inside(at));
    QualifiedName callee = qualified_name_at(at, expression.end);
    if (!callee.name || callee.end == expression.end)
        return declared_shape(site, function_named(expression), NULL);
    const Token *open = callee.end;
    if (token_opens_call(open) && open->closer == open + 1) /* as in overload_cast_<A>()(&f) */
        open += 2;
    if (!token_opens_call(open) || open->closer + 1 != expression.end)
        return NULL;
    if (starts_with(callee.name, "overload_cast") && callee.arguments.at)
        return overload_shape(site, shape_of(callee.arguments), tokens_inside(open));
    if (str_equal(callee.name, "static_cast") && callee.arguments.at)
        return pointer_shape(callee.arguments);
    if (word_in(callee.name, "wrap_pybind_function wrap_pybind_function_no_gil vectorize move"))
        return expression_shape(site, tokens_inside(open), depth + 1);
    return NULL;
}

Shape callable_shape(const CallableSite *site, Tokens callable) {
    return expression_shape(site, callable, 0);
}

bool is_constructor(Tokens expression) {
    Str name = qualified_name_at(expression.at, expression.end).name;
    return name && word_in(name, "init init_alias init_implicit new_");
}

Shape constructor_shape(const CallableSite *site, Tokens expression) {
    QualifiedName init = qualified_name_at(expression.at, expression.end);
    Tokens arguments = tokens_inside(init.end), factory;
    if (!init.end->closer)
        return NULL;
    if (tokens_next_argument(&arguments, &factory))
        return callable_shape(site, factory);
    return init.arguments.at ? shape_of(init.arguments) : str_intern("");
}
