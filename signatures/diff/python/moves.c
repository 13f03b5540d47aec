/* Finds where definitions and modules went when no import path leads there. */
#include "signatures/diff/python/context.h"
#include "support/similarity.h"

#include <string.h>

/* Keeps the search linear when thousands of modules define the same name. */
enum { MOST_CANDIDATES = 64 };

typedef struct Candidate {
    Fate *fate;
    const struct Candidate *next;
    size_t count;
} Candidate;

static void add_candidate(PythonComparison *context, Map *index, Str key, Fate *fate) {
    MapValue *list = map_slot(index, (uintptr_t)key);
    const Candidate *head = list->constant;
    Candidate candidate = {fate, head, head ? head->count + 1 : 1};
    if (candidate.count <= MOST_CANDIDATES)
        list->constant = arena_copy(&context->arena, &candidate, sizeof candidate);
}

static bool is_unpaired(const Fate *fate) {
    return !fate->counterpart && !fate->kept.text && fate->definition->kind != ENTITY_ALIAS &&
           fate->definition->kind != ENTITY_MODULE;
}

/* "module.name", without the packages above. */
static Str last_two(const Entity *definition) {
    Str module = python_parent(definition->name);
    return str_intern(definition->name + (module ? python_leaf(module) - module : 0));
}

static void link_fates(Fate *old, Fate *new) {
    old->counterpart = new->definition;
    if (!new->counterpart)
        new->counterpart = old->definition;
}

static bool is_alike(const Entity *old, const Entity *new) {
    return old->kind == new->kind && (old->kind != ENTITY_VARIABLE || old->value == new->value);
}

/* Two functions of one name, with no parameter in common, are strangers. */
static bool shares_parameters(PythonView *view, const Entity *old, const Entity *new) {
    if (old->kind != ENTITY_FUNCTION || old->members.count < 2)
        return true;
    size_t shared = 0;
    FOR_EACH (parameter, old->members)
        shared += member_index_find(&view->members, new, MEMBER_PARAMETER, parameter->name) != NULL;
    return 2 * shared >= old->members.count;
}

/* The one candidate of the same kind; NULL if there is none, or no telling which. */
static Fate *only_match(const Candidate *candidate, const Entity *old) {
    Fate *found = NULL;
    for (; candidate; candidate = candidate->next) {
        if (!is_alike(old, candidate->fate->definition))
            continue;
        if (found)
            return NULL;
        found = candidate->fate;
    }
    return found;
}

/* A name that many modules define, such as `main`, proves no move by coming and going. */
static void find_moved_definitions(PythonComparison *context) {
    AUTO(map_free) Map arrivals = {0};
    AUTO(map_free) Map old_uses = {0};
    /* What an old path leads to, if only by an incidental import, has come from there. */
    FOR_EACH (fate, context->sides[SIDE_OLD].fates_in_order) {
        Fate *arrival = map_get(&context->sides[SIDE_NEW].fates, (*fate)->counterpart);
        if (arrival && is_unpaired(arrival))
            link_fates(*fate, arrival);
    }
    FOR_EACH (fate, context->sides[SIDE_NEW].fates_in_order) {
        /* Likewise, a module may now define what it used to import. */
        Fate *departure = map_get(&context->sides[SIDE_OLD].fates, (*fate)->counterpart);
        if (departure && is_unpaired(departure) &&
            departure->definition->kind == (*fate)->definition->kind)
            link_fates(departure, *fate);
        if (is_unpaired(*fate)) {
            add_candidate(context, &arrivals, last_two((*fate)->definition), *fate);
            add_candidate(context, &arrivals, str_intern(python_leaf((*fate)->definition->name)),
                          *fate);
        }
    }
    FOR_EACH (fate, context->sides[SIDE_OLD].fates_in_order)
        if ((*fate)->definition->kind != ENTITY_ALIAS)
            ++*map_counter(&old_uses, str_intern(python_leaf((*fate)->definition->name)));
    FOR_EACH (slot, context->sides[SIDE_OLD].fates_in_order) {
        Fate *fate = *slot;
        if (!is_unpaired(fate))
            continue;
        const Entity *old = fate->definition;
        Str leaf = str_intern(python_leaf(old->name));
        Fate *found = only_match(map_get(&arrivals, last_two(old)), old);
        if (!found && map_number(&old_uses, leaf) <= 2 &&
            (old->kind != ENTITY_VARIABLE || is_upper(*leaf)))
            found = only_match(map_get(&arrivals, leaf), old);
        if (found && !shares_parameters(&context->sides[SIDE_NEW].view, old, found->definition))
            continue;
        if (found)
            link_fates(fate, found);
    }
}

typedef struct Ballot {
    size_t voters, lead;
    Str favourite;
} Ballot;

/* A running majority vote, counted properly by a second pass. */
static void vote(PythonComparison *context, Map *ballots, Str module, Str destination,
                 bool recount) {
    MapValue *slot = map_slot(ballots, (uintptr_t)module);
    slot->pointer = slot->pointer ? slot->pointer : arena_alloc(&context->arena, sizeof(Ballot));
    Ballot *ballot = slot->pointer;
    if (recount) {
        ballot->lead = (ballot->voters++ ? ballot->lead : 0) +
                       (destination && destination == ballot->favourite);
    } else if (destination) {
        ballot->favourite = ballot->lead ? ballot->favourite : destination;
        ballot->lead += destination == ballot->favourite ? 1 : SIZE_MAX;
    }
}

/* A module has moved when most of its functions and classes, or a package's modules, are in one
 * other. */
static void find_moved_modules(PythonComparison *context) {
    AUTO(map_free) Map ballots = {0};
    for (int recount = 0; recount <= 1; recount++) {
        FOR_EACH (fate, context->sides[SIDE_OLD].fates_in_order) {
            const Entity *old = (*fate)->definition, *new = (*fate)->counterpart;
            /* What kept its path is in a module that stayed. */
            bool stayed = new &&new->name == old->name;
            if (!stayed && (old->kind == ENTITY_FUNCTION || old->kind == ENTITY_CLASS))
                vote(context, &ballots, python_parent(old->name),
                     new ? python_parent(new->name) : NULL, recount);
        }
    }
    EntityList entities = context->sides[SIDE_OLD].snapshot->spaces[SPACE_PYTHON];
    for (size_t i = entities.count; i-- > 0;) {
        const Entity *module = &entities.items[i];
        if (module->kind != ENTITY_MODULE || module_in(context, SIDE_NEW, module->name))
            continue;
        const Ballot *ballot = map_get(&ballots, module->name);
        const Entity *new = ballot && 2 * ballot->lead > ballot->voters
                                ? module_in(context, SIDE_NEW, ballot->favourite)
                                : map_get(&context->moved_modules, module);
        if (!new)
            continue;
        map_put(&context->moved_modules, module, new);
        const Entity *package = module_in(context, SIDE_OLD, python_parent(module->name));
        const Entity *new_package = module_in(context, SIDE_NEW, python_parent(new->name));
        if (package && new_package && !module_in(context, SIDE_NEW, package->name) &&
            !module_in(context, SIDE_OLD, new_package->name) &&
            str_equal(python_leaf(module->name), python_leaf(new->name)))
            map_put(&context->moved_modules, package, new_package);
    }
}

static Str module_now(const PythonComparison *context, const Entity *old) {
    Str name = python_parent(old->name);
    const Entity *moved = map_get(&context->moved_modules, module_in(context, SIDE_OLD, name));
    return moved ? moved->name : name;
}

bool looks_renamed(const Entity *old, const Entity *new) {
    if (old->kind != new->kind || old->members.count != new->members.count ||
        old->value != new->value || HAS(old, PROPERTY) != HAS(new, PROPERTY) ||
        old->kind == ENTITY_ALIAS)
        return false;
    for (size_t i = 0; i < old->members.count; i++)
        if (old->members.items[i].name != new->members.items[i].name)
            return false;
    const char *before = python_leaf(old->name), *after = python_leaf(new->name);
    size_t limit = strlen(before) / 3;
    return old->members.count >= 2 || strstr(after, before) || strstr(before, after) ||
           edit_distance(before, after, limit) <= limit;
}

/* What is left follows its module, or is sought there under another name. */
static void find_renames(PythonComparison *context) {
    PythonSide *new = &context->sides[SIDE_NEW];
    AUTO(map_free) Map arrivals = {0};
    FOR_EACH (fate, new->fates_in_order)
        if (is_unpaired(*fate))
            add_candidate(context, &arrivals, python_parent((*fate)->definition->name), *fate);
    FOR_EACH (slot, context->sides[SIDE_OLD].fates_in_order) {
        Fate *fate = *slot, *found = NULL;
        Str module = is_unpaired(fate) ? module_now(context, fate->definition) : NULL;
        if (!module)
            continue;
        Resolution followed =
            python_resolve(&new->view, python_join(module, python_leaf(fate->definition->name)));
        if (followed.reach == REACH_FOUND && map_has(&new->fates, followed.entity) &&
            !HAS(followed.entity, TYPING_ONLY)) {
            link_fates(fate, map_get(&new->fates, followed.entity));
            continue;
        }
        size_t matches = 0;
        for (const Candidate *it = map_get(&arrivals, module); it; it = it->next)
            if (!it->fate->counterpart && looks_renamed(fate->definition, it->fate->definition) &&
                !matches++)
                found = it->fate;
        if (matches == 1) {
            link_fates(fate, found);
            fate->is_renamed = true;
        }
    }
}

void find_moves(PythonComparison *context) {
    find_moved_definitions(context);
    find_moved_modules(context);
    find_renames(context);
}
