/* Calls that Python, pybind11 or an operator's schema refuses. */
#include "workflows/explain/inquiry.h"

#include "signatures/python/calls.h"
#include "signatures/spell.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

/* One overload of the callee, in one release. */
typedef struct Signature {
    MemberList parameters;
    bool has_self;
} Signature;

static Trial works_if(bool works) {
    return works ? TRIAL_WORKS : TRIAL_FAILS;
}

static size_t count_positions(MemberList parameters) {
    size_t count = 0;
    FOR_EACH (parameter, parameters)
        count += parameter_has_position(parameter);
    return count;
}

static bool takes_positions(MemberList parameters, size_t count) {
    return count <= count_positions(parameters) ||
           parameter_flagged(parameters, FLAG(VAR_POSITIONAL));
}

/* What the message calls missing was either not required, or came by position. */
static Trial try_missing(const Failure *failure, MemberList parameters) {
    bool by_keyword = strstr(failure->message, "keyword-only") != NULL;
    size_t demanded = 0;
    FOR_EACH (parameter, parameters)
        demanded += parameter_is_required(parameter) &&
                    (!by_keyword || HAS(parameter, KEYWORD_ONLY)) &&
                    (failure->words.count ? str_vec_contains(&failure->words, parameter->name)
                                          : by_keyword);
    if (!failure->words.count && !by_keyword)
        return TRIAL_UNKNOWN;
    if (!demanded)
        return TRIAL_WORKS;
    const char *number = strstr(failure->message, " missing ");
    size_t missing = failure->words.count || !number
                         ? failure->words.count
                         : strtoul(number + strlen(" missing "), NULL, 10);
    return demanded >= missing ? TRIAL_FAILS : TRIAL_FAILS_OTHERWISE;
}

static Trial try_bound_call(const Failure *failure, Signature signature) {
    MemberList parameters = signature.parameters;
    size_t given = failure->count - (signature.has_self && failure->count), position = 0;
    FOR_EACH (keyword, failure->words)
        if (!parameter_for_keyword(parameters, *keyword) &&
            !parameter_flagged(parameters, FLAG(VAR_KEYWORD)))
            return TRIAL_FAILS;
    FOR_EACH (parameter, parameters) {
        bool is_given = parameter_has_position(parameter) && position++ < given;
        if (!is_given && parameter_is_required(parameter) &&
            !str_vec_contains(&failure->words, parameter->name))
            return TRIAL_FAILS;
    }
    return works_if(takes_positions(parameters, given));
}

/* The message ends in the type that was given, as in "must be Tensor, not NoneType". */
static Trial try_type(const Failure *failure, const Member *parameter) {
    const char *given = strstr(failure->message, ", not ");
    if (!parameter || !parameter->type || !given)
        return parameter ? TRIAL_UNKNOWN : TRIAL_FAILS_OTHERWISE;
    given += strlen(", not ");
    Str type = spell_type(parameter->type, NULL);
    if (starts_with(given, "NoneType"))
        return works_if(ends_with(type, "?") || strstr(type, "Optional") || strstr(type, "None") ||
                        str_equal(parameter->value, "None"));
    bool is_number = word_in(given, "int float bool");
    return works_if(strcasestr(type, given) || (is_number && strstr(type, "Scalar")));
}

/* A parameter that moves forward takes an argument that was meant for another. */
static size_t position_of(MemberList parameters, Str name) {
    size_t position = 0;
    FOR_EACH (parameter, parameters) {
        if (parameter_has_position(parameter) && parameter->name == name)
            return position;
        position += parameter_has_position(parameter);
    }
    return SIZE_MAX;
}

static Trial try_signature(const Failure *failure, Signature signature, size_t earliest) {
    MemberList parameters = signature.parameters;
    const Member *named =
        failure->member ? parameter_for_keyword(parameters, failure->member) : NULL;
    switch (failure->kind) {
    case FAILURE_UNEXPECTED_KEYWORD:
        return named                                              ? TRIAL_WORKS
               : parameter_flagged(parameters, FLAG(VAR_KEYWORD)) ? TRIAL_UNKNOWN
                                                                  : TRIAL_FAILS;
    case FAILURE_MISSING_ARGUMENTS:
        return try_missing(failure, parameters);
    case FAILURE_SURPLUS_ARGUMENTS:
        return works_if(
            takes_positions(parameters, failure->count - (signature.has_self && failure->count)));
    case FAILURE_MULTIPLE_VALUES:
        return named ? works_if(position_of(parameters, failure->member) > earliest)
                     : TRIAL_FAILS_OTHERWISE;
    case FAILURE_ARGUMENT_TYPE:
        return try_type(failure, named);
    default:
        return try_bound_call(failure, signature);
    }
}

static Str spell_call(Str name, MemberList parameters, bool with_types) {
    AUTO(text_free) Text call = {0};
    bool is_past_star = false;
    FOR_EACH (parameter, parameters) {
        if (HAS(parameter, CONSUMED) || HAS(parameter, LEGACY))
            continue;
        text_add(&call, call.length ? ", " : "");
        text_add(&call, HAS(parameter, KEYWORD_ONLY) && !is_past_star ? "*, " : "");
        is_past_star |= HAS(parameter, KEYWORD_ONLY) || HAS(parameter, VAR_POSITIONAL);
        if (with_types && parameter->type)
            text_printf(&call, "%s ", spell_type(parameter->type, NULL));
        text_add(&call, HAS(parameter, VAR_KEYWORD)      ? "**"
                        : HAS(parameter, VAR_POSITIONAL) ? "*"
                                                         : "");
        text_add(&call, parameter->name ? parameter->name : "_");
        if (parameter->value)
            text_printf(&call, "=%s", parameter->value);
    }
    return str_format("%s(%s)", python_leaf(name), text_string(&call));
}

typedef VEC(Signature) SignatureVec;

static void find_operators(const ShelvedRelease *shelved, Str name, SignatureVec *signatures) {
    AUTO_VEC EntityRefs found = {0};
    shelved_named(shelved, SPACE_OPERATOR, name, &found);
    if (!found.count)
        shelved_named(shelved, SPACE_BINARY_OPERATOR, name, &found);
    FOR_EACH (overload, found)
        if ((*overload)->type)
            VEC_PUSH(signatures, (Signature){(*overload)->members, false});
}

static SignatureVec signatures_in(Inquiry *inquiry, const Suspect *suspect, size_t index) {
    const ShelvedRelease *shelved = &suspect->shelf->releases.items[index];
    SignatureVec signatures = {0};
    if (!match_is_python(suspect->match)) {
        find_operators(shelved, suspect->match->name, &signatures);
        return signatures;
    }
    Resolution callee = python_resolve(shelved->python, suspect->match->name);
    const Entity *entity = callee.reach == REACH_FOUND && !callee.field ? callee.entity : NULL;
    while (entity && !HAS(entity, OPAQUE) &&
           (entity->kind == ENTITY_FUNCTION || entity->kind == ENTITY_CLASS)) {
        AUTO_VEC MemberVec taken = {0};
        if (!python_parameters(shelved->python, entity, &taken))
            break;
        MemberList kept = {arena_copy(&inquiry->arena, taken.items, taken.count * sizeof(Member)),
                           taken.count};
        bool has_self = entity->kind == ENTITY_CLASS || (entity->owner && !HAS(entity, STATIC));
        VEC_PUSH(&signatures, (Signature){kept, has_self});
        entity =
            entity->kind == ENTITY_CLASS ? NULL : python_next_overload(shelved->python, entity);
    }
    return signatures;
}

static size_t earliest_position(Inquiry *inquiry, const Suspect *suspect) {
    size_t earliest = SIZE_MAX;
    for (size_t i = 0; i < suspect->shelf->releases.count; i++) {
        AUTO_VEC SignatureVec signatures = signatures_in(inquiry, suspect, i);
        FOR_EACH (signature, signatures) {
            size_t position = position_of(signature->parameters, inquiry->failure->member);
            earliest = position < earliest ? position : earliest;
        }
    }
    return earliest;
}

/* The one parameter that only shortens or lengthens the keyword's first word, or NULL. */
static Str look_alike(MemberList parameters, Str keyword) {
    const char *rest = keyword + strcspn(keyword, "_");
    Str found = NULL;
    FOR_EACH (parameter, parameters) {
        Str name = parameter->name;
        if (!name || !parameter_has_keyword(parameter) || !*rest || rest == keyword)
            continue;
        size_t own = strcspn(name, "_"), typed = (size_t)(rest - keyword);
        if (!own || !str_equal(name + own, rest) ||
            strncmp(name, keyword, own < typed ? own : typed) != 0)
            continue;
        if (found)
            return NULL;
        found = name;
    }
    return found;
}

static void try_releases(Inquiry *inquiry, Suspect *suspect) {
    const Failure *failure = inquiry->failure;
    size_t earliest =
        failure->kind == FAILURE_MULTIPLE_VALUES ? earliest_position(inquiry, suspect) : 0;
    for (size_t i = 0; i < suspect->shelf->releases.count; i++) {
        AUTO_VEC SignatureVec signatures = signatures_in(inquiry, suspect, i);
        FOR_EACH (signature, signatures) {
            Trial trial = try_signature(failure, *signature, earliest);
            if (signature != signatures.items && trial != TRIAL_WORKS)
                continue;
            suspect->trials[i] = trial;
            if (failure->kind == FAILURE_UNEXPECTED_KEYWORD)
                suspect->look_alikes[i] = look_alike(signature->parameters, failure->member);
            else
                suspect->spellings[i] = spell_call(suspect->match->name, signature->parameters,
                                                   failure->kind == FAILURE_ARGUMENT_TYPE);
            if (trial == TRIAL_WORKS)
                break;
        }
    }
}

static bool is_callee(const Match *match) {
    if (match->kind != ENTITY_FUNCTION && match->kind != ENTITY_CLASS)
        return false;
    return match_is_python(match) || match_is_in(match, SPACE_OPERATOR);
}

static void suspect_callee(Inquiry *inquiry, Str callee) {
    const Failure *failure = inquiry->failure;
    size_t known = inquiry->suspects.count;
    /* The keyword's own history follows the callee through moves, and knows what replaces it. */
    bool by_keyword = failure->kind == FAILURE_UNEXPECTED_KEYWORD;
    const Answer *answer =
        inquiry_when(inquiry, by_keyword ? str_format("%s(%s)", callee, failure->member) : callee);
    FOR_EACH (match, answer->matches)
        if (is_callee(match) && by_keyword == (match->member != NULL))
            try_releases(inquiry,
                         suspect_of_match(inquiry, match, by_keyword ? TRIAL_WORKS : TRIAL_UNKNOWN,
                                          TRIAL_FAILS_OTHERWISE));
    answer = inquiry_when(inquiry, by_keyword && inquiry->suspects.count == known ? callee : NULL);
    FOR_EACH (match, answer->matches)
        if (is_callee(match) && !match->member)
            try_releases(inquiry,
                         suspect_of_match(inquiry, match, TRIAL_UNKNOWN, TRIAL_FAILS_OTHERWISE));
}

/* Before Python 3.10 a message says "__init__()", and only the statement names the class. */
static void suspect_called_classes(Inquiry *inquiry) {
    for (const char *at = inquiry->failure->statement; at && *at; at++) {
        const char *start = at;
        at += identifier_length(at);
        if (*at == '(' && is_upper(*start))
            suspect_callee(inquiry, str_intern_n(start, (size_t)(at - start)));
        if (!*at)
            break;
    }
}

/* Cheaper than trying every constructor, and it finds those that a dataclass generates. */
static void suspect_classes_with(Inquiry *inquiry, Str keyword) {
    const Answer *answer = inquiry_holders(inquiry, keyword);
    FOR_EACH (match, answer->matches) {
        bool is_own = match->member && match->kind == ENTITY_CLASS;
        Str class = is_own ? match->name : python_parent(match->name);
        if (match_is_python(match) && class &&
            (is_own || !match->member || ends_with(match->name, ".__init__")))
            suspect_callee(inquiry, class);
    }
}

void suspect_python_call(Inquiry *inquiry) {
    const Failure *failure = inquiry->failure;
    Str callee = failure->name;
    if (word_in(python_leaf(callee), "__init__ __new__") && python_parent(callee))
        callee = python_parent(callee);
    else if (str_equal(callee, "__init__"))
        suspect_called_classes(inquiry);
    if (!inquiry->suspects.count && str_equal(callee, "__init__"))
        suspect_classes_with(inquiry, failure->member);
    if (!inquiry->suspects.count)
        suspect_callee(inquiry, callee);
    FOR_EACH (suspect, inquiry->suspects) {
        (*suspect)->diagnosis.member = failure->member;
        (*suspect)->diagnosis.member_kind = MEMBER_PARAMETER;
    }
}
