/*
 * Walks each module's block, tracking which variables stand for the module or one of its classes.
 * A call that hands one to a function or macro of the release continues there. What cannot be
 * followed leaves the module or class OPEN, so that a name missing from it is not called removed.
 */
#include "analyzer/bindings/pybind.h"

#include "analyzer/bindings/pybind_arguments.h"
#include "signatures/python/resolve.h"
#include "support/path.h"

#include <string.h>

/* A module, class or enum that definitions are added to. */
typedef struct Holder {
    Entity entity;
    MemberVec members;
    struct Holder *parent;
    unsigned depth;
    size_t exported; /* how many members export_values() has copied to the parent */
} Holder;

/* A function or macro that may add definitions to what it is given. */
typedef struct Helper {
    const Source *source;
    Tokens parameters, body;
    const Holder *visitor; /* the last that it was walked for */
    struct Helper *namesake;
} Helper;

typedef struct Reader {
    Snapshot *found;
    Map helpers;   /* by name */
    Map classes;   /* the last word of a C++ type -> its Holder */
    Map functions; /* a path -> how many overloads it has */
    Map latest;    /* a path -> the index in `found` of its last overload */
    VEC(Holder *) holders;
    size_t allowance; /* the tokens that calls of helpers may still cost */
    Arena arena;
} Reader;

typedef struct Frame {
    Reader *reader;
    const Source *source;
    Map variables; /* name -> Holder */
    unsigned depth;
} Frame;

enum { DEEPEST_CALL = 8, DEEPEST_HOLDER = 32 };

/* A helper is walked anew for each thing that it is given, so helpers of helpers multiply. */
enum { BASE_ALLOWANCE = 1 << 18, ALLOWANCE_PER_TOKEN = 4 };

static void reader_free(Reader *reader) {
    FOR_EACH (holder, reader->holders)
        VEC_FREE(&(*holder)->members);
    VEC_FREE(&reader->holders);
    map_free(&reader->helpers);
    map_free(&reader->classes);
    map_free(&reader->functions);
    map_free(&reader->latest);
    arena_free(&reader->arena);
}

static void frame_free(Frame *frame) {
    map_free(&frame->variables);
}

static Flags privacy_of(const char *name) {
    return python_name_is_private(name) ? FLAG(PRIVATE) : 0;
}

static Entity entity_in(const Frame *frame, const Holder *parent, Str name, const Token *token) {
    return (Entity){.space = SPACE_PYTHON,
                    .name = parent ? python_join(parent->entity.name, name) : name,
                    .flags = parent ? privacy_of(name) | (parent->entity.flags & FLAG(PRIVATE)) : 0,
                    .owner =
                        parent && parent->entity.kind == ENTITY_CLASS ? parent->entity.name : NULL,
                    .file = frame->source->name,
                    .line = token->line};
}

static Holder *add_holder(const Frame *frame, Holder *parent, EntityKind kind, Str name,
                          const Token *token) {
    if (parent && parent->depth == DEEPEST_HOLDER) {
        parent->entity.flags |= FLAG(OPEN);
        return NULL;
    }
    Holder *holder = arena_alloc(&frame->reader->arena, sizeof *holder);
    *holder = (Holder){.entity = entity_in(frame, parent, name, token), .parent = parent};
    holder->depth = parent ? parent->depth + 1 : 0;
    holder->entity.kind = kind;
    holder->entity.scope = kind == ENTITY_MODULE ? module_scope() : NULL;
    VEC_PUSH(&frame->reader->holders, holder);
    return holder;
}

static void add_function(const Frame *frame, const Holder *holder, Str name, Tokens arguments,
                         Flags flags) {
    Reader *reader = frame->reader;
    AUTO_VEC MemberVec parameters = {0};
    Entity entity = entity_in(frame, holder, name, arguments.at);
    entity.kind = ENTITY_FUNCTION;
    entity.flags |= flags | (pybind_parameters(arguments, &parameters) ? 0 : FLAG(OPAQUE));
    entity.members = (MemberList){parameters.items, parameters.count};
    size_t ordinal = ++*map_counter(&reader->functions, entity.name);
    size_t *latest = map_counter(&reader->latest, entity.name);
    if (ordinal > 1) {
        entity.scope = str_format("%zu", ordinal);
        reader->found->entities.items[*latest].flags |= FLAG(OVERLOADED);
    }
    *latest = reader->found->entities.count;
    snapshot_add(reader->found, &entity);
}

static void add_value(const Frame *frame, Holder *holder, Str name, const Token *token) {
    if (holder->entity.kind == ENTITY_CLASS) {
        VEC_PUSH(&holder->members,
                 (Member){.kind = MEMBER_FIELD, .name = name, .flags = privacy_of(name)});
        return;
    }
    Entity entity = entity_in(frame, holder, name, token);
    entity.kind = ENTITY_VARIABLE;
    snapshot_add(frame->reader->found, &entity);
}

static void add_property(const Frame *frame, const Holder *holder, Str name, const Token *method) {
    Entity entity = entity_in(frame, holder, name, method);
    entity.kind = ENTITY_FUNCTION;
    entity.flags |= FLAG(PROPERTY) | (strstr(method->text, "readonly") ? 0 : FLAG(WRITABLE));
    snapshot_add(frame->reader->found, &entity);
}

/* Applies one call of a chain, and returns what the chain goes on with; NULL to end it. */
static Holder *apply(const Frame *frame, Holder *holder, const Token *method, Tokens arguments) {
    Tokens rest = arguments, first = {arguments.at, arguments.at};
    tokens_next_argument(&rest, &first);
    Str name = tokens_string(first);
    const Token *word = skip_qualifiers(first.at);
    if (token_is(method, "export_values") && holder->parent) {
        while (holder->exported < holder->members.count)
            add_value(frame, holder->parent, holder->members.items[holder->exported++].name,
                      method);
    } else if (!starts_with(method->text, "def") && !word_in(method->text, "value attr")) {
        return NULL;
    } else if (word_in(word->text, "init init_alias")) {
        add_function(frame, holder, str_intern("__init__"), arguments, 0);
    } else if (!name) {
        if (!word_in(word->text, "pickle self") && !token_is(method, "def_buffer"))
            holder->entity.flags |= FLAG(OPEN);
    } else if (token_is(method, "def_submodule")) {
        return add_holder(frame, holder, ENTITY_MODULE, name, method);
    } else if (token_is(method, "attr")) {
        if (token_is(arguments.end + 1, "="))
            add_value(frame, holder, name, method);
        return NULL;
    } else if (token_is(method, "value")) {
        add_value(frame, holder, name, method);
    } else if (word_in(method->text, "def def_static")) {
        add_function(frame, holder, name, arguments, token_is(method, "def") ? 0 : FLAG(STATIC));
    } else {
        add_property(frame, holder, name, method);
    }
    return holder;
}

/* Follows ".a(...).b(...)" from `*at`, and leaves that after it. */
static Holder *follow_chain(const Frame *frame, Holder *holder, const Token **at,
                            const Token *end) {
    while (holder && *at + 2 < end && (token_is(*at, ".") || token_is(*at, "->"))) {
        const Token *method = *at + 1, *open = skip_template_arguments(method + 1, end);
        if (!token_opens_call(open))
            break;
        holder = apply(frame, holder, method, tokens_inside(open));
        *at = open->closer + 1;
    }
    return holder;
}

/* The word that tells a type from others: "Base" in "ns::Base". */
static Str type_key(Tokens type) {
    return tokens_spell((Tokens){skip_qualifiers(type.at), type.end});
}

static void add_bases(Reader *reader, Holder *class, Tokens types) {
    Tokens type;
    if (!tokens_next_argument(&types, &type))
        return;
    Str own = type_key(type);
    while (tokens_next_argument(&types, &type)) {
        const Holder *base = map_get(&reader->classes, type_key(type));
        if (base)
            VEC_PUSH(&class->members, (Member){.kind = MEMBER_BASE, .name = base->entity.name});
    }
    map_put(&reader->classes, own, class);
}

/* Reads `class_<T, Bases...> variable(parent, "Name")`, where the variable is optional. */
static Holder *declare_class(Frame *frame, const Token **at, const Token *end) {
    const Token *keyword = *at, *after = skip_template_arguments(keyword + 1, end);
    const Token *open = after + (after->kind == C_IDENTIFIER);
    Tokens arguments = tokens_inside(open), scope, name;
    if (after == keyword + 1 || !open->closer || !tokens_next_argument(&arguments, &scope) ||
        !tokens_next_argument(&arguments, &name))
        return NULL;
    Holder *parent = map_get(&frame->variables, scope.at->text);
    *at = open->closer;
    if (parent && !tokens_string(name))
        parent->entity.flags |= FLAG(OPEN);
    if (!parent || !tokens_string(name))
        return NULL;
    Holder *class = add_holder(frame, parent, ENTITY_CLASS, tokens_string(name), keyword);
    if (!class)
        return NULL;
    add_bases(frame->reader, class, (Tokens){keyword + 2, after - 1});
    if (open != after)
        map_put(&frame->variables, after->text, class);
    return class;
}

static void walk(Frame *frame, Tokens body);

static void enter_helper(const Frame *caller, Helper *helper, Tokens arguments) {
    AUTO(frame_free) Frame frame = {caller->reader, helper->source, {0}, caller->depth + 1};
    const Holder *first = NULL;
    Tokens parameters = helper->parameters, parameter, argument;
    while (tokens_next_argument(&arguments, &argument) &&
           tokens_next_argument(&parameters, &parameter)) {
        const Holder *holder = map_get(&caller->variables, argument.at->text);
        if (holder)
            map_put(&frame.variables, parameter.end[-1].text, holder);
        first = first ? first : holder;
    }
    if (first && first != helper->visitor && frame.depth <= DEEPEST_CALL) {
        helper->visitor = first;
        walk(&frame, helper->body);
    }
}

static bool afford_call(Reader *reader, const Helper *helper, const Token *open) {
    size_t cost =
        (size_t)(open->closer - open) + (size_t)(helper->body.end - helper->parameters.at);
    if (cost > reader->allowance)
        return false;
    reader->allowance -= cost;
    return true;
}

static void follow_call(const Frame *frame, const Token *callee, const Token *open) {
    Holder *given = NULL;
    for (Tokens rest = tokens_inside(open), argument; tokens_next_argument(&rest, &argument);)
        if (!given && argument.at + 1 == argument.end)
            given = map_get(&frame->variables, argument.at->text);
    if (!given || word_in(callee->text, "hasattr getattr"))
        return;
    Helper *helper = map_get(&frame->reader->helpers, callee->text);
    bool is_known = helper != NULL;
    for (; helper && afford_call(frame->reader, helper, open); helper = helper->namesake)
        enter_helper(frame, helper, tokens_inside(open));
    if (!is_known || helper)
        given->entity.flags |= FLAG(OPEN);
}

/* The variable in "name = py::" before an expression, or NULL. */
static Str assigned_variable(const Token *start, const Token *first) {
    while (start - first >= 2 && token_is(start - 1, "::"))
        start -= 2;
    return start - first >= 2 && token_is(start - 1, "=") ? start[-2].text : NULL;
}

static void walk(Frame *frame, Tokens body) {
    for (const Token *at = body.at; at < body.end;) {
        const Token *start = at;
        Holder *holder = NULL;
        if (at->kind == C_IDENTIFIER && word_in(at->text, "class_ classh enum_ native_enum")) {
            holder = declare_class(frame, &at, body.end);
        } else if (at->kind == C_IDENTIFIER && !(holder = map_get(&frame->variables, at->text))) {
            const Token *open = skip_template_arguments(at + 1, body.end);
            if (token_opens_call(open))
                follow_call(frame, at, open);
        }
        at++;
        holder = follow_chain(frame, holder, &at, body.end);
        Str variable = holder ? assigned_variable(start, body.at) : NULL;
        if (variable)
            map_put(&frame->variables, variable, holder);
    }
}

static void index_helpers(Reader *reader, const Source *source) {
    Tokens all = source_tokens(source);
    for (const Token *at = all.at; at < all.end; at++) {
        if (at->kind != C_IDENTIFIER || !token_opens_call(at + 1) ||
            word_in(at->text, "if for while switch catch"))
            continue;
        const Token *after = at[1].closer + 1;
        Helper helper = {source, tokens_inside(at + 1), tokens_inside(after), NULL,
                         map_get(&reader->helpers, at->text)};
        if (at - all.at >= 2 && at[-2].kind == C_DIRECTIVE) {
            helper.body = (Tokens){after, after};
            while (helper.body.end < all.end && helper.body.end->kind != C_NEWLINE)
                helper.body.end++;
        } else if (!token_is(after, "{")) {
            continue;
        }
        map_put(&reader->helpers, at->text, arena_copy(&reader->arena, &helper, sizeof helper));
    }
}

/* A name for a module that only its build names: "csrc_flash_api" for csrc/flash_api.cpp. */
static Str name_after_file(Str file) {
    AUTO(text_free) Text name = {0};
    for (const char *at = file; at < path_extension(file); at++)
        text_add_n(&name, is_identifier_char(*at) ? at : "_", 1);
    return text_intern(&name);
}

static void read_module(Reader *reader, const Source *source, const Token *macro,
                        ModuleNames *names) {
    Tokens arguments = tokens_inside(macro + 1), name, variable;
    if (!tokens_next_argument(&arguments, &name) || !tokens_next_argument(&arguments, &variable) ||
        name.at->kind != C_IDENTIFIER)
        return;
    Str path = module_names_find(names, name.at->text, source->name);
    if (!path && names->compiled.count)
        return; /* in a built package, a template that is compiled on demand */
    if (!path) {
        path = name_after_file(source->name);
        snapshot_add_gap(reader->found, EVIDENCE_PYTHON, source->name,
                         str_format("only its build names the module, so it goes by %s", path));
    }
    if (!map_add(&names->described, path))
        return;
    AUTO(frame_free) Frame frame = {.reader = reader, .source = source};
    Holder *module = add_holder(&frame, NULL, ENTITY_MODULE, path, macro);
    map_put(&frame.variables, variable.at->text, module);
    walk(&frame, tokens_inside(macro[1].closer + 1));
    reader->found->release.evidence |= EVIDENCE_PYTHON;
}

static void read_modules(Reader *reader, const Source *source, ModuleNames *names) {
    const Token *read_up_to = source->tokens.items; /* blocks do not nest */
    FOR_EACH (token, source->tokens)
        if (token >= read_up_to && token_is(token, "PYBIND11_MODULE") &&
            token_opens_call(token + 1) && token_is(token[1].closer + 1, "{")) {
            read_module(reader, source, token, names);
            read_up_to = tokens_inside(token[1].closer + 1).end;
        }
}

void pybind_read(const Sources *sources, ModuleNames *names, Snapshot *found) {
    AUTO(reader_free) Reader reader = {.found = found, .allowance = BASE_ALLOWANCE};
    FOR_EACH (source, *sources) {
        index_helpers(&reader, source);
        reader.allowance += ALLOWANCE_PER_TOKEN * source->tokens.count;
    }
    FOR_EACH (source, *sources)
        read_modules(&reader, source, names);
    FOR_EACH (slot, reader.holders) {
        Holder *holder = *slot;
        holder->entity.members = (MemberList){holder->members.items, holder->members.count};
        snapshot_add(found, &holder->entity);
    }
}
