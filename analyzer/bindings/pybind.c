/* Walks each module's block, tracking which variables refer to the module or one of its classes.
 * When such a variable is passed to a function or macro of the release, the walk continues in its
 * body. Code that cannot be followed marks the module or class OPEN, so that a name missing from it
 * is not reported as removed. */
#include "analyzer/bindings/pybind.h"

#include "analyzer/bindings/parameters.h"
#include "signatures/model/python/parameter.h"
#include "signatures/model/python/path.h"
#include "signatures/model/unread.h"
#include "support/path.h"

#include <string.h>

/* A module, class or enum that definitions are added to. */
typedef struct BindingScope {
    Entity entity;
    MemberVec members;
    Str cxx_name; /* of a class, without qualifiers */
    struct BindingScope *parent;
    unsigned depth;
    size_t exported; /* how many members export_values() has copied to the parent */
} BindingScope;

/* A function or macro that may add definitions to a module or class passed to it. */
typedef struct Helper {
    const Source *source;
    Tokens parameters, body;
    const BindingScope *visitor; /* the last BindingScope that this helper was walked for */
    struct Helper *namesake;
    bool is_macro;
} Helper;

typedef struct PybindParser {
    Snapshot *found;
    Declarations declarations;
    Map helpers;   /* by name */
    Map classes;   /* the last word of a C++ type -> its BindingScope */
    Map functions; /* a path -> how many overloads it has */
    Map latest;    /* a path -> the index in `found` of its last overload */
    Map unread;    /* the sources that have a part in names that were not read */
    VEC(BindingScope *) holders;
    size_t quota; /* how many more tokens of helper calls may be walked */
    Arena arena;
} PybindParser;

typedef struct Frame {
    PybindParser *parser;
    const struct Frame *caller;
    const Source *source;
    Map variables; /* name -> BindingScope */
    Map locals;    /* see CallableSite */
    unsigned depth;
} Frame;

enum { DEEPEST_CALL = 8, DEEPEST_HOLDER = 32 };

/* Bounds the work: a helper is walked once per BindingScope passed to it, so nested helpers
 * multiply. */
enum { BASE_ALLOWANCE = 1 << 18, ALLOWANCE_PER_TOKEN = 4 };

static void parser_free(PybindParser *parser) {
    FOR_EACH (holder, parser->holders)
        VEC_FREE(&(*holder)->members);
    VEC_FREE(&parser->holders);
    declarations_free(&parser->declarations);
    map_free(&parser->helpers);
    map_free(&parser->classes);
    map_free(&parser->functions);
    map_free(&parser->latest);
    map_free(&parser->unread);
    arena_free(&parser->arena);
}

static void frame_free(Frame *frame) {
    map_free(&frame->variables);
    map_free(&frame->locals);
}

/* The names may come from any caller, so an edit to any of their sources may change them. */
static void note_unread_names(const Frame *frame, BindingScope *holder) {
    flags_set(&holder->entity.flags, FLAG_OPEN);
    for (; frame; frame = frame->caller)
        if (map_add(&frame->parser->unread, frame->source))
            snapshot_add_gap(frame->parser->found, EVIDENCE_PYTHON, frame->source->name,
                             str_intern("some of its bindings are computed or cannot be followed"));
}

static Flags privacy_of(const char *name) {
    return flag_if(FLAG_PRIVATE, python_name_is_private(name));
}

static Entity entity_in(const Frame *frame, const BindingScope *parent, Str name,
                        const Token *token) {
    return (Entity){
        .space = SPACE_PYTHON,
        .origin = ORIGIN_BINDING,
        .name = parent ? python_join(parent->entity.name, name) : name,
        .flags = parent ? FLAGS_UNION(privacy_of(name),
                                      flag_if(FLAG_PRIVATE, HAS(&parent->entity, PRIVATE)))
                        : NO_FLAGS,
        .owner = parent && parent->entity.kind == ENTITY_CLASS ? parent->entity.name : NULL,
        .file = frame->source->name,
        .line = token->line};
}

static BindingScope *add_holder(const Frame *frame, BindingScope *parent, EntityKind kind, Str name,
                                const Token *token) {
    if (parent && parent->depth == DEEPEST_HOLDER) {
        flags_set(&parent->entity.flags, FLAG_OPEN);
        return NULL;
    }
    BindingScope *holder = arena_alloc(&frame->parser->arena, sizeof *holder);
    *holder = (BindingScope){.entity = entity_in(frame, parent, name, token), .parent = parent};
    holder->depth = parent ? parent->depth + 1 : 0;
    holder->entity.kind = kind;
    holder->entity.scope = kind == ENTITY_MODULE ? module_scope() : NULL;
    VEC_PUSH(&frame->parser->holders, holder);
    return holder;
}

/* `arguments` are those of def(), from the C++ callable on. */
static void add_function(const Frame *frame, const BindingScope *holder, Str name,
                         const Token *first, Tokens arguments, Flags flags) {
    PybindParser *parser = frame->parser;
    AUTO_VEC MemberVec parameters = {0};
    Entity entity = entity_in(frame, holder, name, first);
    entity.kind = ENTITY_FUNCTION;
    flags_add(&entity.flags, flags);
    CallableSite site = {.declarations = &parser->declarations,
                         .source = frame->source,
                         .locals = &frame->locals,
                         .own_class = HAS(&entity, STATIC) ? NULL : holder->cxx_name};
    Tokens callable = {arguments.at, arguments.at};
    tokens_next_argument(&arguments, &callable);
    flags_set_if(&entity.flags, FLAG_OPAQUE,
                 !binding_parameters(site, callable, arguments, &parameters));
    /* A static __new__ still gets the class first. */
    size_t skipped = HAS(&entity, STATIC) && str_equal(name, "__new__") && parameters.count &&
                     parameter_has_position(parameters.items);
    entity.members =
        (MemberList){skipped ? parameters.items + 1 : parameters.items, parameters.count - skipped};
    size_t ordinal = ++*map_counter(&parser->functions, entity.name);
    size_t *latest = map_counter(&parser->latest, entity.name);
    if (ordinal > 1) {
        entity.overload = str_format("%zu", ordinal);
        flags_set(&parser->found->entities.items[*latest].flags, FLAG_OVERLOADED);
    }
    *latest = parser->found->entities.count;
    snapshot_add(parser->found, &entity);
}

static void add_value(const Frame *frame, BindingScope *holder, Str name, const Token *token) {
    if (holder->entity.kind == ENTITY_CLASS) {
        VEC_PUSH(&holder->members,
                 (Member){.kind = MEMBER_FIELD, .name = name, .flags = privacy_of(name)});
        return;
    }
    Entity entity = entity_in(frame, holder, name, token);
    entity.kind = ENTITY_VARIABLE;
    snapshot_add(frame->parser->found, &entity);
}

static void add_property(const Frame *frame, const BindingScope *holder, Str name,
                         const Token *method) {
    Entity entity = entity_in(frame, holder, name, method);
    entity.kind = ENTITY_FUNCTION;
    flags_set(&entity.flags, FLAG_PROPERTY);
    flags_set_if(&entity.flags, FLAG_WRITABLE,
                 !strstr(method->text, "_readonly") && !strstr(method->text, "_ro"));
    snapshot_add(frame->parser->found, &entity);
}

/* As `py::pickle(...)`, `-py::self` and `float() * py::self` do. */
static bool makes_special_method(Tokens argument) {
    for (const Token *at = argument.at; at < argument.end; at++)
        if (token_is(at, "self"))
            return true;
    return token_is(skip_qualifiers(argument.at), "pickle");
}

/* Applies one call of a method chain. Returns the receiver of the next call; NULL ends the
 * chain. */
static BindingScope *apply(const Frame *frame, BindingScope *holder, const Token *method,
                           Tokens arguments) {
    Tokens rest = arguments, first = {arguments.at, arguments.at};
    tokens_next_argument(&rest, &first);
    Str name = tokens_string(first);
    if (token_is(method, "export_values") && holder->parent) {
        while (holder->exported < holder->members.count)
            add_value(frame, holder->parent, holder->members.items[holder->exported++].name,
                      method);
    } else if (!starts_with(method->text, "def") &&
               !word_in(method->text, "value attr add_object")) {
        return NULL;
    } else if (is_constructor(first)) {
        add_function(frame, holder, str_intern("__init__"), first.at, arguments, NO_FLAGS);
    } else if (!name) {
        if (!makes_special_method(first) && !token_is(method, "def_buffer"))
            note_unread_names(frame, holder);
    } else if (token_is(method, "def_submodule")) {
        return add_holder(frame, holder, ENTITY_MODULE, name, method);
    } else if (token_is(method, "attr")) {
        if (token_is(arguments.end + 1, "="))
            add_value(frame, holder, name, method);
        return NULL;
    } else if (word_in(method->text, "value add_object")) {
        add_value(frame, holder, name, method);
    } else if (word_in(method->text, "def def_static")) {
        add_function(frame, holder, name, first.at, rest,
                     flag_if(FLAG_STATIC, !token_is(method, "def")));
    } else {
        add_property(frame, holder, name, method);
    }
    return holder;
}

static bool is_macro(const Frame *frame, const Token *token) {
    const Helper *helper = map_get(&frame->parser->helpers, token->text);
    return helper ? helper->is_macro : token_is_macro_like(token);
}

/* Follows ".a(...).b(...)" from `*at`, and advances `*at` past the chain. */
static BindingScope *follow_chain(const Frame *frame, BindingScope *holder, const Token **at,
                                  const Token *end) {
    while (holder && *at + 2 < end) {
        const Token *method = *at + (token_is(*at, ".") || token_is(*at, "->"));
        method += token_is(method, "template");
        const Token *open = skip_template_arguments(method + 1, end);
        if (!token_opens_call(open) || (method == *at && !is_macro(frame, method)))
            break;
        if (is_macro(frame, method))
            note_unread_names(frame, holder);
        else
            holder = apply(frame, holder, method, tokens_inside(open));
        *at = open->closer + 1;
    }
    return holder;
}

/* A type's name without its qualifiers: "Base" for "ns::Base". */
static Str type_key(Tokens type) {
    return tokens_spell((Tokens){skip_qualifiers(type.at), type.end});
}

static void add_bases(PybindParser *parser, BindingScope *class, Tokens types) {
    Tokens type;
    if (!tokens_next_argument(&types, &type))
        return;
    Str own = type_key(type);
    while (tokens_next_argument(&types, &type)) {
        const BindingScope *base = map_get(&parser->classes, type_key(type));
        if (base)
            VEC_PUSH(&class->members, (Member){.kind = MEMBER_BASE, .name = base->entity.name});
    }
    map_put(&parser->classes, own, class);
}

/* Takes the arguments that follow an exception's name. */
static void add_exception_base(const Frame *frame, BindingScope *class, Tokens arguments) {
    static const char builtin[] = "PyExc_";
    Str name = str_intern("Exception");
    for (const Token *at = arguments.at; at < arguments.end; at++) {
        const BindingScope *base = map_get(&frame->variables, at->text);
        if (base && base->entity.kind == ENTITY_CLASS)
            name = base->entity.name;
        else if (starts_with(at->text, builtin))
            name = str_intern(at->text + strlen(builtin));
    }
    VEC_PUSH(&class->members, (Member){.kind = MEMBER_BASE, .name = name});
}

static const char class_makers[] = "class_ classh enum_ native_enum";
static const char exception_makers[] = "exception register_exception register_local_exception";
/* These add methods that the source does not list. */
static const char container_makers[] = "bind_vector bind_map";

static bool starts_class(const Token *token) {
    return token_is(token + 1, "<") &&
           (word_in(token->text, class_makers) || word_in(token->text, exception_makers) ||
            word_in(token->text, container_makers));
}

/* Reads `class_<T, Bases...> variable(parent, "Name")`, where the variable is optional. */
static BindingScope *declare_class(Frame *frame, const Token **at, const Token *end) {
    const Token *keyword = *at, *after = skip_template_arguments(keyword + 1, end);
    const Token *open = after + (after->kind == C_IDENTIFIER);
    Tokens arguments = tokens_inside(open), scope, name;
    if (after == keyword + 1 || !open->closer || !tokens_next_argument(&arguments, &scope) ||
        !tokens_next_argument(&arguments, &name))
        return NULL;
    BindingScope *parent = map_get(&frame->variables, scope.at->text);
    *at = open->closer;
    if (parent && !tokens_string(name))
        note_unread_names(frame, parent);
    if (!parent || !tokens_string(name))
        return NULL;
    BindingScope *class = add_holder(frame, parent, ENTITY_CLASS, tokens_string(name), keyword);
    if (!class)
        return NULL;
    Str cxx_name = qualified_name_at(keyword + 2, after - 1).name;
    class->cxx_name = cxx_name ? cxx_name : class->entity.name;
    if (word_in(keyword->text, exception_makers))
        add_exception_base(frame, class, arguments);
    else
        add_bases(frame->parser, class, (Tokens){keyword + 2, after - 1});
    flags_set_if(&class->entity.flags, FLAG_OPEN, word_in(keyword->text, container_makers));
    if (open != after)
        map_put(&frame->variables, after->text, class);
    return class;
}

static void walk(Frame *frame, Tokens body);

/* The scope of the variable that an argument starts with, also behind & or *. */
static BindingScope *scope_of(const Frame *frame, Tokens argument) {
    return map_get(&frame->variables, argument.at[word_in(argument.at->text, "& *")].text);
}

static void enter_helper(const Frame *caller, Helper *helper, Tokens arguments) {
    AUTO(frame_free) Frame frame = {.parser = caller->parser,
                                    .caller = caller,
                                    .source = helper->source,
                                    .depth = caller->depth + 1};
    BindingScope *first = NULL;
    Tokens parameters = helper->parameters, parameter, argument;
    while (tokens_next_argument(&arguments, &argument) &&
           tokens_next_argument(&parameters, &parameter)) {
        BindingScope *holder = scope_of(caller, argument);
        if (holder)
            map_put(&frame.variables, parameter.end[-1].text, holder);
        map_put(&frame.locals, parameter.end[-1].text, parameter.end);
        first = first ? first : holder;
    }
    if (!first || first == helper->visitor)
        return;
    if (frame.depth > DEEPEST_CALL) {
        flags_set(&first->entity.flags, FLAG_OPEN);
        return;
    }
    helper->visitor = first;
    if (helper->source->is_unbalanced)
        note_unread_names(&frame, first);
    walk(&frame, helper->body);
}

static bool afford_call(PybindParser *parser, const Helper *helper, const Token *open) {
    size_t cost =
        (size_t)(open->closer - open) + (size_t)(helper->body.end - helper->parameters.at);
    if (cost > parser->quota)
        return false;
    parser->quota -= cost;
    return true;
}

/* Whether the argument is a variable, or its object for the C API, as "m.ptr()" is. */
static bool is_variable(Tokens argument) {
    return argument.at + 1 + word_in(argument.at->text, "& *") == argument.end ||
           (argument.end - argument.at == 5 && token_is(argument.at + 2, "ptr"));
}

/* A macro may use its caller's variables without being given them. */
static void note_captures(const Frame *frame, const Token *callee, const Token *open) {
    const Helper *macro = map_get(&frame->parser->helpers, callee->text);
    if (!macro || !macro->is_macro || !afford_call(frame->parser, macro, open))
        return;
    Frame inner = {.parser = frame->parser, .caller = frame, .source = macro->source};
    for (const Token *at = macro->body.at; at < macro->body.end; at++) {
        BindingScope *holder = map_get(&frame->variables, at->text);
        if (holder)
            note_unread_names(&inner, holder);
    }
}

static void follow_call(const Frame *frame, const Token *callee, const Token *open) {
    BindingScope *given = NULL;
    for (Tokens rest = tokens_inside(open), argument; tokens_next_argument(&rest, &argument);)
        if (!given && is_variable(argument))
            given = scope_of(frame, argument);
    if (!given)
        note_captures(frame, callee, open);
    if (!given || word_in(callee->text, "hasattr getattr"))
        return;
    Helper *helper = map_get(&frame->parser->helpers, callee->text);
    bool is_known = helper != NULL;
    for (; helper && afford_call(frame->parser, helper, open); helper = helper->namesake)
        enter_helper(frame, helper, tokens_inside(open));
    if (!is_known || helper)
        flags_set(&given->entity.flags, FLAG_OPEN);
}

/* The variable in "name = py::" before an expression, or NULL. */
static Str assigned_variable(const Token *start, const Token *first) {
    while (start - first >= 2 && token_is(start - 1, "::"))
        start -= 2;
    return start - first >= 2 && token_is(start - 1, "=") ? start[-2].text : NULL;
}

/* Whether the expression from `start` to `end` is returned, or is made as an argument. */
static bool is_handed_on(const Token *start, const Token *end, const Token *first) {
    bool is_made = end > start + 1;
    while (start - first >= 2 && token_is(start - 1, "::"))
        start -= 2;
    return (start > first && token_is(start - 1, "return")) ||
           (is_made && word_in(end->text, ") ,"));
}

static void walk(Frame *frame, Tokens body) {
    for (const Token *at = body.at; at < body.end;) {
        const Token *start = at;
        BindingScope *holder = NULL;
        if (at->kind == C_IDENTIFIER && token_is(at + 1, "=") && !token_is(at + 2, "="))
            map_put(&frame->locals, at->text, at + 1);
        if (at->kind == C_IDENTIFIER && starts_class(at)) {
            holder = declare_class(frame, &at, body.end);
        } else if (at->kind == C_IDENTIFIER && !(holder = map_get(&frame->variables, at->text))) {
            const Token *open = skip_template_arguments(at + 1, body.end);
            /* Braces may construct a class whose type is an alias. */
            if (token_opens_call(open) ||
                (open->closer && token_is(open, "{") && token_is(open + 2, ",")))
                follow_call(frame, at, open);
        }
        at++;
        holder = follow_chain(frame, holder, &at, body.end);
        Str variable = holder ? assigned_variable(start, body.at) : NULL;
        if (variable)
            map_put(&frame->variables, variable, holder);
        else if (holder && is_handed_on(start, at, body.at))
            note_unread_names(frame, holder);
    }
}

static void index_helpers(PybindParser *parser, const Source *source) {
    Tokens all = source_tokens(source);
    for (const Token *at = all.at; at < all.end; at++) {
        if (at->kind != C_IDENTIFIER || !token_opens_call(at + 1) ||
            word_in(at->text, "if for while switch catch"))
            continue;
        const Token *after = at[1].closer + 1;
        Helper helper = {source,
                         tokens_inside(at + 1),
                         tokens_inside(after),
                         NULL,
                         map_get(&parser->helpers, at->text),
                         false};
        if (at - all.at >= 2 && at[-2].kind == C_DIRECTIVE) {
            helper.is_macro = true;
            helper.body = (Tokens){after, after};
            while (helper.body.end < all.end && helper.body.end->kind != C_NEWLINE)
                helper.body.end++;
        } else if (!token_is(after, "{")) {
            continue;
        }
        map_put(&parser->helpers, at->text, arena_copy(&parser->arena, &helper, sizeof helper));
    }
}

/* A fallback for a module that only the build names: "csrc_flash_api" for csrc/flash_api.cpp. */
static Str name_after_file(Str file) {
    AUTO(text_free) Text name = {0};
    for (const char *at = file; at < path_extension(file); at++)
        text_add_n(&name, is_identifier_char(*at) ? at : "_", 1);
    return text_intern(&name);
}

static void read_module(PybindParser *parser, const Source *source, const Token *macro,
                        ModuleNames *names) {
    Tokens arguments = tokens_inside(macro + 1), name, variable;
    if (!tokens_next_argument(&arguments, &name) || !tokens_next_argument(&arguments, &variable) ||
        name.at->kind != C_IDENTIFIER)
        return;
    Str path = module_names_find(names, name.at->text, source->name);
    if (!path && names->compiled.count)
        return; /* in a built package, such source is a template that is compiled on demand */
    if (!path) {
        path = name_after_file(source->name);
        /* The source itself is read, so an edit to it hides nothing. */
        Unread part = {EVIDENCE_PYTHON, source->name,
                       .reason =
                           str_format("only its build names the module, so it goes by %s", path)};
        snapshot_add_gap(parser->found, part.evidence, part.file, part.reason);
        snapshot_add_unread(parser->found, part, UNREAD_DEPENDENCY);
    }
    if (!map_add(&names->described, path))
        return;
    AUTO(frame_free) Frame frame = {.parser = parser, .source = source};
    BindingScope *module = add_holder(&frame, NULL, ENTITY_MODULE, path, macro);
    map_put(&frame.variables, variable.at->text, module);
    if (source->is_unbalanced)
        note_unread_names(&frame, module);
    walk(&frame, tokens_inside(macro[1].closer + 1));
    parser->found->release.evidence |= EVIDENCE_PYTHON;
}

static void read_modules(PybindParser *parser, const Source *source, ModuleNames *names) {
    const Token *read_up_to = source->tokens.items; /* blocks do not nest */
    FOR_EACH (token, source->tokens)
        if (token >= read_up_to &&
            (token_is(token, "PYBIND11_MODULE") || token_is(token, "NB_MODULE")) &&
            token_opens_call(token + 1) && token_is(token[1].closer + 1, "{")) {
            read_module(parser, source, token, names);
            read_up_to = tokens_inside(token[1].closer + 1).end;
        }
}

void pybind_read(const Sources *sources, ModuleNames *names, Snapshot *found) {
    AUTO(parser_free) PybindParser parser = {
        .found = found,
        .declarations = {.inventory = names->inventory, .sources = sources},
        .quota = BASE_ALLOWANCE};
    FOR_EACH (source, *sources) {
        index_helpers(&parser, source);
        parser.quota += ALLOWANCE_PER_TOKEN * source->tokens.count;
    }
    FOR_EACH (source, *sources)
        read_modules(&parser, source, names);
    FOR_EACH (slot, parser.holders) {
        BindingScope *holder = *slot;
        holder->entity.members = (MemberList){holder->members.items, holder->members.count};
        snapshot_add(found, &holder->entity);
    }
}
