/* Finds where definitions and modules went when no import path leads there. */
#include "signatures/diff/python/context.h"
#include "support/similarity.h"

#include <string.h>

/* Keeps the search linear when thousands of modules define the same name. */
enum { MOST_CANDIDATES = 64 };

typedef struct Candidate {
    DefinitionMatch *match;
    const struct Candidate *next;
    size_t count;
} Candidate;

static void add_candidate(PythonComparison *context, Map *index, Str key, DefinitionMatch *match) {
    MapValue *list = map_slot(index, (uintptr_t)key);
    const Candidate *head = list->constant;
    Candidate candidate = {match, head, head ? head->count + 1 : 1};
    if (candidate.count <= MOST_CANDIDATES)
        list->constant = arena_copy(&context->arena, &candidate, sizeof candidate);
}

static bool is_unpaired(const DefinitionMatch *match) {
    return !match->counterpart && !match->kept.text && match->definition->kind != ENTITY_ALIAS &&
           match->definition->kind != ENTITY_MODULE;
}

/* "module.name", without the packages above. */
static Str last_two(const Entity *definition) {
    Str module = python_parent(definition->name);
    return str_intern(definition->name + (module ? python_leaf(module) - module : 0));
}

static void link_matches(DefinitionMatch *old, DefinitionMatch *new) {
    old->counterpart = new->definition;
    if (!new->counterpart)
        new->counterpart = old->definition;
}

static bool is_alike(const Entity *old, const Entity *new) {
    return old->kind == new->kind && (old->kind != ENTITY_VARIABLE || old->value == new->value);
}

/* Functions of the same name are unrelated unless at least half of the old parameters remain. */
static bool shares_parameters(PythonView *view, const Entity *old, const Entity *new) {
    if (old->kind != ENTITY_FUNCTION || old->members.count < 2)
        return true;
    size_t shared = 0;
    FOR_EACH (parameter, old->members)
        shared += member_index_find(&view->members, new, MEMBER_PARAMETER, parameter->name) != NULL;
    return 2 * shared >= old->members.count;
}

/* The only candidate that is like `old`; NULL if there are none or several. */
static DefinitionMatch *only_match(const Candidate *candidate, const Entity *old) {
    DefinitionMatch *found = NULL;
    for (; candidate; candidate = candidate->next) {
        if (!is_alike(old, candidate->match->definition))
            continue;
        if (found)
            return NULL;
        found = candidate->match;
    }
    return found;
}

/* Pairs definitions by name. A name that many modules define, such as `main`, proves no move. */
static void find_moved_definitions(PythonComparison *context) {
    AUTO(map_free) Map arrivals = {0};
    AUTO(map_free) Map old_uses = {0};
    /* A new definition that an old path reaches, even by an incidental import, moved from there. */
    FOR_EACH (match, context->sides[SIDE_OLD].matches_in_order) {
        DefinitionMatch *arrival =
            map_get(&context->sides[SIDE_NEW].matches, (*match)->counterpart);
        if (arrival && is_unpaired(arrival))
            link_matches(*match, arrival);
    }
    FOR_EACH (match, context->sides[SIDE_NEW].matches_in_order) {
        /* Conversely, a module may now define what it used to import. */
        DefinitionMatch *departure =
            map_get(&context->sides[SIDE_OLD].matches, (*match)->counterpart);
        if (departure && is_unpaired(departure) &&
            departure->definition->kind == (*match)->definition->kind)
            link_matches(departure, *match);
        if (is_unpaired(*match)) {
            add_candidate(context, &arrivals, last_two((*match)->definition), *match);
            add_candidate(context, &arrivals, str_intern(python_leaf((*match)->definition->name)),
                          *match);
        }
    }
    FOR_EACH (match, context->sides[SIDE_OLD].matches_in_order)
        if ((*match)->definition->kind != ENTITY_ALIAS)
            ++*map_counter(&old_uses, str_intern(python_leaf((*match)->definition->name)));
    FOR_EACH (slot, context->sides[SIDE_OLD].matches_in_order) {
        DefinitionMatch *match = *slot;
        if (!is_unpaired(match))
            continue;
        const Entity *old = match->definition;
        Str leaf = str_intern(python_leaf(old->name));
        DefinitionMatch *found = only_match(map_get(&arrivals, last_two(old)), old);
        if (!found && map_number(&old_uses, leaf) <= 2 &&
            (old->kind != ENTITY_VARIABLE || is_upper(*leaf)))
            found = only_match(map_get(&arrivals, leaf), old);
        if (found && !shares_parameters(&context->sides[SIDE_NEW].view, old, found->definition))
            continue;
        if (found)
            link_matches(match, found);
    }
}

typedef struct Tally {
    size_t voters, lead;
    Str favourite;
} Tally;

/* Boyer-Moore majority vote: the first pass picks a candidate, and `recount` counts its votes. */
static void vote(PythonComparison *context, Map *ballots, Str module, Str destination,
                 bool recount) {
    MapValue *slot = map_slot(ballots, (uintptr_t)module);
    slot->pointer = slot->pointer ? slot->pointer : arena_alloc(&context->arena, sizeof(Tally));
    Tally *ballot = slot->pointer;
    if (recount) {
        ballot->lead = (ballot->voters++ ? ballot->lead : 0) +
                       (destination && destination == ballot->favourite);
    } else if (destination) {
        ballot->favourite = ballot->lead ? ballot->favourite : destination;
        ballot->lead += destination == ballot->favourite ? 1 : SIZE_MAX;
    }
}

/* A module has moved if most of its functions and classes went to one other module. A package moves
 * with its modules. */
static void find_moved_modules(PythonComparison *context) {
    AUTO(map_free) Map ballots = {0};
    for (int recount = 0; recount <= 1; recount++) {
        FOR_EACH (match, context->sides[SIDE_OLD].matches_in_order) {
            const Entity *old = (*match)->definition, *new = (*match)->counterpart;
            /* A definition that kept its path does not vote: its module stayed. */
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
        const Tally *ballot = map_get(&ballots, module->name);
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

/* Looks for each unpaired definition in its module's successor, under its own or a similar name. */
static void find_renames(PythonComparison *context) {
    PythonSide *new = &context->sides[SIDE_NEW];
    AUTO(map_free) Map arrivals = {0};
    FOR_EACH (match, new->matches_in_order)
        if (is_unpaired(*match))
            add_candidate(context, &arrivals, python_parent((*match)->definition->name), *match);
    FOR_EACH (slot, context->sides[SIDE_OLD].matches_in_order) {
        DefinitionMatch *match = *slot, *found = NULL;
        Str module = is_unpaired(match) ? module_now(context, match->definition) : NULL;
        if (!module)
            continue;
        Resolution followed =
            python_resolve(&new->view, python_join(module, python_leaf(match->definition->name)));
        if (followed.reach == REACH_FOUND && map_has(&new->matches, followed.entity) &&
            !HAS(followed.entity, TYPING_ONLY)) {
            link_matches(match, map_get(&new->matches, followed.entity));
            continue;
        }
        size_t matches = 0;
        for (const Candidate *it = map_get(&arrivals, module); it; it = it->next)
            if (!it->match->counterpart &&
                looks_renamed(match->definition, it->match->definition) && !matches++)
                found = it->match;
        if (matches == 1) {
            link_matches(match, found);
            match->is_renamed = true;
        }
    }
}

void find_moves(PythonComparison *context) {
    find_moved_definitions(context);
    find_moved_modules(context);
    find_renames(context);
}
