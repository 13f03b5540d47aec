#include "db/history/python/declarations.h"

#include "db/history/python/paths.h"
#include "db/lines.h"
#include "db/names.h"
#include "signatures/resolve/python_calls.h"

typedef VEC(Entity) EntityVec;

/* Builds in `function` the callable with all parameters that a call may pass; for a class, its
 * __init__. Returns false if the parameters are unknown. */
static bool as_called(Lookup *lookup, PythonView *view, const Entity *callable, Entity *function) {
    AUTO_VEC MemberVec parameters = {0};
    const Entity *holder = python_parameters(view, callable, &parameters);
    if (!holder)
        return false;
    *function = *holder;
    if (holder->kind == ENTITY_CLASS)
        *function = (Entity){.space = SPACE_PYTHON,
                             .kind = ENTITY_FUNCTION,
                             .name = python_join(holder->name, "__init__"),
                             .flags = FLAGS(FLAG_GENERATED_INIT),
                             .owner = holder->name,
                             .file = holder->file};
    function->members = (MemberList){
        arena_copy(&lookup->answer->arena, parameters.items, parameters.count * sizeof(Member)),
        parameters.count};
    return true;
}

static EntityList children_of(Lookup *lookup, const StoredRelease *release, const Entity *parent) {
    AUTO_VEC EntityVec children = {0};
    Entity constructor = {0};
    if (parent->kind == ENTITY_CLASS &&
        as_called(lookup, lookup_python(lookup, release), parent, &constructor))
        VEC_PUSH(&children, constructor);
    AUTO_VEC StrVec paths = {0};
    AUTO_VEC EntityRefs named = {0};
    names_below(lookup->db, release->listed.release.package, parent->name, &paths);
    FOR_EACH (path, paths)
        if (*path != constructor.name)
            lookup_named(lookup, release, SPACE_PYTHON, *path, &named);
    FOR_EACH (child, named) {
        bool is_less_public =
            HAS(*child, PRIVATE) && (!HAS(parent, PRIVATE) || *python_leaf((*child)->name) == '_');
        if (lookup->query->with_private || !is_less_public)
            VEC_PUSH(&children, **child);
    }
    return (EntityList){
        arena_copy(&lookup->answer->arena, children.items, children.count * sizeof(Entity)),
        children.count};
}

static void declare_function(Lookup *lookup, const StoredRelease *release, const Entity *callable,
                             Match *match) {
    PythonView *view = lookup_python(lookup, release);
    for (; callable; callable = python_next_overload(view, callable)) {
        Declaration declaration = {.entity = *callable};
        as_called(lookup, view, callable, &declaration.entity);
        declaration.entity.line = lines_find(lookup->db, release->id, callable);
        VEC_PUSH(&match->declarations, declaration);
    }
}

void python_declarations(Lookup *lookup, const Trail *trail, size_t index, Match *match) {
    const StoredRelease *release = trail->history->releases.items[index];
    const NameState *state = &trail->states[index];
    const Entity *holder = state->holder;
    if (holder->kind != ENTITY_ALIAS)
        python_import_paths(lookup, release, state->home, &match->import_paths);
    bool is_constructor = str_equal(python_leaf(state->path), "__init__");
    if (holder->kind == ENTITY_FUNCTION || trail->subject.is_call ||
        (is_constructor && holder->kind == ENTITY_CLASS)) {
        declare_function(lookup, release, holder, match);
        return;
    }
    Declaration declaration = {.entity = *holder};
    declaration.entity.line = lines_find(lookup->db, release->id, holder);
    if (state->member)
        declaration.entity.members = (MemberList){state->member, 1};
    else if (holder->kind == ENTITY_CLASS || holder->kind == ENTITY_MODULE)
        declaration.children = children_of(lookup, release, holder);
    VEC_PUSH(&match->declarations, declaration);
}
