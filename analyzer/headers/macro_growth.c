/* A macro expands to some tokens of its own and some copies of each argument. Both counts follow
 * from its body and from the counts of the macros that it uses. Macro names that are pasted
 * together or passed as arguments are not followed; the workers' resource limits catch those
 * cases. */
#include "analyzer/headers/macro_growth.h"

#include "analyzer/common/c_lexer.h"
#include "support/limits.h"

typedef struct Parameter {
    Str name;
    double copies;
} Parameter;

typedef struct Growth {
    const MacroDefinition *definition;
    enum { UNMEASURED, MEASURING, MEASURED } state;
    bool takes_arguments;
    bool is_called; /* used outside a #define; computed only if some macro is too large */
    VEC(Parameter) parameters;
    double tokens;
} Growth;

/* A body that is being measured. */
typedef struct Body {
    const Map *macros; /* a name -> the Growth of its first definition */
    Growth *growth;
    CLexer lexer;
} Body;

static void measure(const Map *macros, Growth *growth, unsigned depth);
static CToken weigh(Body *body, double copies, bool is_argument, unsigned depth);

static bool is_next(const Body *body, const char *text) {
    CLexer ahead = body->lexer;
    return c_token_is(c_lexer_next(&ahead), text);
}

static void weigh_arguments(Body *body, const Growth *callee, double copies, unsigned depth) {
    c_lexer_next(&body->lexer);
    for (size_t i = 0; callee->parameters.count; i += i + 1 < callee->parameters.count)
        if (!c_token_is(weigh(body, copies * callee->parameters.items[i].copies, true, depth), ","))
            return;
    weigh(body, 0, true, depth);
}

/* Counts a parameter or a macro call. Returns false if `name` does not expand. */
static bool weigh_name(Body *body, Str name, double copies, unsigned depth) {
    FOR_EACH (parameter, body->growth->parameters)
        if (parameter->name == name) {
            parameter->copies += copies;
            return true;
        }
    Growth *callee = map_get(body->macros, name);
    if (!callee || depth > LONGEST_CHAIN)
        return false;
    measure(body->macros, callee, depth + 1);
    if (callee->state != MEASURED || (callee->takes_arguments && !is_next(body, "(")))
        return false;
    body->growth->tokens += copies * (1 + callee->tokens); /* an empty macro takes time too */
    if (callee->takes_arguments)
        weigh_arguments(body, callee, copies, depth + 1);
    return true;
}

/* Counts `copies` of each token up to the end of the body or argument. Returns the terminator. */
static CToken weigh(Body *body, double copies, bool is_argument, unsigned depth) {
    bool is_pasted = false;
    for (int open = 0;;) {
        CToken token = c_lexer_next(&body->lexer);
        if (c_token_ends_line(token) || (is_argument && !open && c_token_in(token, ", )")))
            return token;
        open += c_token_is(token, "(") - c_token_is(token, ")");
        if (token.kind != C_IDENTIFIER || is_pasted || is_next(body, "##") ||
            !weigh_name(body, c_token_text(token), copies, depth))
            body->growth->tokens += copies;
        is_pasted = c_token_in(token, "# ##");
    }
}

static void read_parameters(Body *body) {
    CToken previous = {0};
    for (CToken token;
         !c_token_ends_line(token = c_lexer_next(&body->lexer)) && !c_token_is(token, ")");
         previous = token) {
        if (token.kind == C_IDENTIFIER)
            VEC_PUSH(&body->growth->parameters, (Parameter){.name = c_token_text(token)});
        else if (c_token_is(token, "...") && previous.kind != C_IDENTIFIER)
            VEC_PUSH(&body->growth->parameters, (Parameter){.name = str_intern("__VA_ARGS__")});
    }
}

static void measure(const Map *macros, Growth *growth, unsigned depth) {
    if (growth->state != UNMEASURED)
        return;
    growth->state = MEASURING;
    Body body = {macros, growth, {.at = growth->definition->text, .in_directive = true}};
    growth->takes_arguments = *body.lexer.at == '(';
    if (growth->takes_arguments)
        read_parameters(&body);
    weigh(&body, 1, false, depth);
    growth->state = MEASURED;
}

/* Written with <= so that a count that overflowed to NaN is over the limit. */
static bool is_within_limit(const Growth *growth) {
    double tokens = growth->tokens;
    FOR_EACH (parameter, growth->parameters)
        tokens += parameter->copies;
    return tokens <= limit_of(LIMIT_MACRO_TOKENS);
}

/* The estimate is too high where pasted names drop arguments, as in CUDA's NV_DISPATCH_TARGET. So a
 * function-like macro that only other macros call is kept; it still counts towards their size. */
static bool is_harmless(const Growth *growth) {
    return is_within_limit(growth) || (growth->takes_arguments && !growth->is_called);
}

static void find_uses(const Header *header, Map *used) {
    AUTO(text_free) Text content = {0};
    if (!header_text(header, &content))
        return;
    CLexer lexer = {.at = text_string(&content)};
    bool in_definition = false;
    for (CToken previous = {0}, token; (token = c_lexer_next(&lexer)).kind != C_END;
         previous = token) {
        if (previous.kind == C_DIRECTIVE || token.kind == C_NEWLINE)
            in_definition = c_token_is(token, "define");
        if (token.kind == C_IDENTIFIER && !in_definition)
            map_add(used, c_token_text(token));
    }
}

/* Sets `is_called`. This rereads all headers, so it is skipped unless some macro is too large. */
static void find_calls(const HeaderSet *set, Growth *first, const Growth *end) {
    while (first < end && (is_within_limit(first) || !first->takes_arguments))
        first++;
    if (first == end)
        return;
    AUTO(map_free) Map used = {0};
    FOR_EACH (header, set->headers)
        find_uses(*header, &used);
    for (Growth *growth = first; growth < end; growth++)
        growth->is_called = map_has(&used, growth->definition->name);
}

static void replace_with_error(const MacroDefinition *macro, const char *source, Text *out) {
    text_printf(out, "error the macro %s %s", macro->name, limit_refusal(LIMIT_MACRO_TOKENS));
    for (size_t at = macro->start; at < macro->end; at++)
        if (source[at] == '\n')
            text_add_char(out, '\n');
}

/* `first` to `end` are the definitions of one header, in source order. */
static void defuse_header(const Growth *first, const Growth *end) {
    while (first < end && is_harmless(first))
        first++;
    if (first == end)
        return;
    Header *header = first->definition->header;
    AUTO(text_free) Text source = {0};
    if (!header_text(header, &source))
        return;
    text_free(&header->recoded);
    size_t copied = 0;
    for (const Growth *growth = first; growth < end; growth++) {
        const MacroDefinition *macro = growth->definition;
        if (is_harmless(growth) || macro->end > source.length)
            continue;
        text_add_n(&header->recoded, source.bytes + copied, macro->start - copied);
        replace_with_error(macro, source.bytes, &header->recoded);
        copied = macro->end;
    }
    text_add_n(&header->recoded, source.bytes + copied, source.length - copied);
}

void reject_oversized_macros(HeaderSet *set) {
    AUTO_VEC VEC(Growth) growths = {0};
    AUTO(map_free) Map macros = {0};
    FOR_EACH (definition, set->definitions)
        VEC_PUSH(&growths, (Growth){.definition = definition});
    FOR_EACH (growth, growths)
        if (!map_has(&macros, growth->definition->name))
            map_put(&macros, growth->definition->name, growth);
    FOR_EACH (growth, growths)
        measure(&macros, growth, 0);
    if (growths.count)
        find_calls(set, growths.items, growths.items + growths.count);
    const Growth *first = growths.items;
    FOR_EACH (growth, growths)
        if (growth == &VEC_LAST(growths) ||
            growth[1].definition->header != growth->definition->header) {
            defuse_header(first, growth + 1);
            first = growth + 1;
        }
    FOR_EACH (growth, growths)
        VEC_FREE(&growth->parameters);
}
