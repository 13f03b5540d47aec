#include "workflows/compat/usage.h"

#include "signatures/model/cxx/names.h"
#include "signatures/model/python/path.h"

static bool *flag_for_each_release(Usage *usage) {
    return arena_alloc(&usage->arena, usage->release_count * sizeof(bool));
}

static UsedName *prepend(Usage *usage, Map *chains, Str name, UsedName use) {
    use.next = map_get(chains, name);
    UsedName *kept = arena_copy(&usage->arena, &use, sizeof use);
    map_put(chains, name, kept);
    return kept;
}

UsedName *usage_add_name(Usage *usage, UsedName use) {
    usage->kinds |= 1U << use.kind;
    for (UsedName *known = map_get(&usage->names, use.name); known; known = known->next) {
        if (known->member != use.member || known->kind != use.kind)
            continue;
        if (use.stage < known->stage) {
            known->stage = use.stage;
            known->file = use.file;
            known->line = use.line;
        }
        return known;
    }
    use.works = flag_for_each_release(usage);
    return prepend(usage, &usage->names, use.name, use);
}

static void add_alias(Usage *usage, Map *aliases, Str alias, const UsedName *use) {
    for (UsedName *known = map_get(aliases, alias); known; known = known->next)
        if (known->works == use->works)
            return;
    prepend(usage, aliases, alias, *use);
}

void usage_add_source_name(Usage *usage, Str name, const UsedName *symbol) {
    add_alias(usage, &usage->source_names, name, symbol);
}

void usage_add_type(Usage *usage, Str type, const UsedName *use) {
    add_alias(usage, &usage->types, type, use);
}

void usage_add_problem(Usage *usage, size_t release, Problem problem) {
    Str key = str_format("%s\n%u\n%s\n%d %d\n%s\n%s", problem.file, problem.line, problem.name,
                         problem.cause, problem.stage, problem.subject ? problem.subject : "",
                         problem.through ? problem.through : "");
    size_t *number = map_counter(&usage->problem_numbers, key);
    if (!*number || !usage->problems.items) {
        VEC_PUSH(&usage->problems, (ProblemInReleases){problem, flag_for_each_release(usage)});
        *number = usage->problems.count;
    }
    usage->problems.items[*number - 1].releases[release] = true;
}

static int compare_problems(const void *left_slot, const void *right_slot) {
    const Problem *left = left_slot, *right = right_slot;
    int order = ORDER_OF(left->stage, right->stage);
    order = order ? order : str_compare(left->file, right->file);
    order = order ? order : ORDER_OF(left->line, right->line);
    order = order ? order : str_compare(left->name, right->name);
    order = order ? order : ORDER_OF(left->cause, right->cause);
    order = order ? order : str_compare(left->subject, right->subject);
    return order ? order : str_compare(left->through, right->through);
}

void usage_sort_problems(Usage *usage) {
    VEC_SORT(&usage->problems, compare_problems);
}

/* With `member`, only the uses of that. */
static void add_uses(const Usage *usage, Str name, Str member, UsedNameRefs *touched) {
    const Map *indexes[] = {&usage->names, &usage->source_names};
    for (size_t i = 0; i < COUNT_OF(indexes); i++)
        for (const UsedName *use = map_get(indexes[i], name); use; use = use->next)
            if (!member || use->member == member)
                VEC_PUSH(touched, use);
}

/* To use a class is to call its constructor. */
static void add_callers(const Usage *usage, Str name, UsedNameRefs *touched) {
    add_uses(usage, name, NULL, touched);
    if (name && ends_with(name, ".__init__"))
        add_uses(usage, python_parent(name), NULL, touched);
}

/* A change to a field matters to those who name it, or whose compiled code knows the layout. */
static bool concerns_only_a_member(const Change *change) {
    return change->member && !(change->impact & IMPACT_BINARY) &&
           (rule_has(change->kind, RULE_ON_ATTRIBUTE) ||
            (rule_has(change->kind, RULE_ON_FIELD) && change->space != SPACE_PYTHON));
}

void usage_touched_by(const Usage *usage, const Change *change, UsedNameRefs *touched) {
    if (concerns_only_a_member(change)) {
        add_uses(usage, change->name, change->member, touched);
        add_uses(usage, change->owner, change->member, touched);
        add_uses(usage, python_join(change->name, change->member), NULL, touched);
        return;
    }
    add_callers(usage, change->name, touched);
    /* Elsewhere the owner is a library or an enum, not another name for the same thing. */
    if (change->space == SPACE_PYTHON || rule_has(change->kind, RULE_ON_FIELD))
        add_callers(usage, change->owner, touched);
    FOR_EACH (name, change->affects)
        add_callers(usage, *name, touched);
    FOR_EACH (detail, change->details)
        if (detail->kind == DETAIL_SYMBOL)
            add_uses(usage, detail->before, NULL, touched);
}

static void add_type_uses(const Usage *usage, Str type, UsedNameRefs *touched) {
    for (const UsedName *use = map_get(&usage->types, type); use; use = use->next)
        VEC_PUSH(touched, use);
}

void usage_touched_through_base(const Usage *usage, const Change *change, UsedNameRefs *touched) {
    if (change->space != SPACE_PYTHON || concerns_only_a_member(change))
        return;
    add_type_uses(usage, change->name, touched);
    add_type_uses(usage, change->owner, touched);
}

/* Whether source calls the method without naming it. Python's constructors are traced. */
static bool is_called_implicitly(Space space, Str type, const char *method) {
    if (space == SPACE_PYTHON)
        return starts_with(method, "__") && ends_with(method, "__") &&
               !word_in(method, "__init__ __new__");
    return *method == '~' || str_equal(method, cxx_leaf(type)) ||
           (starts_with(method, "operator") && !is_identifier(method));
}

/* `name` is one of those that the change goes by. */
static void add_untraced_uses(const Usage *usage, const Change *change, Str name,
                              UsedNameRefs *touched) {
    if (!name)
        return;
    if (concerns_only_a_member(change)) {
        if (map_has(&usage->untraced, change->member))
            add_type_uses(usage, name, touched);
        return;
    }
    bool is_python = change->space == SPACE_PYTHON;
    if (is_python && change->member && map_has(&usage->untraced, name))
        add_type_uses(usage, name, touched);
    Str type = is_python ? python_parent(name) : cxx_parent(name);
    if (!map_has(&usage->types, type))
        return;
    const char *method = is_python ? python_leaf(name) : cxx_leaf(name);
    if (rule_has(change->kind, RULE_ON_SUBCLASSES) ||
        is_called_implicitly(change->space, type, method) ||
        map_has(&usage->untraced, str_intern(method)))
        add_type_uses(usage, type, touched);
}

void usage_maybe_touched_by(const Usage *usage, const Change *change, UsedNameRefs *touched) {
    add_untraced_uses(usage, change, change->name, touched);
    add_untraced_uses(usage, change, change->owner, touched);
    /* A struct need not be named, as in get_options()->level. */
    if (change->space != SPACE_PYTHON && concerns_only_a_member(change) &&
        map_has(&usage->untraced, change->member))
        FOR_EACH (name, change->affects)
            add_uses(usage, *name, NULL, touched);
}

void usage_free(Usage *usage) {
    map_free(&usage->types);
    map_free(&usage->untraced);
    map_free(&usage->names);
    map_free(&usage->source_names);
    map_free(&usage->problem_numbers);
    VEC_FREE(&usage->problems);
    VEC_FREE(&usage->shifts);
    arena_free(&usage->arena);
}
