/* What a C, C++ or CUDA compiler refuses. */
#include "workflows/explain/inquiry.h"

#include "signatures/cxx/names.h"
#include "signatures/spell.h"

/* How many arguments a function takes. */
typedef struct Arity {
    size_t least, most;
} Arity;

static void suspect_matches(Inquiry *inquiry, Str name, Space space, Trial present, Trial absent) {
    const Answer *answer = inquiry_when(inquiry, name);
    FOR_EACH (match, answer->matches)
        if (match_is_in(match, space))
            (void)suspect_of_match(inquiry, match, present, absent);
}

void suspect_declaration(Inquiry *inquiry) {
    const Failure *failure = inquiry->failure;
    Space space = failure->kind == FAILURE_HEADER ? SPACE_HEADER : SPACE_SOURCE;
    Str name = space == SPACE_HEADER ? failure->name : cxx_without_arguments(failure->name);
    if (!failure->member) {
        suspect_matches(inquiry, name, space, TRIAL_WORKS, TRIAL_FAILS);
        return;
    }
    suspect_matches(inquiry, str_format("%s.%s", name, failure->member), space, TRIAL_WORKS,
                    TRIAL_FAILS);
    if (!inquiry->suspects.count)
        suspect_matches(inquiry, str_format("%s::%s", name, failure->member), space, TRIAL_WORKS,
                        TRIAL_FAILS);
    if (inquiry->suspects.count)
        return;
    suspect_matches(inquiry, name, space, TRIAL_FAILS, TRIAL_FAILS_OTHERWISE);
    FOR_EACH (suspect, inquiry->suspects) {
        (*suspect)->diagnosis.member = failure->member;
        (*suspect)->diagnosis.member_kind = MEMBER_FIELD;
    }
}

/* What a call of `name` reaches, after the preprocessor. */
static EntityRefs callees_in(const ShelvedRelease *shelved, Str name) {
    AUTO_VEC EntityRefs named = {0};
    shelved_named(shelved, shelved_has(shelved, EVIDENCE_HEADERS) ? SPACE_SOURCE : SPACE_DEBUG,
                  name, &named);
    Str target = NULL;
    FOR_EACH (entity, named)
        if ((*entity)->kind == ENTITY_MACRO && !HAS(*entity, FUNCTION_LIKE))
            target = (*entity)->target;
    if (target) {
        named.count = 0;
        shelved_named(shelved, SPACE_SOURCE, target, &named);
    }
    EntityRefs callees = {0};
    FOR_EACH (entity, named)
        if (((*entity)->kind == ENTITY_FUNCTION || HAS(*entity, FUNCTION_LIKE)) &&
            !HAS(*entity, UNREADABLE))
            VEC_PUSH(&callees, *entity);
    return callees;
}

static Arity arity_of(const Entity *function) {
    Arity arity = {0};
    FOR_EACH (member, function->members) {
        arity.most += member->kind == MEMBER_PARAMETER;
        arity.least += member->kind == MEMBER_PARAMETER && !member->value;
    }
    if (HAS(function, VARIADIC))
        arity.most = SIZE_MAX;
    return arity;
}

/* A compiler names the function, where the user wrote a macro for it: f_v2 for f. */
static Str name_as_written(const Shelf *shelf, Str function) {
    for (size_t length = str_length(function); length-- > 1;) {
        if (function[length] != '_')
            continue;
        Str stem = str_intern_n(function, length);
        FOR_EACH (shelved, shelf->releases) {
            AUTO_VEC EntityRefs callees = callees_in(shelved, stem);
            if (callees.count && callees.items[0]->name == function)
                return stem;
        }
    }
    return function;
}

/* Without a count, the call is taken to miss by one what is the hardest to satisfy. */
static size_t presumed_count(const Failure *failure, const Suspect *suspect) {
    Arity hardest = {0, SIZE_MAX};
    FOR_EACH (shelved, suspect->shelf->releases) {
        AUTO_VEC EntityRefs callees = callees_in(shelved, suspect->match->name);
        FOR_EACH (callee, callees) {
            Arity arity = arity_of(*callee);
            hardest.least = arity.least > hardest.least ? arity.least : hardest.least;
            hardest.most = arity.most < hardest.most ? arity.most : hardest.most;
        }
    }
    return failure->too_few ? hardest.least - 1 : hardest.most + 1;
}

static void try_counts(const Failure *failure, Suspect *suspect) {
    bool is_exact = failure->count || failure->kind == FAILURE_NO_MATCH;
    size_t count = is_exact ? failure->count : presumed_count(failure, suspect);
    for (size_t i = 0; i < suspect->shelf->releases.count; i++) {
        AUTO_VEC EntityRefs callees =
            callees_in(&suspect->shelf->releases.items[i], suspect->diagnosis.name);
        FOR_EACH (callee, callees) {
            Arity arity = arity_of(*callee);
            bool enough = count >= arity.least || (!is_exact && !failure->too_few);
            bool room = count <= arity.most || (!is_exact && failure->too_few);
            suspect->trials[i] = enough && room ? TRIAL_WORKS : TRIAL_FAILS;
            suspect->spellings[i] = spell_entity(*callee);
            if (enough && room)
                break;
        }
    }
}

void suspect_argument_count(Inquiry *inquiry) {
    suspect_matches(inquiry, cxx_without_arguments(inquiry->failure->name), SPACE_SOURCE,
                    TRIAL_UNKNOWN, TRIAL_FAILS_OTHERWISE);
    FOR_EACH (slot, inquiry->suspects) {
        Suspect *suspect = *slot;
        suspect->diagnosis.name = name_as_written(suspect->shelf, suspect->match->name);
        try_counts(inquiry->failure, suspect);
    }
}
