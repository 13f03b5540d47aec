#include "workflows/upgrade/causes.h"

#include "signatures/model/cxx/names.h"
#include "signatures/model/library_name.h"
#include "signatures/model/python/path.h"
#include "signatures/resolve/c_lookup.h"

typedef struct Link {
    const Change *change;
    const struct Link *next;
} Link;

static void add_link(CauseIndex *index, Str name, const Change *change) {
    if (!name)
        return;
    Link link = {change, map_get(&index->by_name, name)};
    map_put(&index->by_name, name, arena_copy(&index->arena, &link, sizeof link));
}

/* Backwards, so that each chain starts with its worst change. */
static void fill_index(CauseIndex *index) {
    for (size_t i = index->diff->changes.count; i--;) {
        const Change *change = &index->diff->changes.items[i];
        add_link(index, change->name, change);
        /* Elsewhere the owner is a library or an enum, not another name for the same thing. */
        if (change->space == SPACE_PYTHON || rule_has(change->kind, RULE_ON_FIELD))
            add_link(index, change->owner, change);
        FOR_EACH (detail, change->details)
            if (detail->kind == DETAIL_SYMBOL)
                add_link(index, detail->before, change);
    }
}

/* What to look for, and the best change so far. */
typedef struct Search {
    const CauseIndex *index;
    const AffectedUse *use;
    Space space;
    ChangeKind expected;
    const Change *best;
    int merit;
} Search;

static bool is_about_arguments(const AffectedUse *use) {
    Cause cause = use->problem.cause;
    return use->shift.parameter || cause == CAUSE_KEYWORD_UNKNOWN ||
           cause == CAUSE_ARGUMENT_MISSING || cause == CAUSE_ARGUMENT_TWICE ||
           cause == CAUSE_ARGUMENT_COUNT || cause == CAUSE_ARGUMENT_TYPE;
}

static bool takes_away(const Change *change) {
    Effect effect = rules[change->kind].effect;
    return effect != EFFECT_ALTERS && effect != EFFECT_ADDS;
}

/* 0 if the change cannot be the cause. `member` is the one that the use names, or NULL. */
static int merit_of(const Search *search, const Change *change, Str member) {
    if ((change->space == SPACE_PYTHON) != (search->space == SPACE_PYTHON))
        return 0;
    bool is_same_member = member && change->member == member;
    bool is_expected = change->kind == search->expected;
    if (search->use->effect == USE_EFFECT_SHIFTS)
        return is_same_member || (is_expected && (!member || !change->member))
                   ? 1 + is_expected
                   : search->use->shift.kind == SHIFT_POSITION && (change->impact & IMPACT_SOURCE);
    bool names_member = member && search->use->problem.cause != CAUSE_ARGUMENT_TWICE;
    bool fits =
        is_same_member || (is_about_arguments(search->use) ? !names_member || !change->member
                                                           : !member && !change->member);
    if (!fits || (!change->impact && !takes_away(change)))
        return 0;
    unsigned wanted = search->space == SPACE_SYMBOL ? IMPACT_BINARY : IMPACT_SOURCE;
    return 1 + 4 * is_same_member + 2 * ((change->impact & wanted) != 0) + is_expected;
}

static void consider(Search *search, Str name, Str member) {
    const Link *link = name ? map_get(&search->index->by_name, name) : NULL;
    for (; link; link = link->next) {
        int merit = merit_of(search, link->change, member);
        if (merit > search->merit) {
            search->best = link->change;
            search->merit = merit;
        }
    }
}

static Str parameter_of(const AffectedUse *use) {
    Cause cause = use->problem.cause;
    bool has_one = cause == CAUSE_KEYWORD_UNKNOWN || cause == CAUSE_ARGUMENT_MISSING ||
                   cause == CAUSE_ARGUMENT_TWICE || cause == CAUSE_MEMBER_MISSING;
    return has_one ? use->problem.subject : use->shift.parameter;
}

static void search_python(Search *search) {
    const AffectedUse *use = search->use;
    PythonView *old = view_python(search->index->old);
    Str path = use->problem.name, member = parameter_of(use);
    const Entity *defined = python_resolve(old, path).entity;
    Str names[] = {path, defined ? defined->name : NULL};
    for (size_t i = 0; i < COUNT_OF(names) && names[i]; i++) {
        if (is_about_arguments(use)) {
            Str constructor = python_join(names[i], str_intern("__init__"));
            const Entity *inherited = python_resolve(old, constructor).entity;
            consider(search, constructor, member);
            consider(search, inherited ? inherited->name : NULL, member);
            consider(search, names[i], member);
        } else {
            bool is_field = i && python_resolve(old, path).field;
            consider(search, is_field ? NULL : names[i], NULL);
            consider(search, is_field ? names[i] : python_parent(names[i]),
                     str_intern(python_leaf(path)));
        }
    }
    if (use->effect == USE_EFFECT_SHIFTS || is_about_arguments(use))
        return;
    /* What goes with its module has no change of its own. */
    for (Str outer = python_parent(path); outer && !search->best; outer = python_parent(outer))
        for (const Link *link = map_get(&search->index->by_name, outer); link; link = link->next)
            if (!search->best && !link->change->member && takes_away(link->change) &&
                link->change->space == SPACE_PYTHON)
                search->best = link->change;
}

static void search_native(Search *search) {
    const Problem *problem = &search->use->problem;
    Str member = parameter_of(search->use);
    consider(search, problem->name, member);
    if (search->space == SPACE_SYMBOL) {
        consider(search, problem->subject ? str_before(problem->subject, ", @") : NULL, NULL);
        consider(search, library_name(problem->name), NULL);
        return;
    }
    CReference reference = {.name = problem->name, .member = member, .arguments = ANY_ARITY};
    const Entity *declared = c_look_up(search->index->old, reference, NULL).entity;
    if (declared)
        consider(search, declared->name, entity_is_record(declared) ? member : NULL);
    if (member && !search->best)
        consider(search, cxx_join(problem->name, member), NULL);
    if (declared && !search->best && !is_about_arguments(search->use) && !member)
        consider(search, declared->file, NULL);
}

static ChangeKind kind_of_shift(ShiftKind shift) {
    static const ChangeKind kinds[] = {[SHIFT_POSITION] = CHANGE_PARAMETER_REORDERED,
                                       [SHIFT_SWALLOWED] = CHANGE_PARAMETER_REMOVED,
                                       [SHIFT_CHOICE] = CHANGE_CHOICE_REMOVED,
                                       [SHIFT_DEFAULT] = CHANGE_DEFAULT_CHANGED,
                                       [SHIFT_DEPRECATED] = CHANGE_DEPRECATION_ADDED};
    return kinds[shift];
}

/* The nearest kind of change to why a use fails. */
static ChangeKind kind_of_cause(Cause cause, Space space) {
    static const struct {
        Cause cause;
        ChangeKind kind;
    } kinds[] = {
        {CAUSE_MODULE_MISSING, CHANGE_MODULE_REMOVED},
        {CAUSE_IMPORT_FAILS, CHANGE_IMPORT_FAILS},
        {CAUSE_HEADER_MISSING, CHANGE_HEADER_REMOVED},
        {CAUSE_MEMBER_MISSING, CHANGE_FIELD_REMOVED},
        {CAUSE_BASE_MISSING, CHANGE_BASE_REMOVED},
        {CAUSE_KEYWORD_UNKNOWN, CHANGE_PARAMETER_REMOVED},
        {CAUSE_ARGUMENT_MISSING, CHANGE_PARAMETER_ADDED},
        {CAUSE_ARGUMENT_TWICE, CHANGE_PARAMETER_REORDERED},
        {CAUSE_ARGUMENT_COUNT, CHANGE_SIGNATURE_CHANGED},
        {CAUSE_ARGUMENT_TYPE, CHANGE_PARAMETER_RETYPED},
        {CAUSE_SYMBOL_MISSING, CHANGE_SYMBOL_REMOVED},
        {CAUSE_NODE_MISSING, CHANGE_VERSION_NODE_REMOVED},
        {CAUSE_SONAME_MISSING, CHANGE_SONAME_CHANGED},
        {CAUSE_STRING_ABI, CHANGE_STRING_ABI_CHANGED},
        {CAUSE_NOT_LOADED, CHANGE_SYMBOL_MOVED},
        {CAUSE_SYMBOL_KIND, CHANGE_SYMBOL_KIND_CHANGED},
        {CAUSE_COPY_TOO_SMALL, CHANGE_SYMBOL_SIZE_CHANGED},
        {CAUSE_ARCHITECTURE, CHANGE_ARCHITECTURE_CHANGED},
        {CAUSE_NOT_INSTALLED, CHANGE_MODULE_REMOVED},
        {CAUSE_NOT_GENERIC, CHANGE_BASE_REMOVED},
        {CAUSE_REFUSED, CHANGE_IMPORT_FAILS},
        {CAUSE_NO_METADATA, CHANGE_IMPORT_FAILS},
        {CAUSE_OTHER_PYTHON, CHANGE_EXTENSION_ABI_CHANGED},
        {CAUSE_MODULE_ABI, CHANGE_FRAMEWORK_ABI_CHANGED},
        {CAUSE_SAME_FILE, CHANGE_DEPENDENCY_CHANGED},
        {CAUSE_SAME_LIBRARY, CHANGE_DEPENDENCY_CHANGED},
        {CAUSE_GPU_DROPPED, CHANGE_GPU_TARGET_REMOVED},
        {CAUSE_GPU_TOO_NEW, CHANGE_GPU_TARGET_REMOVED},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (kinds[i].cause == cause)
            return kinds[i].kind;
    return space == SPACE_PYTHON   ? CHANGE_EXPORT_REMOVED
           : space == SPACE_SYMBOL ? CHANGE_LIBRARY_REMOVED
                                   : CHANGE_DECLARATION_MOVED;
}

void cause_set(AffectedUse *use, const Change *change) {
    use->change = change->cause ? *change->cause : *change;
    use->hint = change->hint.kind ? change->hint : use->change.hint;
}

/* What a use that fails proves of the change behind it. */
static unsigned proven_impact(const AffectedUse *use, Space space) {
    return use->effect != USE_EFFECT_FAILS ? IMPACT_NONE
           : space == SPACE_SYMBOL         ? IMPACT_BINARY
                                           : IMPACT_SOURCE;
}

Change cause_of_last_resort(const AffectedUse *use, Space space) {
    ShiftKind shift = use->shift.kind;
    return (Change){.kind = shift ? kind_of_shift(shift) : kind_of_cause(use->problem.cause, space),
                    .impact = shift && shift != SHIFT_DEPRECATED ? IMPACT_RISK
                                                                 : proven_impact(use, space),
                    .space = space,
                    .name = use->problem.name,
                    .member = parameter_of(use)};
}

bool cause_find(CauseIndex *index, AffectedUse *use, Space space) {
    if (map_needs_filling(&index->by_name))
        fill_index(index);
    use->change = cause_of_last_resort(use, space);
    Search search = {.index = index, .use = use, .space = space, .expected = use->change.kind};
    (space == SPACE_PYTHON ? search_python : search_native)(&search);
    if (search.best)
        cause_set(use, search.best);
    if (!(use->change.impact & IMPACT_BOTH))
        use->change.impact |= proven_impact(use, space);
    return search.best != NULL;
}

void cause_index_free(CauseIndex *index) {
    map_free(&index->by_name);
    arena_free(&index->arena);
}
