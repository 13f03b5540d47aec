/* Bodies are not parsed, so a use is a word in a body that is the last part of a name. Only what
 * the library sees too can disagree with it: the types that its classes point to, and what is
 * passed to its functions. */
#include "analyzer/headers/inline_uses.h"

#include "signatures/model/cxx/names.h"

#include <string.h>

typedef struct Body {
    StrVec words;
    struct Body *next; /* of another private function with the same last name */
} Body;

typedef struct Uses {
    Snapshot *declarations;
    Map functions;      /* a file's name -> its inline functions, as EntityRefs */
    Map linked;         /* the last names of functions and variables that the library defines */
    Map private_bodies; /* last name -> Body */
    VEC(Body *) reached, all;
    Map used, passed; /* the words of the bodies reached; of those that call the library */
    Map visited;
    Arena arena;
} Uses;

static Str last_name(const Entity *entity) {
    const char *leaf = cxx_leaf(entity->name);
    return leaf == entity->name ? leaf : str_intern(leaf);
}

static bool is_linked(const Entity *entity) {
    return (entity->kind == ENTITY_FUNCTION || entity->kind == ENTITY_VARIABLE) && entity->file &&
           !HAS(entity, INLINE) && !HAS(entity, UNREADABLE);
}

static int by_line(const void *left, const void *right) {
    return ORDER_OF((*(const Entity *const *)left)->line, (*(const Entity *const *)right)->line);
}

/* A body that no declaration claims is that of a method that is defined after its class, and is
 * taken as public. */
static Body *body_for(Uses *uses, const Entity *function) {
    Body *body = arena_alloc(&uses->arena, sizeof *body);
    VEC_PUSH(&uses->all, body);
    if (function && HAS(function, PRIVATE)) {
        body->next = map_get(&uses->private_bodies, last_name(function));
        map_put(&uses->private_bodies, last_name(function), body);
    } else {
        VEC_PUSH(&uses->reached, body);
    }
    return body;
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
        Body *body = body_for(uses, is_claimed ? functions->items[next] : NULL);
        bool is_inside = false;
        for (uint32_t line; token.kind != C_END &&
                            (line = line_counter_at(&lines, token.start)) <= place->end_line;
             token = c_lexer_next(&lexer)) {
            is_inside |= line >= place->line && c_token_in(token, "{ :");
            Str word = is_inside && token.kind == C_IDENTIFIER ? str_find(token.start, token.length)
                                                               : NULL;
            if (word)
                VEC_PUSH(&body->words, word);
        }
    }
}

static void follow_calls(Uses *uses) {
    for (size_t i = 0; i < uses->reached.count; i++) {
        const Body *body = uses->reached.items[i];
        bool calls_library = false;
        FOR_EACH (word, body->words) {
            calls_library |= map_has(&uses->linked, *word);
            if (map_add(&uses->used, *word))
                for (Body *called = map_get(&uses->private_bodies, *word); called;
                     called = called->next)
                    VEC_PUSH(&uses->reached, called);
        }
        if (calls_library)
            FOR_EACH (word, body->words)
                map_add(&uses->passed, *word);
    }
}

static void reach(Uses *uses, const Type *type, bool by_value);

static void reach_entity(Uses *uses, const Entity *entity, bool by_value) {
    if (!entity || !HAS(entity, PRIVATE))
        return;
    bool is_used = by_value || entity->kind == ENTITY_TYPEDEF;
    FOR_EACH (member, entity->members)
        is_used |= member->kind == MEMBER_FIELD && map_has(&uses->used, member->name);
    size_t *ways = is_used ? map_counter(&uses->visited, entity) : NULL, way = 1U << by_value;
    if (!ways || (*ways & way))
        return;
    *ways |= way;
    flags_set(&((Entity *)entity)->flags, FLAG_COMPILED_IN);
    reach(uses, entity->type, by_value);
    FOR_EACH (member, entity->members)
        if (member->kind == MEMBER_BASE ||
            (member->kind == MEMBER_FIELD && (!type_is_indirect(type_unqualified(member->type)) ||
                                              map_has(&uses->used, member->name))))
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

static void mark(Uses *uses, Entity *entity) {
    bool is_private = HAS(entity, PRIVATE);
    if (is_linked(entity) && (!is_private || map_has(&uses->used, last_name(entity)))) {
        flags_set_if(&entity->flags, FLAG_COMPILED_IN, is_private);
        reach(uses, entity->type, true);
        FOR_EACH (member, entity->members)
            reach(uses, member->type, true);
    } else if (entity_is_record(entity) && !is_private && !HAS(entity, TEMPLATE)) {
        FOR_EACH (member, entity->members)
            if (member->kind == MEMBER_FIELD && map_has(&uses->used, member->name))
                reach(uses, member->type, true);
    } else if (is_private &&
               (entity->kind == ENTITY_ENUMERATOR || entity->kind == ENTITY_VARIABLE)) {
        flags_set_if(&entity->flags, FLAG_COMPILED_IN,
                     entity->value && map_has(&uses->passed, last_name(entity)));
    }
}

/* Returns whether there is a library to disagree with, and anything private. */
static bool survey(Uses *uses) {
    bool has_private = false;
    FOR_EACH (entity, uses->declarations->spaces[SPACE_SOURCE]) {
        has_private |= HAS(entity, PRIVATE) && entity->kind != ENTITY_MACRO;
        if (is_linked(entity))
            map_add(&uses->linked, last_name(entity));
        if (HAS(entity, PRIVATE))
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
        if (is_needed && !(*header)->is_private && (*header)->structure.bodies.count)
            read_bodies(&uses, *header, functions ? functions : &none);
        if (functions)
            VEC_FREE(functions);
    }
    follow_calls(&uses);
    FOR_EACH (entity, declarations->entities)
        if (is_needed && entity->space == SPACE_SOURCE)
            mark(&uses, entity);
    FOR_EACH (body, uses.all)
        VEC_FREE(&(*body)->words);
    VEC_FREE(&uses.all);
    VEC_FREE(&uses.reached);
    Map *maps[] = {&uses.functions, &uses.linked, &uses.private_bodies,
                   &uses.used,      &uses.passed, &uses.visited};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        map_free(maps[i]);
    arena_free(&uses.arena);
}
