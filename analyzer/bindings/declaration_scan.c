#include "analyzer/bindings/declaration_scan.h"

enum { DEEPEST_SCOPE = 64, LONGEST_HEAD = 128 };

typedef enum ScopeKind { IN_NAMESPACE, IN_CLASS, IN_BODY } ScopeKind;

typedef struct Scan {
    const void *file;
    DeclarationIndex *index;
    Map *namespaces;
    ScopeKind kind;
    Str outer, scope;
    unsigned depth;
} Scan;

void declaration_index_free(DeclarationIndex *index) {
    map_free(&index->functions);
    map_free(&index->links);
    arena_free(&index->arena);
}

Str declaration_key(Str scope, Str name) {
    return scope ? str_format("%s::%s", scope, name) : name;
}

static void add(const Scan *scan, Map *table, Str key, Declaration declaration) {
    declaration.file = scan->file;
    declaration.namesake = map_get(table, key);
    map_put(table, key, arena_copy(&scan->index->arena, &declaration, sizeof declaration));
}

/* A target that is no plain name still hides what the alias meant before. */
static void add_link(const Scan *scan, const Token *name, Tokens target, bool is_alias) {
    while (target.at < target.end &&
           word_in(target.at->text, "public protected private virtual typename struct class"))
        target.at++;
    QualifiedName written = tokens_qualified_name(target);
    if (written.name != name->text)
        add(scan, &scan->index->links, name->text,
            (Declaration){.line = name->line,
                          .outer = written.scope,
                          .scope = written.name,
                          .is_alias = is_alias});
}

static void scan_block(Scan scan, Tokens block);

static const Token *scan_inside(Scan scan, ScopeKind kind, const Token *brace) {
    scan.kind = kind;
    if (++scan.depth <= DEEPEST_SCOPE)
        scan_block(scan, tokens_inside(brace));
    return brace->closer ? brace->closer : brace;
}

/* The first ";" or "{" outside other brackets; NULL if none is near. */
static const Token *head_end(const Token *at, const Token *end) {
    for (size_t i = 0; at < end && i < LONGEST_HEAD; i++, at = (at->closer ? at->closer : at) + 1)
        if (token_is(at, ";") || token_is(at, "{"))
            return at;
    return NULL;
}

/* These take a statement's keyword, and return the last token that they have dealt with. */

static const Token *scan_namespace(Scan scan, const Token *keyword, const Token *end) {
    const Token *last = head_end(keyword, end);
    if (!last)
        return keyword;
    if (keyword + 2 < last && token_is(keyword + 2, "=")) {
        add_link(&scan, keyword + 1, (Tokens){keyword + 3, last}, true);
        return last;
    }
    for (const Token *at = keyword + 1; at < last && !at->closer; at++) {
        if (at->kind != C_IDENTIFIER || token_is(at + 1, "("))
            continue;
        map_add(scan.namespaces, at->text);
        scan.outer = scan.scope;
        scan.scope = at->text;
    }
    return token_is(last, "{") ? scan_inside(scan, IN_NAMESPACE, last) : last;
}

static const Token *scan_alias(const Scan *scan, const Token *keyword, const Token *end) {
    const Token *last = head_end(keyword, end);
    if (!last || !token_is(last, ";") || last - keyword < 3)
        return keyword;
    if (token_is(keyword, "typedef")) {
        if (last[-1].kind == C_IDENTIFIER)
            add_link(scan, last - 1, (Tokens){keyword + 1, last - 1}, true);
    } else if (token_is(keyword + 2, "=")) {
        add_link(scan, keyword + 1, (Tokens){keyword + 3, last}, true);
    } else {
        map_add(scan->namespaces, last[token_is(keyword + 1, "namespace") ? -1 : -3].text);
    }
    return last;
}

static bool is_attribute(const Token *token) {
    return token_opens_call(token + 1) &&
           (word_in(token->text, "alignas __attribute__ __declspec") || token_is_macro_like(token));
}

static const Token *scan_class(Scan scan, const Token *keyword, const Token *end) {
    const Token *brace = head_end(keyword, end), *name = NULL, *at = keyword + 1;
    if (!brace || !token_is(brace, "{"))
        return keyword;
    while (at < brace && !token_is(at, ":")) {
        if (is_attribute(at) || (token_is(at, "[") && at->closer)) {
            at = (at->closer ? at->closer : at[1].closer) + 1;
            continue;
        }
        if (at->kind != C_IDENTIFIER && !token_is(at, "::"))
            return keyword;
        name = at->kind == C_IDENTIFIER && !token_is(at, "final") ? at : name;
        at = skip_template_arguments(at + 1, brace);
    }
    if (!name)
        return keyword;
    for (Tokens bases = {at + 1, brace}, base; tokens_next_argument(&bases, &base);)
        add_link(&scan, name, base, false);
    scan.outer = scan.scope;
    scan.scope = name->text;
    return scan_inside(scan, IN_CLASS, brace);
}

/* Whether `name(...)` has a type before it, and after it what may follow a declarator. A
 * definition such as A::f has been declared elsewhere, where it tells whether it is static. */
static bool declares_function(const Token *name) {
    const Token *before = name - 1, *after = name[1].closer + 1;
    bool follows_type = before->kind == C_IDENTIFIER
                            ? !word_in(before->text, "operator return else new throw co_return")
                            : before->kind == C_PUNCTUATOR && word_in(before->text, "* & > ) ...");
    return follows_type &&
           (word_in(after->text, "; , { = & -> const volatile noexcept throw override final "
                                 "requires __attribute__") ||
            (token_is_macro_like(after) && !is_attribute(name)));
}

static void add_function(const Scan *scan, const Token *name, bool is_static) {
    Declaration function = {.line = name->line,
                            .outer = scan->outer,
                            .scope = scan->scope,
                            .shape = shape_of(tokens_inside(name + 1)),
                            .has_this = scan->kind == IN_CLASS && !is_static};
    if (scan->scope)
        add(scan, &scan->index->functions, declaration_key(scan->scope, name->text), function);
    if (scan->kind == IN_NAMESPACE)
        add(scan, &scan->index->functions, name->text, function);
}

/* What has been seen of the current declaration. */
typedef struct Statement {
    bool is_static;
    bool is_settled; /* no function's name can follow */
} Statement;

static const Token *scan_word(const Scan *scan, const Token *at, Tokens block,
                              Statement *statement) {
    if (token_is(at, "namespace"))
        return scan_namespace(*scan, at, block.end);
    if (token_is(at, "using") || token_is(at, "typedef"))
        return scan_alias(scan, at, block.end);
    if (token_is(at, "class") || token_is(at, "struct"))
        return scan_class(*scan, at, block.end);
    if (scan->kind == IN_BODY)
        return at;
    statement->is_static |= token_is(at, "static");
    statement->is_settled |= token_is(at, "friend");
    if (!statement->is_settled && at > block.at && token_opens_call(at + 1) &&
        declares_function(at)) {
        add_function(scan, at, statement->is_static);
        statement->is_settled = !is_attribute(at);
    }
    return skip_template_arguments(at + 1, block.end) - 1;
}

static void scan_block(Scan scan, Tokens block) {
    Statement statement = {0};
    for (const Token *at = block.at; at < block.end; at++) {
        if (at->kind == C_DIRECTIVE) {
            while (at + 1 < block.end && at->kind != C_NEWLINE)
                at++;
        } else if (at->kind == C_IDENTIFIER) {
            at = scan_word(&scan, at, block, &statement);
        } else if (token_is(at, "{")) {
            bool is_linkage = at > block.at && at[-1].kind == C_STRING;
            at = scan_inside(scan, is_linkage ? scan.kind : IN_BODY, at);
        } else if (at->closer) {
            at = at->closer;
        }
        statement.is_settled |= token_is(at, "=");
        if (token_is(at, ";") || token_is(at, "}"))
            statement = (Statement){0};
    }
}

void declarations_scan(const Source *source, const void *file, DeclarationIndex *index,
                       Map *namespaces) {
    scan_block((Scan){.file = file, .index = index, .namespaces = namespaces},
               source_tokens(source));
}
