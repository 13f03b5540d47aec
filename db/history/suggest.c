#include "db/history/suggest.h"

#include "db/history/holders.h"
#include "db/history/python/names.h"
#include "db/history/typed_names.h"
#include "db/names.h"
#include "signatures/model/cxx/names.h"
#include "support/similarity.h"

#include <string.h>

enum { MOST_SUGGESTIONS = 5, SHORTEST_FRAGMENT = 4 };

typedef struct Candidate {
    size_t distance;
    Subject subject;
} Candidate;

typedef VEC(Candidate) CandidateVec;

/* A name that merely contains the typed one ranks after all near misses. */
static void consider(const char *typed, const char *spelling, const char *name, Str member,
                     CandidateVec *candidates) {
    size_t length = strlen(typed), limit = length < 6 ? 1 : length < 14 ? 2 : 3;
    size_t distance = edit_distance(typed, spelling, limit);
    if (distance > limit) {
        if (length < SHORTEST_FRAGMENT || !strcasestr(spelling, typed))
            return;
        distance += strlen(spelling);
    }
    VEC_PUSH(candidates, (Candidate){distance, {.name = str_intern(name), .member = member}});
}

static void consider_names(Db *db, Str typed, Str member, CandidateVec *candidates) {
    bool is_qualified = name_leaf(typed) != typed;
    AUTO(name_scan_end) NameScan scan = name_scan_start(db);
    for (const char *name; (name = name_scan_next(&scan));) {
        if (!is_mangled(name) || is_mangled(typed))
            consider(typed, is_qualified ? name : name_leaf(name), name, member, candidates);
    }
}

static void consider_members(Lookup *lookup, Subject typed, CandidateVec *candidates) {
    AUTO_VEC TrailVec parents = {0};
    trails_follow(lookup, (Subject){.name = typed.name}, &parents);
    FOR_EACH (parent, parents) {
        for (size_t i = 0; i <= parent->latest; i++) {
            const Entity *holder = parent->states[i].holder;
            if (!holder || (i && holder == parent->states[i - 1].holder))
                continue;
            FOR_EACH (member, holder->members)
                if (member->name)
                    consider(typed.member, member->name, typed.name, member->name, candidates);
        }
        VEC_PUSH(candidates, (Candidate){SIZE_MAX, parent->subject});
    }
}

static void consider_python_members(Lookup *lookup, Subject typed, CandidateVec *candidates) {
    AUTO_VEC TrailVec parents = {0};
    python_follow_path(lookup, (Subject){.name = typed.name}, &parents);
    if (!parents.count)
        python_follow_suffix(lookup, (Subject){.name = typed.name}, &parents);
    FOR_EACH (parent, parents) {
        AUTO_VEC StrVec names = {0};
        python_member_names(lookup, parent, typed.is_call, &names);
        FOR_EACH (name, names)
            consider(typed.member, *name, parent->subject.name, *name, candidates);
        VEC_PUSH(candidates, (Candidate){SIZE_MAX, parent->subject});
    }
}

/* Suggests the owners of a field that was typed by itself. */
static void consider_holders(Lookup *lookup, Str field, CandidateVec *candidates) {
    StrList holders = lookup_holders(lookup, field).of_field;
    FOR_EACH (holder, holders)
        VEC_PUSH(candidates, (Candidate){0, {.name = *holder, .member = field}});
}

static int compare_candidates(const void *left_slot, const void *right_slot) {
    const Candidate *left = left_slot, *right = right_slot;
    int order = ORDER_OF(left->distance, right->distance);
    order = order ? order : str_compare(left->subject.name, right->subject.name);
    return order ? order : str_compare(left->subject.member, right->subject.member);
}

static void offer(Lookup *lookup, Subject subject) {
    StrVec *suggestions = &lookup->answer->suggestions;
    AUTO_VEC TrailVec trails = {0};
    trails_follow(lookup, subject, &trails);
    python_follow_path(lookup, subject, &trails);
    FOR_EACH (trail, trails) {
        Str spelling = trail_spelling(trail);
        if ((lookup->query->with_private || trail->is_public) &&
            !str_vec_contains(suggestions, spelling))
            VEC_PUSH(suggestions, spelling);
    }
}

void suggest_names(Lookup *lookup) {
    Str typed = lookup->query->text;
    Subject split = split_member(typed);
    AUTO_VEC CandidateVec candidates = {0};
    consider_names(lookup->db, typed, NULL, &candidates);
    if (split.member) {
        consider_names(lookup->db, split.name, split.member, &candidates);
        consider_members(lookup, split, &candidates);
        consider_python_members(lookup, split, &candidates);
        FOR_EACH (candidate, candidates)
            candidate->subject.is_call = split.is_call && candidate->subject.member;
    } else if (is_identifier(typed)) {
        consider_holders(lookup, typed, &candidates);
    }
    /* For an unknown symbol or signature, suggest its name: other overloads may exist. */
    bool is_instance;
    Str qualified = strchr(typed, '(') ? cxx_without_arguments(demangled_from_text(typed).name)
                                       : demangle_name(typed, &is_instance);
    if (qualified && cxx_parent(qualified))
        VEC_PUSH(&candidates, (Candidate){0, {.name = qualified}});
    VEC_SORT(&candidates, compare_candidates);
    for (size_t i = 0; i < candidates.count && lookup->answer->suggestions.count < MOST_SUGGESTIONS;
         i++)
        offer(lookup, candidates.items[i].subject);
}
