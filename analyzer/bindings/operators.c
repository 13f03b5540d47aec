#include "analyzer/bindings/operators.h"

#include "signatures/model/operator.h"

#include <string.h>

typedef struct Definitions {
    Snapshot *release;
    Str file, namespace;
    Origin origin;
} Definitions;

static Entity *add_namespace(const Definitions *definitions, Str name) {
    definitions->release->release.evidence |= EVIDENCE_PYTHON;
    return snapshot_add(definitions->release, &(Entity){.space = SPACE_OPERATOR,
                                                        .kind = ENTITY_MODULE,
                                                        .origin = definitions->origin,
                                                        .name = name,
                                                        .scope = module_scope()});
}

/* m.def("name", function) leaves the schema to be inferred from the C++ function. */
static bool parse_bare_name(const char *text, Entity *entity) {
    const char *dot = strchr(text, '.');
    entity->kind = ENTITY_FUNCTION;
    entity->name = str_before(text, ".");
    entity->overload = dot ? str_intern(dot + 1) : NULL;
    return !strpbrk(text, "( ");
}

static void add_operator(const Definitions *definitions, const char *schema, uint32_t line) {
    AUTO_VEC MemberVec parameters = {0};
    Entity entity = {.space = SPACE_OPERATOR,
                     .origin = definitions->origin,
                     .file = definitions->file,
                     .line = line};
    if (!schema || !*schema ||
        !(operator_parse(schema, &entity, &parameters) || parse_bare_name(schema, &entity))) {
        snapshot_add_gap(
            definitions->release, EVIDENCE_PYTHON, definitions->file,
            line ? str_format("line %u: the operator's schema is computed or malformed", line)
                 : str_intern("an operator's schema is computed or malformed"));
        if (!schema || !entity.name || !is_identifier_start(*schema))
            return;
        entity.name = str_before(schema, ".( ");
        const char *overload = schema + str_length(entity.name);
        entity.overload =
            *overload == '.' ? str_intern_n(overload + 1, strcspn(overload + 1, "( ")) : NULL;
    }
    Str stated = operator_namespace(entity.name);
    if (!stated)
        entity.name = str_format("%s::%s", definitions->namespace, entity.name);
    else if (stated != definitions->namespace)
        add_namespace(definitions, stated);
    snapshot_add(definitions->release, &entity);
}

void operators_add_registered(Str file, Str namespace, Str schema, Snapshot *release) {
    Definitions definitions = {release, file, namespace, ORIGIN_BINARY};
    if (namespace)
        flags_set_if(&add_namespace(&definitions, namespace)->flags, FLAG_OPEN, !schema);
    if (namespace && schema)
        add_operator(&definitions, schema, 0);
    else
        snapshot_add_gap(release, EVIDENCE_PYTHON, file,
                         namespace ? str_format("not all operators could be read in %s", namespace)
                                   : str_intern("the namespace of an operator is computed"));
}

void operators_share_openness(Snapshot *release) {
    AUTO(map_free) Map open = {0};
    FOR_EACH (entity, release->entities)
        if (entity->space == SPACE_OPERATOR && HAS(entity, OPEN))
            map_add(&open, entity->name);
    FOR_EACH (entity, release->entities)
        flags_set_if(&entity->flags, FLAG_OPEN,
                     entity->space == SPACE_OPERATOR && map_has(&open, entity->name));
}

/* A YAML scalar that fills the rest of its line. */
static Str scalar_at(const char *at) {
    at += strspn(at, " ");
    size_t length = strcspn(at, "#\n");
    while (length && at[length - 1] == ' ')
        length--;
    bool is_quoted = length >= 2 && (*at == '"' || *at == '\'') && at[length - 1] == *at;
    return is_quoted ? str_intern_n(at + 1, length - 2) : str_intern_n(at, length);
}

void operators_read_table(Str file, const char *text, Snapshot *release) {
    static const char key[] = "- func:";
    Definitions definitions = {release, file, str_intern("aten"), ORIGIN_USUAL};
    bool has_entries = false;
    for (uint32_t line = 1; *text; line++) {
        if (starts_with(text, key)) {
            add_operator(&definitions, scalar_at(text + strlen(key)), line);
            has_entries = true;
        }
        text = strchrnul(text, '\n');
        text += *text == '\n';
    }
    if (has_entries)
        add_namespace(&definitions, definitions.namespace);
}

/* Looks through wrappers such as TORCH_SELECTIVE_SCHEMA("...") and torch::schema("...", kind). */
static Str schema_in(Tokens arguments) {
    for (Tokens first; tokens_next_argument(&arguments, &first);) {
        const Token *at = first.at;
        while (at < first.end && (at->kind == C_IDENTIFIER || token_is(at, "::")))
            at++;
        if (!token_opens_call(at) || at->closer + 1 != first.end)
            return tokens_string(first);
        arguments = tokens_inside(at);
    }
    return NULL;
}

static void read_block(const Definitions *definitions, Str variable, Tokens body) {
    add_namespace(definitions, definitions->namespace);
    for (const Token *at = body.at; at < body.end; at++) {
        if (at->text != variable)
            continue;
        for (const Token *dot = at + 1;
             token_is(dot, ".") && dot[1].kind == C_IDENTIFIER && token_opens_call(dot + 2);
             dot = dot[2].closer + 1)
            if (token_is(dot + 1, "def"))
                add_operator(definitions, schema_in(tokens_inside(dot + 2)), dot[1].line);
    }
}

/* Accepts wrappers such as TORCH_LIBRARY_EXPAND, which projects use to pass a macro as the name. */
static bool opens_library(const Token *token) {
    return token->kind == C_IDENTIFIER && strstr(token->text, "TORCH_LIBRARY") &&
           !strstr(token->text, "_IMPL") && token_opens_call(token + 1) &&
           token_is(token[1].closer + 1, "{");
}

void operators_read_source(const Source *source, Snapshot *release) {
    const Token *read_up_to = source->tokens.items; /* blocks do not nest */
    FOR_EACH (token, source->tokens) {
        if (token < read_up_to || !opens_library(token))
            continue;
        Tokens arguments = tokens_inside(token + 1), name, variable;
        Tokens body = tokens_inside(token[1].closer + 1);
        read_up_to = body.end;
        if (!tokens_next_argument(&arguments, &name) ||
            !tokens_next_argument(&arguments, &variable))
            continue;
        Definitions definitions = {release, source->name, tokens_spell(name), ORIGIN_USUAL};
        if (*definitions.namespace)
            read_block(&definitions, variable.at->text, body);
    }
}
