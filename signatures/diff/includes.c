#include "signatures/diff/includes.h"

#include <limits.h>

typedef struct Closure {
    bool has_unreadable;
    unsigned char bits[]; /* one for each header of the release */
} Closure;

static void prepend(Includes *includes, Map *chains, Str name, const Entity *header) {
    HeaderChain link = {header, map_get(chains, name)};
    map_put(chains, name, arena_copy(&includes->arena, &link, sizeof link));
}

static void index_headers(Includes *includes) {
    if (includes->is_indexed)
        return;
    includes->is_indexed = true;
    FOR_EACH (header, includes->release->spaces[SPACE_HEADER]) {
        FOR_EACH (member, header->members) {
            if (member->name && member->kind == MEMBER_INCLUDE)
                prepend(includes, &includes->includers, member->name, header);
            else if (member->name && member->kind == MEMBER_REPEAT)
                prepend(includes, &includes->repeaters, member->name, header);
        }
    }
}

const HeaderChain *includers_of(Includes *includes, const Entity *header) {
    index_headers(includes);
    return map_get(&includes->includers, header->name);
}

static const Entity *header_named(const Includes *includes, Str name) {
    return snapshot_find(includes->release, SPACE_HEADER, name, NULL);
}

static size_t position_of(const Includes *includes, const Entity *header) {
    return (size_t)(header - includes->release->spaces[SPACE_HEADER].items);
}

static bool closure_has(const Includes *includes, const Closure *closure, const Entity *header) {
    size_t position = position_of(includes, header);
    return closure->bits[position / CHAR_BIT] & (1U << position % CHAR_BIT);
}

static void close_over(const Includes *includes, Closure *closure, const Entity *header) {
    if (!header || closure_has(includes, closure, header))
        return;
    size_t position = position_of(includes, header);
    closure->bits[position / CHAR_BIT] |= (unsigned char)(1U << position % CHAR_BIT);
    closure->has_unreadable |= HAS(header, UNREADABLE);
    FOR_EACH (member, header->members)
        if (member->kind == MEMBER_INCLUDE && !(includes->skips_guarded && HAS(member, GUARDED)))
            close_over(includes, closure, header_named(includes, member->name));
}

static const Closure *closure_of(Includes *includes, const Entity *header) {
    Closure *closure = map_get(&includes->closures, header);
    if (!closure) {
        size_t count = includes->release->spaces[SPACE_HEADER].count;
        closure = arena_alloc(&includes->arena, sizeof *closure + count / CHAR_BIT + 1);
        close_over(includes, closure, header);
        map_put(&includes->closures, header, closure);
    }
    return closure;
}

bool includes_reach(Includes *includes, const Entity *header, const Entity *other) {
    return closure_has(includes, closure_of(includes, header), other);
}

bool includes_offer(Includes *includes, const Entity *header, const Entity *entity) {
    const Closure *closure = closure_of(includes, header);
    const Entity *home = header_named(includes, entity->file);
    if (closure->has_unreadable || (home && closure_has(includes, closure, home)))
        return true;
    index_headers(includes);
    for (const HeaderChain *it = map_get(&includes->repeaters, entity->name); it; it = it->next)
        if (closure_has(includes, closure, it->header))
            return true;
    return false;
}

void includes_free(Includes *includes) {
    map_free(&includes->includers);
    map_free(&includes->repeaters);
    map_free(&includes->closures);
    arena_free(&includes->arena);
}
