/* Finds the functions, variables and types that use a changed type, directly or indirectly. */
#include "signatures/diff/passes.h"
#include "signatures/model/cxx/names.h"

/* In a large C++ library everything reaches everything, so only the nearest users are listed. */
enum { MOST_AFFECTED = 1000 };

typedef struct User {
    const Entity *entity;
    const struct User *next;
} User;

typedef struct Graph {
    Comparison *comparison;
    Map users;    /* a type's entity -> the entities that mention it */
    Map affected; /* a type's entity -> its StrList, once computed */
} Graph;

static void link_type(Graph *graph, const Entity *user, const Type *type) {
    for (; type; type = type->inner) {
        FOR_EACH (parameter, type->parameters)
            link_type(graph, user, *parameter);
        const Entity *used = snapshot_find_type(graph->comparison->old, user->space, type);
        if (!used)
            continue;
        MapValue *users = map_slot(&graph->users, (uintptr_t)used);
        User link = {user, users->constant};
        if (!link.next || link.next->entity != user)
            users->constant = arena_copy(&graph->comparison->scratch, &link, sizeof link);
    }
}

static void link_all(Graph *graph) {
    FOR_EACH (entity, graph->comparison->old->spaces[graph->comparison->space]) {
        if (HAS(entity, PRIVATE))
            continue;
        link_type(graph, entity, entity->type);
        FOR_EACH (member, entity->members)
            link_type(graph, entity, member->type);
    }
}

/* The name to list a user under; NULL for typedefs and anonymous types, which are not listed. */
static Str listed_name(const Comparison *comparison, const Entity *user) {
    if (user->kind == ENTITY_TYPEDEF)
        return NULL;
    if (entity_is_tag(user)) {
        Str name = typedef_of_tag(comparison, SIDE_OLD, user->name);
        return name || HAS(user, ANONYMOUS) ? name : user->name;
    }
    const Entity *alias = macro_of_declaration(comparison, SIDE_OLD, user->name);
    return alias ? alias->name : user->name;
}

static StrList find_affected(Graph *graph, const Entity *type) {
    AUTO(map_free) Map seen = {0};
    AUTO_VEC VEC(const Entity *) pending = {0};
    AUTO_VEC StrVec names = {0};
    map_add(&seen, type);
    VEC_PUSH(&pending, type);
    for (size_t next = 0; next < pending.count; next++) {
        const User *user = map_get(&graph->users, pending.items[next]);
        for (; user && names.count < MOST_AFFECTED; user = user->next) {
            if (!map_add(&seen, user->entity))
                continue;
            VEC_PUSH(&pending, user->entity);
            Str name = listed_name(graph->comparison, user->entity);
            if (name)
                VEC_PUSH(&names, name);
        }
    }
    return comparison_keep_names(graph->comparison, &names);
}

static const Entity *old_tag(const Comparison *comparison, Str name) {
    Str former = tag_on_other_side(comparison, SIDE_NEW, name);
    return snapshot_find(comparison->old, comparison->space, former ? former : name, tag_scope());
}

/* The old type that the change alters; NULL if the change does not alter a type. */
static const Entity *changed_type(const Comparison *comparison, const Change *change) {
    if (change->kind == CHANGE_TYPEDEF_RETARGETED || change->kind == CHANGE_CALLBACK_CHANGED)
        return snapshot_find(comparison->old, comparison->space, change->name, NULL);
    if (change->kind == CHANGE_ENUMERATOR_VALUE_CHANGED) {
        const Entity *old = snapshot_find(comparison->old, comparison->space, change->name, NULL);
        return old ? old_tag(comparison, old->owner) : NULL;
    }
    if (!rule_has(change->kind, RULE_RESHAPES_TYPE))
        return NULL;
    bool by_typedef = change->owner && change->owner != cxx_parent(change->name);
    return old_tag(comparison, by_typedef ? change->owner : change->name);
}

/* An exported variable is resized with its type, so fold that under the type's change. */
static void fold_resized_variables(Comparison *comparison, const Change *cause) {
    FOR_EACH (name, cause->affects) {
        Change *change = symbol_change_of(comparison, *name);
        if (change && change->kind == CHANGE_SYMBOL_SIZE_CHANGED)
            fold_under(comparison, change, cause);
    }
}

void list_affected(Comparison *comparison, size_t first) {
    Graph graph = {.comparison = comparison};
    ChangeVec *changes = &comparison->diff->changes;
    for (size_t i = first; i < changes->count; i++) {
        Change *change = &changes->items[i];
        bool harmless = !rules_classify(change->kind, change->circumstances) && !change->member;
        const Entity *type =
            change->is_public && !harmless ? changed_type(comparison, change) : NULL;
        if (!type)
            continue;
        if (!graph.affected.count)
            link_all(&graph);
        if (!map_has(&graph.affected, type)) {
            StrList names = find_affected(&graph, type);
            map_put(&graph.affected, type, arena_copy(&comparison->scratch, &names, sizeof names));
        }
        change->affects = *(const StrList *)map_get(&graph.affected, type);
        if (rules_classify(change->kind, change->circumstances) & IMPACT_BINARY)
            fold_resized_variables(comparison, change);
    }
    map_free(&graph.users);
    map_free(&graph.affected);
}
