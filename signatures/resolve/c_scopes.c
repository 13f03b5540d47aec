#include "signatures/resolve/c_scopes.h"

#include "signatures/model/cxx/names.h"

enum { FIRST_EXTRACTOR_WITH_USINGS = 3 };

bool c_knows_usings(const ReleaseView *release) {
    return release->release->extractor >= FIRST_EXTRACTOR_WITH_USINGS;
}

/* Returns whether what it found hides the namespaces that the scope's directives name. */
static bool add_declared(const ReleaseView *release, Str name, StrVec *names) {
    const Entity *entity = view_first(release, SPACE_SOURCE, name);
    const Entity *space = entity ? NULL : view_first(release, SPACE_USING, name);
    if (entity || space)
        VEC_PUSH(names, space && space->target ? space->target : name);
    /* A function hides them only if its header is included, which is not known here. */
    return space || (entity && entity->kind != ENTITY_FUNCTION);
}

static void search_namespace(const ReleaseView *release, Str scope, const char *leaf, Map *visited,
                             StrVec *names) {
    if (!map_add(visited, scope) || add_declared(release, cxx_join(scope, leaf), names))
        return;
    AUTO_VEC EntityRefs directives = {0};
    view_named(release, SPACE_USING, cxx_join(scope, "*"), &directives);
    FOR_EACH (directive, directives)
        if ((*directive)->target)
            search_namespace(release, (*directive)->target, leaf, visited, names);
}

void c_declared_names(const ReleaseView *release, Str written, StrVec *names) {
    Str parent = cxx_parent(written);
    if (!parent) {
        add_declared(release, written, names);
        return;
    }
    AUTO_VEC StrVec scopes = {0};
    AUTO(map_free) Map visited = {0};
    c_declared_names(release, parent, &scopes);
    if (!scopes.count)
        VEC_PUSH(&scopes, parent);
    FOR_EACH (scope, scopes)
        search_namespace(release, *scope, cxx_leaf(written), &visited, names);
}

bool c_class_uses(const ReleaseView *release, Str class, const char *member) {
    return view_first(release, SPACE_USING, cxx_join(class, member)) != NULL;
}

void c_opened_namespaces(const ReleaseView *release, StrList headers, StrVec *namespaces) {
    AUTO_VEC EntityRefs directives = {0};
    view_named(release, SPACE_USING, str_intern("*"), &directives);
    if (!directives.count)
        return;
    AUTO_VEC StrVec queue = {0};
    AUTO(map_free) Map reached = {0};
    FOR_EACH (name, headers)
        if (map_add(&reached, *name))
            VEC_PUSH(&queue, *name);
    for (size_t i = 0; i < queue.count; i++) {
        const Entity *header = view_first(release, SPACE_HEADER, queue.items[i]);
        MemberList includes = header ? members_of_kind(header, MEMBER_INCLUDE) : (MemberList){0};
        FOR_EACH (include, includes)
            if (map_add(&reached, include->name))
                VEC_PUSH(&queue, include->name);
    }
    FOR_EACH (directive, directives)
        if ((*directive)->target && map_has(&reached, (*directive)->file))
            VEC_PUSH(namespaces, (*directive)->target);
}
