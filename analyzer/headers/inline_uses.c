/* Bodies are not parsed, so a use is a word in a body that is the last part of a name. Only what
 * the library sees too can disagree with it: the types that its classes point to, and what is
 * passed to its functions. */
#include "analyzer/headers/inline_uses.h"

#include "signatures/model/cxx/names.h"

#include <string.h>

/* What the tokens around a word say of it. */
enum {
    NAMED = 1,
    READ = 2,    /* as a field: `p->count` */
    CALLED = 4,  /* as a method: `p->count()` */
    MADE = 8,    /* as the type of an object: `State s` or `State(1)` */
    CAST = 16,   /* as the target of a cast: `(State *)` */
    PASSED = 32, /* in a statement that calls the library */
};

typedef struct Word {
    Str text;
    size_t ways, statement;
} Word;

typedef struct Body {
    VEC(Word) words;
    size_t statements;
    size_t least_ways; /* a method needs no `->` before its own class's members */
    struct Body *next; /* of another private function with the same last name */
} Body;

typedef struct Uses {
    Snapshot *declarations;
    Map functions;      /* a file's name -> its inline functions, as EntityRefs */
    Map linked;         /* the last names of functions and variables that the library defines */
    Map private_bodies; /* last name -> Body */
    VEC(Body *) reached, all;
    Map used;   /* the words of the bodies reached -> their ways */
    Map shared; /* the types that the library's functions and variables lead to */
    Map visited;
    Arena arena;
} Uses;

static bool is_used_as(const Uses *uses, Str word, size_t ways) {
    return map_number(&uses->used, word) & ways;
}

static bool is_hidden(const Entity *entity) {
    return HAS(entity, PRIVATE) || HAS(entity, ACCESS_PRIVATE);
}

static Str last_name(const Entity *entity) {
    const char *leaf = cxx_leaf(entity->name);
    return leaf == entity->name ? leaf : str_intern(leaf);
}

static bool is_linked(const Entity *entity) {
    return entity_is_function_or_variable(entity) && entity->file &&
           !flags_overlap(entity->flags,
                          FLAGS(FLAG_INLINE, FLAG_UNREADABLE, FLAG_ABSTRACT, FLAG_DELETED));
}

static int by_line(const void *left, const void *right) {
    return ORDER_OF((*(const Entity *const *)left)->line, (*(const Entity *const *)right)->line);
}

/* A body that no declaration claims is that of a method that is defined after its class, and is
 * taken as public. */
static Body *body_for(Uses *uses, const Entity *function) {
    Body *body = arena_alloc(&uses->arena, sizeof *body);
    VEC_PUSH(&uses->all, body);
    body->least_ways = NAMED;
    if (function && HAS(function, PRIVATE)) {
        body->least_ways |= HAS(function, CLASS_MEMBER) ? READ | CALLED : 0;
        body->next = map_get(&uses->private_bodies, last_name(function));
        map_put(&uses->private_bodies, last_name(function), body);
    } else {
        VEC_PUSH(&uses->reached, body);
    }
    return body;
}

/* `rest` is a copy of the lexer that gave `token`. */
static void add_word(Body *body, CToken previous, CToken token, CLexer rest) {
    Str text = token.kind == C_IDENTIFIER ? str_find(token.start, token.length) : NULL;
    body->statements += token.kind == C_PUNCTUATOR && strchr(";{}", *token.start);
    if (!text)
        return;
    CToken next = c_lexer_next(&rest);
    bool is_call = c_token_is(next, "(");
    size_t ways = body->least_ways & ~(size_t)(is_call ? READ : CALLED);
    if (c_token_in(previous, ". ->"))
        ways |= is_call ? CALLED : READ;
    else if (is_call || c_token_is(next, "{") || c_token_is(previous, "new") ||
             (next.kind == C_IDENTIFIER && !c_token_is(next, "const")))
        ways |= MADE;
    else if (c_token_is(next, "*") && c_token_in(c_lexer_next(&rest), "> )"))
        ways |= CAST;
    VEC_PUSH(&body->words, (Word){text, ways, body->statements});
}

static void read_macro(Uses *uses, const Entity *macro) {
    Body *body = body_for(uses, macro);
    CLexer lexer = {.at = macro->value, .in_directive = true};
    for (CToken previous = {.start = ""}, token; !c_token_ends_line(token = c_lexer_next(&lexer));
         previous = token)
        add_word(body, previous, token, lexer);
}

static void read_bodies(Uses *uses, const Header *header, EntityRefs *functions) {
    AUTO(text_free) Text content = {0};
    if (!header_text(header, &content))
        return;
    VEC_SORT(functions, by_line);
    CLexer lexer = {.at = text_string(&content)};
    LineCounter lines = {.counted = lexer.at};
    CToken token = c_lexer_next(&lexer);
    size_t next = 0;
    FOR_EACH (place, header->structure.bodies) {
        while (next < functions->count && functions->items[next]->line < place->line)
            next++;
        bool is_claimed =
            next < functions->count && functions->items[next]->line <= place->open_line;
        if (!is_claimed && header->is_private)
            continue;
        Body *body = body_for(uses, is_claimed ? functions->items[next] : NULL);
        bool is_inside = false;
        CToken previous = token;
        for (uint32_t line; token.kind != C_END &&
                            (line = line_counter_at(&lines, token.start)) <= place->end_line;
             previous = token, token = c_lexer_next(&lexer)) {
            is_inside |= line >= place->line && c_token_in(token, "{ :");
            if (is_inside)
                add_word(body, previous, token, lexer);
        }
    }
}

static void follow_calls(Uses *uses) {
    for (size_t i = 0; i < uses->reached.count; i++) {
        const Body *body = uses->reached.items[i];
        AUTO_FREE bool *calls_library = memory_zeroed(body->statements + 1, sizeof *calls_library);
        FOR_EACH (word, body->words)
            calls_library[word->statement] |= map_has(&uses->linked, word->text);
        FOR_EACH (word, body->words) {
            if (!is_used_as(uses, word->text, NAMED))
                for (Body *called = map_get(&uses->private_bodies, word->text); called;
                     called = called->next)
                    VEC_PUSH(&uses->reached, called);
            *map_counter(&uses->used, word->text) |=
                word->ways | (calls_library[word->statement] ? PASSED : 0);
        }
    }
}

static bool is_member_used(const Uses *uses, const Member *member) {
    if (!member->name)
        return false;
    if (member->kind == MEMBER_VIRTUAL)
        return is_used_as(uses, str_before(member->name, "("), CALLED);
    bool is_callback =
        member->type && member->type->inner && member->type->inner->kind == TYPE_FUNCTION;
    return member->kind == MEMBER_FIELD &&
           is_used_as(uses, member->name, is_callback ? READ | CALLED : READ);
}

static void reach(Uses *uses, const Type *type, bool by_value);

static void reach_entity(Uses *uses, const Entity *entity, bool by_value) {
    if (!entity || !is_hidden(entity))
        return;
    bool is_used = by_value || entity->kind == ENTITY_TYPEDEF;
    FOR_EACH (member, entity->members)
        is_used |= is_member_used(uses, member);
    size_t *ways = is_used ? map_counter(&uses->visited, entity) : NULL, way = 1U << by_value;
    if (!ways || (*ways & way))
        return;
    *ways |= way;
    flags_set(&((Entity *)entity)->flags, FLAG_COMPILED_IN);
    reach(uses, entity->type, by_value);
    FOR_EACH (member, entity->members)
        if (member->kind == MEMBER_BASE ||
            (member->kind == MEMBER_FIELD &&
             (!type_is_indirect(type_unqualified(member->type)) || is_member_used(uses, member))))
            reach(uses, member->type, true);
}

/* The arguments of a smart pointer or container are reached as through a pointer. */
static void reach_arguments(Uses *uses, const char *at) {
    while (*(at += strcspn(at, "<,"))) {
        at += strspn(at, "<, ");
        at += starts_with(at, "const ") ? strlen("const ") : 0;
        Str name = str_find(at, strcspn(at, "<>, *&"));
        if (name)
            reach_entity(uses, snapshot_find(uses->declarations, SPACE_SOURCE, name, tag_scope()),
                         false);
    }
}

static void reach(Uses *uses, const Type *type, bool by_value) {
    for (; type && type->inner; type = type->inner)
        by_value &= !type_is_indirect(type);
    if (!type || !type->name)
        return;
    reach_arguments(uses, type->name);
    reach_entity(uses, snapshot_find_type(uses->declarations, SPACE_SOURCE, type), by_value);
}

/* The class of the object that a method works on; NULL for anything else. */
static const Entity *own_class(const Uses *uses, const Entity *method) {
    return method->kind == ENTITY_FUNCTION && HAS(method, CLASS_MEMBER) && !HAS(method, STATIC)
               ? snapshot_find(uses->declarations, SPACE_SOURCE, cxx_parent(method->name),
                               tag_scope())
               : NULL;
}

static void share(Uses *uses, const Entity *entity, EntityRefs *pending) {
    if (entity && map_add(&uses->shared, entity))
        VEC_PUSH(pending, entity);
}

static void share_type(Uses *uses, const Type *type, EntityRefs *pending) {
    while (type && type->inner)
        type = type->inner;
    if (type && type->name)
        share(uses, snapshot_find_type(uses->declarations, SPACE_SOURCE, type), pending);
}

/* A class that lives in inline code alone has nobody to disagree with. */
static void find_shared(Uses *uses) {
    AUTO_VEC EntityRefs pending = {0};
    FOR_EACH (entity, uses->declarations->spaces[SPACE_SOURCE])
        if (is_linked(entity))
            VEC_PUSH(&pending, entity);
    while (pending.count) {
        const Entity *entity = pending.items[--pending.count];
        share(uses, own_class(uses, entity), &pending);
        share_type(uses, entity->type, &pending);
        FOR_EACH (member, entity->members)
            share_type(uses, member->type, &pending);
    }
}

/* The library's method works on an object for which inline code may have made the room. */
static void reach_own_class(Uses *uses, const Entity *method) {
    const Entity *record = own_class(uses, method);
    if (record)
        reach_entity(uses, record, is_used_as(uses, last_name(record), MADE));
}

static void mark(Uses *uses, Entity *entity) {
    bool hidden = is_hidden(entity);
    if (is_linked(entity) && (!hidden || is_used_as(uses, last_name(entity), NAMED))) {
        flags_set_if(&entity->flags, FLAG_COMPILED_IN, HAS(entity, PRIVATE));
        reach_own_class(uses, entity);
        reach(uses, entity->type, true);
        FOR_EACH (member, entity->members)
            reach(uses, member->type, true);
    } else if (entity_is_record(entity) && !hidden && map_has(&uses->shared, entity)) {
        FOR_EACH (member, entity->members)
            if (member->kind == MEMBER_FIELD && is_used_as(uses, member->name, NAMED))
                reach(uses, member->type, true);
    } else if (entity_is_record(entity) && hidden && !HAS(entity, TEMPLATE)) {
        /* What inline code casts to and never makes was made by the library. */
        if ((map_number(&uses->used, last_name(entity)) & (CAST | MADE)) == CAST)
            reach_entity(uses, entity, false);
    }
}

/* A scoped enumerator reaches the library only with its type. Others may go as numbers. */
static void mark_constant(const Uses *uses, Entity *constant) {
    const Entity *type =
        constant->kind == ENTITY_ENUMERATOR && constant->owner
            ? snapshot_find(uses->declarations, SPACE_SOURCE, constant->owner, tag_scope())
            : NULL;
    size_t ways = type && HAS(type, COMPILED_IN) ? NAMED : type && HAS(type, SCOPED) ? 0 : PASSED;
    flags_set_if(&constant->flags, FLAG_COMPILED_IN, is_used_as(uses, last_name(constant), ways));
}

/* Returns whether there is a library to disagree with, and anything private. */
static bool survey(Uses *uses) {
    bool has_private = false;
    FOR_EACH (entity, uses->declarations->spaces[SPACE_SOURCE]) {
        has_private |= is_hidden(entity) && entity->kind != ENTITY_MACRO;
        if (is_linked(entity))
            map_add(&uses->linked, last_name(entity));
        if (is_hidden(entity))
            last_name(entity); /* interned, so that bodies can be searched for it */
        if (entity->kind != ENTITY_FUNCTION || !entity->file)
            continue;
        MapValue *list = map_slot(&uses->functions, (uintptr_t)entity->file);
        list->pointer =
            list->pointer ? list->pointer : arena_alloc(&uses->arena, sizeof(EntityRefs));
        VEC_PUSH((EntityRefs *)list->pointer, entity);
    }
    return has_private && uses->linked.count;
}

void mark_inline_uses(const HeaderSet *set, Snapshot *declarations) {
    Uses uses = {.declarations = declarations};
    bool is_needed = survey(&uses);
    FOR_EACH (header, set->headers) {
        EntityRefs none = {0}, *functions = map_get(&uses.functions, (*header)->name);
        if (is_needed && (*header)->structure.bodies.count)
            read_bodies(&uses, *header, functions ? functions : &none);
        if (functions)
            VEC_FREE(functions);
    }
    FOR_EACH (entity, declarations->spaces[SPACE_SOURCE])
        if (is_needed && entity->kind == ENTITY_MACRO && entity->value && !HAS(entity, CONSTANT))
            read_macro(&uses, entity);
    follow_calls(&uses);
    if (is_needed)
        find_shared(&uses);
    FOR_EACH (entity, declarations->entities)
        if (is_needed && entity->space == SPACE_SOURCE)
            mark(&uses, entity);
    FOR_EACH (entity, declarations->entities)
        if (is_needed && entity->space == SPACE_SOURCE && is_hidden(entity) && entity->value &&
            (entity->kind == ENTITY_ENUMERATOR || entity->kind == ENTITY_VARIABLE))
            mark_constant(&uses, entity);
    FOR_EACH (body, uses.all)
        VEC_FREE(&(*body)->words);
    VEC_FREE(&uses.all);
    VEC_FREE(&uses.reached);
    Map *maps[] = {&uses.functions, &uses.linked, &uses.private_bodies,
                   &uses.used,      &uses.shared, &uses.visited};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        map_free(maps[i]);
    arena_free(&uses.arena);
}
