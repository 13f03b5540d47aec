/* Finds where definitions and modules went when no import path leads there. */
#include "signatures/diff/python/context.h"
#include "signatures/resolve/python_calls.h"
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

static bool has_same_body(const Entity *old, const Entity *new) {
    return old->kind == ENTITY_FUNCTION && old->body_hash && old->body_hash == new->body_hash;
}

/* By name: a catch-all takes every call, and so proves nothing. */
static bool takes_every_call(const Entity *old, const Entity *new) {
    FOR_EACH (parameter, old->members)
        if (parameter_has_keyword(parameter) && !HAS(parameter, CONSUMED) &&
            !HAS(parameter, LEGACY) && !parameter_for_keyword(new->members, parameter->name))
            return false;
    return !python_binding_lost(old->members, new->members);
}

/* Counts the class's own members, and those of them that `new` has. */
static void count_members(PythonComparison *context, const Entity *old, const Entity *new,
                          size_t counts[2]) {
    PythonView *view = &context->sides[SIDE_NEW].view;
    AUTO_VEC StrVec names = {0};
    list_own_members(&context->sides[SIDE_OLD], old, &names);
    counts[0] = names.count;
    FOR_EACH (name, names)
        counts[1] += python_attribute(view, new, *name).reach == REACH_FOUND;
}

/* Whether a definition of the same name and kind is the old one. */
static bool is_moved_to(PythonComparison *context, const Entity *old, const Entity *new) {
    size_t counts[2] = {0};
    if (old->kind == ENTITY_CLASS)
        count_members(context, old, new, counts);
    return old->kind == ENTITY_FUNCTION ? has_same_body(old, new) || takes_every_call(old, new)
                                        : 2 * counts[1] >= counts[0];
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
    if (!arrivals.count)
        return;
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
        if (found && is_moved_to(context, old, found->definition))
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

static bool mentions(const char *text, const char *name) {
    size_t length = strlen(name);
    for (const char *at = text; (at = strstr(at, name)); at += length)
        if ((at == text || !is_identifier_char(at[-1])) && !is_identifier_char(at[length]))
            return true;
    return false;
}

bool is_renamed_to(PythonComparison *context, const Entity *old, const Entity *new) {
    const char *before = python_leaf(old->name), *after = python_leaf(new->name);
    if (old->kind != new->kind || HAS(old, PROPERTY) != HAS(new, PROPERTY) ||
        old->kind == ENTITY_ALIAS)
        return false;
    if (has_same_body(old, new) || old->note)
        return has_same_body(old, new) || mentions(old->note, after);
    size_t limit = strlen(before) / 3, counts[2] = {0};
    bool is_similar = strstr(after, before) || strstr(before, after) ||
                      edit_distance(before, after, limit) <= limit;
    if (old->kind == ENTITY_VARIABLE)
        return is_similar && old->value && old->value == new->value;
    /* Many functions have one parameter or none, so then the name must bear it out. */
    if (old->kind == ENTITY_FUNCTION)
        return (is_similar ||
                (old->members.count >= 2 && old->members.count == new->members.count)) &&
               takes_every_call(old, new);
    if (is_similar || old->members.count == new->members.count)
        count_members(context, old, new, counts);
    return counts[0] == counts[1] && counts[0] >= (is_similar ? 1 : 2);
}

/* The function that `old` only passed its arguments to, as the new release has it; or NULL. */
static DefinitionMatch *forwarded_to(PythonSide *new, const Entity *old) {
    Result result = result_parse(old->kind == ENTITY_FUNCTION ? old->result : NULL);
    Resolution there =
        result.form == RESULT_SAME ? python_resolve(&new->view, result.path) : (Resolution){0};
    return there.reach == REACH_FOUND ? map_get(&new->matches, there.entity) : NULL;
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
        found = forwarded_to(new, match->definition);
        size_t matches = found != NULL;
        for (const Candidate *it = found ? NULL : map_get(&arrivals, module); it; it = it->next)
            if (!it->match->counterpart &&
                is_renamed_to(context, match->definition, it->match->definition) && !matches++)
                found = it->match;
        if (found && matches == 1) {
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
