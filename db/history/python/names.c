#include "db/history/python/names.h"

#include "db/history/holders.h"
#include "db/history/python/definitions.h"
#include "db/history/python/paths.h"
#include "db/history/python/states.h"
#include "db/names.h"
#include "signatures/resolve/python_calls.h"

#include <string.h>

enum { MOST_HOLDERS = 20 };

typedef struct Ranked {
    Trail trail;
    size_t path_count;
} Ranked;

static bool is_dotted_name(const char *text) {
    for (const char *at = text; *at; at++)
        if (*at == '.' ? at == text || !is_identifier_start(at[1]) : !is_identifier_char(*at))
            return false;
    return *text;
}

/* Makes a field part of the path, and drops the stars of "f(**kwargs)". */
static Subject normalized(Subject subject) {
    if (!subject.member)
        return (Subject){.name = subject.name};
    if (!subject.is_call)
        return (Subject){.name = python_join(subject.name, subject.member)};
    const char *parameter = subject.member + strspn(subject.member, "*");
    subject.member = str_before(parameter, "= ");
    return subject;
}

void python_follow_path(Lookup *lookup, Subject subject, TrailVec *trails) {
    subject = normalized(subject);
    if (!is_dotted_name(subject.name))
        return;
    AUTO_VEC HistoryRefs histories = {0};
    lookup_histories(lookup, (StrList){&(Str){python_top(subject.name)}, 1}, true, &histories);
    FOR_EACH (history, histories) {
        Trail trail;
        if (python_trail_of_path(lookup, *history, subject, &trail))
            VEC_PUSH(trails, trail);
    }
}

/* Sets `state->path` to the best path that ends in `typed`. Returns the number of all its paths. */
static size_t take_best_path(Lookup *lookup, const StoredRelease *release, Str typed,
                             NameState *state) {
    AUTO_VEC StrVec paths = {0};
    python_import_paths(lookup, release, state->home, &paths);
    Str suffix = str_format(".%s", typed);
    FOR_EACH (path, paths)
        if (ends_with(*path, suffix) && python_path_is_better(lookup, release, *path, state->path))
            state->path = *path;
    return paths.count;
}

/* Resolves the rest of `typed` from `head`, its first component. Returns whether any release has
 * it. */
static bool follow_tail(Lookup *lookup, const Trail *head, Subject typed, Ranked *ranked) {
    const ReleaseVec *releases = &head->history->releases;
    const char *tail = typed.name + strcspn(typed.name, ".");
    Trail *trail = &ranked->trail;
    *trail = python_trail_new(lookup, head->history, typed);
    for (size_t i = 0; i < releases->count; i++) {
        Subject subject = typed;
        subject.name = str_format("%s%s", head->states[i].path, tail);
        NameState *state = &trail->states[i];
        *state = python_state(lookup, releases->items[i], subject);
        size_t path_count =
            state->home ? take_best_path(lookup, releases->items[i], typed.name, state) : 0;
        if (state->entity) {
            ranked->path_count = path_count;
            trail->subject.name = state->path;
        }
    }
    return python_trail_finish(lookup, trail);
}

static int compare_ranked(const void *left_slot, const void *right_slot) {
    const Ranked *left = left_slot, *right = right_slot;
    int order = ORDER_OF(left->trail.history, right->trail.history);
    order = order ? order : ORDER_OF(right->path_count, left->path_count);
    order = order ? order : ORDER_OF(right->trail.latest, left->trail.latest);
    return order ? order : strcmp(left->trail.subject.name, right->trail.subject.name);
}

static void follow_suffix(Lookup *lookup, Subject subject, TrailVec *trails) {
    AUTO_VEC StrVec paths = {0};
    lookup_by_leaf(lookup, python_top(subject.name), &paths);
    AUTO_VEC TrailVec heads = {0};
    python_group_paths(lookup, &paths, &heads);
    AUTO_VEC VEC(Ranked) found = {0};
    FOR_EACH (head, heads) {
        Ranked ranked;
        if (follow_tail(lookup, head, subject, &ranked))
            VEC_PUSH(&found, ranked);
    }
    VEC_SORT(&found, compare_ranked);
    FOR_EACH (ranked, found)
        if (ranked == found.items || compare_ranked(ranked - 1, ranked) != 0)
            VEC_PUSH(trails, ranked->trail);
}

void python_follow_suffix(Lookup *lookup, Subject subject, TrailVec *trails) {
    subject = normalized(subject);
    AUTO_VEC TrailVec found = {0};
    if (is_dotted_name(subject.name))
        follow_suffix(lookup, subject, &found);
    trails_prefer_public(lookup, &found, trails);
}

/* What to type for a stored path: "f", or "Class.method". */
static Str short_name_of(Lookup *lookup, Str path) {
    const StoredRelease *first = NULL;
    SpanList spans = lookup_spans(lookup, path);
    FOR_EACH (span, spans)
        if (span->space == SPACE_PYTHON && !span->scope && (!first || span->since < first))
            first = span->since;
    return first ? str_intern(python_qualified_name(lookup, first, path)) : NULL;
}

/* Returns false if there are too many holders. */
static bool follow_holders(Lookup *lookup, MemberKind kind, Str member, TrailVec *trails) {
    AUTO_VEC StrVec names = {0};
    Holders all = lookup_holders(lookup, member);
    StrList holders = kind == MEMBER_FIELD ? all.of_field : all.of_parameter;
    FOR_EACH (holder, holders) {
        Str name = short_name_of(lookup, *holder);
        if (name && !str_vec_contains(&names, name))
            VEC_PUSH(&names, name);
        if (names.count > MOST_HOLDERS)
            return false;
    }
    FOR_EACH (name, names) {
        Subject subject = {.name = *name, .member = member, .is_call = kind == MEMBER_PARAMETER};
        follow_suffix(lookup, normalized(subject), trails);
    }
    return true;
}

void python_follow_member(Lookup *lookup, Str name, TrailVec *trails) {
    bool has_python = false;
    FOR_EACH (release, lookup->catalog->releases)
        has_python |= release_has(release, EVIDENCE_PYTHON);
    AUTO_VEC TrailVec found = {0};
    if (has_python && is_identifier(name) && follow_holders(lookup, MEMBER_FIELD, name, &found))
        follow_holders(lookup, MEMBER_PARAMETER, name, &found);
    trails_prefer_public(lookup, &found, trails);
}

static void add_member_names(MemberList members, MemberKind kind, StrVec *names) {
    FOR_EACH (member, members)
        if (member->kind == kind && member->name)
            VEC_PUSH(names, member->name);
}

void python_member_names(Lookup *lookup, const Trail *trail, bool parameters, StrVec *names) {
    for (size_t i = 0; i <= trail->latest; i++) {
        const Entity *holder = trail->states[i].holder;
        if (!holder || (i && holder == trail->states[i - 1].holder))
            continue;
        AUTO_VEC MemberVec taken = {0};
        if (parameters && (holder->kind == ENTITY_FUNCTION || holder->kind == ENTITY_CLASS))
            python_parameters(lookup_python(lookup, trail->history->releases.items[i]), holder,
                              &taken);
        add_member_names((MemberList){taken.items, taken.count}, MEMBER_PARAMETER, names);
        if (!parameters)
            add_member_names(holder->members, MEMBER_FIELD, names);
    }
    AUTO_VEC StrVec children = {0};
    if (!parameters)
        names_below(lookup->db, trail->history->package, trail->states[trail->latest].home,
                    &children);
    FOR_EACH (child, children)
        VEC_PUSH(names, str_intern(python_leaf(*child)));
    str_sort_unique(names);
}
