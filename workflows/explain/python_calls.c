/* Calls that Python, a binding or an operator's schema refuses. */
#include "workflows/explain/python_evidence.h"

#include "signatures/model/operator.h"
#include "signatures/model/spell.h"
#include "support/text.h"
#include "workflows/explain/python_shortlist.h"

#include <string.h>

/* A message counts the object of a bound method among the arguments. */
static size_t positional_given(const Failure *failure, const Entity *declarer) {
    bool has_self = declarer->space == SPACE_PYTHON &&
                    (declarer->kind == ENTITY_CLASS || (declarer->owner && !HAS(declarer, STATIC)));
    return failure->count - (has_self && failure->count && !failure->omits_self);
}

static Fit try_missing(const Failure *failure, MemberList parameters) {
    if (!failure->words.count && !failure->keyword_only)
        return FIT_UNKNOWN;
    size_t missing = 0;
    FOR_EACH (parameter, parameters) {
        /* What is keyword-only in the failing release may have come by position in this one. */
        if ((failure->keyword_only && !HAS(parameter, KEYWORD_ONLY)) ||
            (failure->words.count && !str_vec_contains(&failure->words, parameter->name)))
            continue;
        PythonCall call = {
            .more_positional = true, .more_keywords = true, .omitted = {&parameter->name, 1}};
        missing += python_bind(parameters, &call).cause == CAUSE_ARGUMENT_MISSING;
    }
    return !missing ? FIT_WORKS : missing >= failure->count ? FIT_FAILS : FIT_FAILS_OTHERWISE;
}

static Fit try_type(Str given, const Member *parameter) {
    if (!parameter || !parameter->type || !given)
        return parameter ? FIT_UNKNOWN : FIT_FAILS_OTHERWISE;
    Str type = spell_type(parameter->type, NULL);
    if (starts_with(given, "NoneType"))
        return works_if(ends_with(type, "?") || strstr(type, "Optional") || strstr(type, "None") ||
                        str_equal(parameter->value, "None"));
    return works_if(strcasestr(type, given) || operator_type_takes(str_before(type, "?["), given));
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

static Fit try_incompatible(const Failure *failure, const Overload *overload) {
    PythonCall call = {.positional = positional_given(failure, overload->declarer),
                       .keywords = LIST_OF(failure->words)};
    if (failure->is_uncounted)
        return FIT_UNKNOWN;
    /* The listed overload takes that many, so it refused their types, which are not checked. */
    if (failure->listed && call.positional == failure->listed && !call.keywords.count)
        return FIT_UNKNOWN;
    return works_if(!python_bind(overload->parameters, &call).cause);
}

/* Without the statement, a function that takes some keyword may take those that were given. */
static Fit try_keywords(const Failure *failure, MemberList parameters) {
    PythonCall call = {
        .more_positional = true, .more_keywords = true, .keywords = LIST_OF(failure->words)};
    FOR_EACH (parameter, parameters)
        if (parameter_has_keyword(parameter) || HAS(parameter, VAR_KEYWORD))
            return python_bind(parameters, &call).cause ? FIT_FAILS_OTHERWISE : FIT_WORKS;
    return FIT_FAILS;
}

/* Binds as much of the call as the message reveals. */
static Fit try_overload(const Failure *failure, const Overload *overload, size_t earliest) {
    MemberList parameters = overload->parameters;
    const Member *named =
        failure->member ? parameter_for_keyword(parameters, failure->member) : NULL;
    PythonCall call = {.more_positional = true, .more_keywords = true};
    switch (failure->kind) {
    case FAILURE_UNEXPECTED_KEYWORD:
    case FAILURE_MULTIPLE_VALUES: {
        bool is_twice = failure->kind == FAILURE_MULTIPLE_VALUES;
        call.keywords = (StrList){&failure->member, 1};
        call.positional = is_twice ? earliest + 1 : 0;
        Fit fit = fit_of(python_bind(parameters, &call),
                         is_twice ? CAUSE_ARGUMENT_TWICE : CAUSE_KEYWORD_UNKNOWN);
        /* What **kwargs takes may be passed on, and refused there. */
        return fit == FIT_WORKS && !named ? FIT_UNKNOWN : fit;
    }
    case FAILURE_NO_KEYWORDS:
        return try_keywords(failure, parameters);
    case FAILURE_MISSING_ARGUMENTS:
        return try_missing(failure, parameters);
    case FAILURE_SURPLUS_ARGUMENTS:
        call.positional = positional_given(failure, overload->declarer);
        return fit_of(python_bind(parameters, &call), CAUSE_ARGUMENT_COUNT);
    case FAILURE_ARGUMENT_TYPE:
        return try_type(failure->given_type, named);
    default:
        return try_incompatible(failure, overload);
    }
}

Str spell_call(Str name, MemberList parameters, bool with_types) {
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
        /* What follows is taken by the function that the keywords are handed to. */
        if (HAS(parameter, HANDED_ON))
            break;
        if (parameter->value)
            text_printf(&call, "=%s", parameter->value);
        if (HAS(parameter, POSITIONAL_ONLY) &&
            (parameter == &VEC_LAST(parameters) || !HAS(parameter + 1, POSITIONAL_ONLY)))
            text_add(&call, ", /");
    }
    return str_format("%s(%s)", python_leaf(name), text_string(&call));
}

static void find_operators(const ReleaseView *view, Str name, OverloadVec *overloads) {
    AUTO_VEC EntityRefs found = {0};
    view_named(view, SPACE_OPERATOR, name, &found);
    if (!found.count)
        view_named(view, SPACE_BINARY_OPERATOR, name, &found);
    FOR_EACH (overload, found)
        if ((*overload)->type)
            VEC_PUSH(overloads, (Overload){*overload, (*overload)->members});
}

static bool has_overloads(const Entity *entity) {
    return !HAS(entity, OPAQUE) &&
           (entity->kind == ENTITY_FUNCTION || entity->kind == ENTITY_CLASS);
}

static OverloadVec overloads_in(CauseSearch *search, const Candidate *candidate, size_t index) {
    const ReleaseView *view = &candidate->history->releases.items[index];
    OverloadVec overloads = {0};
    if (!match_is_python(candidate->match)) {
        find_operators(view, candidate->match->name, &overloads);
        return overloads;
    }
    Resolution callee = candidate_resolve(candidate, index);
    const Entity *entity = callee.reach == REACH_FOUND && !callee.field ? callee.entity : NULL;
    if (entity && has_overloads(entity))
        python_overloads(view_python(view), entity, &search->arena, &overloads);
    return overloads;
}

static size_t earliest_position(CauseSearch *search, const Candidate *candidate) {
    size_t earliest = SIZE_MAX;
    for (size_t i = 0; i < candidate->history->releases.count; i++) {
        AUTO_VEC OverloadVec overloads = overloads_in(search, candidate, i);
        FOR_EACH (overload, overloads) {
            size_t position = position_of(overload->parameters, search->failure->member);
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

static bool is_listed_release(CauseSearch *search, const Candidate *candidate, size_t index) {
    AUTO_VEC OverloadVec overloads = overloads_in(search, candidate, index);
    return overloads.count == 1 && overloads.items->parameters.count == search->failure->listed;
}

/* The parameters that a message lists tell which releases can have given it. */
static void narrow_to_listed(CauseSearch *search, Candidate *candidate) {
    size_t count = candidate->history->releases.count;
    bool *is_listed = arena_alloc(&search->arena, count * sizeof *is_listed), any = false;
    for (size_t i = 0; i < count; i++)
        any |= is_listed[i] = is_listed_release(search, candidate, i);
    for (size_t i = 0; any && i < count; i++) {
        if (!is_listed[i] && candidate->fits[i] == FIT_FAILS)
            candidate->fits[i] = FIT_FAILS_OTHERWISE;
        else if (is_listed[i] && candidate->fits[i] == FIT_UNKNOWN && search->failure->is_uncounted)
            candidate->fits[i] = FIT_FAILS;
    }
}

static void try_releases(CauseSearch *search, Candidate *candidate) {
    const Failure *failure = search->failure;
    size_t earliest =
        failure->kind == FAILURE_MULTIPLE_VALUES ? earliest_position(search, candidate) : 0;
    for (size_t i = 0; i < candidate->history->releases.count; i++) {
        AUTO_VEC OverloadVec overloads = overloads_in(search, candidate, i);
        FOR_EACH (overload, overloads) {
            Fit fit = HAS(overload->declarer, OPAQUE) ? FIT_UNKNOWN
                                                      : try_overload(failure, overload, earliest);
            /* The error shows which branch of the package's `if` ran. */
            bool wins = HAS(overload->declarer, ALTERNATIVE)
                            ? fit == FIT_FAILS
                            : fit == FIT_WORKS && candidate->fits[i] != FIT_WORKS;
            if (overload != overloads.items && !wins)
                continue;
            candidate->fits[i] = fit;
            if (failure->kind == FAILURE_UNEXPECTED_KEYWORD)
                candidate->look_alikes[i] = look_alike(overload->parameters, failure->member);
            else
                candidate->spellings[i] = spell_call(candidate->match->name, overload->parameters,
                                                     failure->kind == FAILURE_ARGUMENT_TYPE);
        }
    }
    if (failure->listed)
        narrow_to_listed(search, candidate);
    /* Such a call is also refused for the types of its arguments, which are not checked. */
    if (failure->kind == FAILURE_INCOMPATIBLE_CALL && !candidate_has(candidate, FIT_FAILS))
        candidate_forget(candidate, FIT_WORKS);
}

static bool is_callee(const Match *match) {
    if (match->kind != ENTITY_FUNCTION && match->kind != ENTITY_CLASS)
        return false;
    return match_is_python(match) || match_is_in(match, SPACE_OPERATOR);
}

static void try_callees(CauseSearch *search, Str callee) {
    const Answer *answer = search_when(search, callee);
    FOR_EACH (match, answer->matches)
        if (is_callee(match) && !match->member)
            try_releases(search,
                         candidate_of_match(search, match, FIT_UNKNOWN, FIT_FAILS_OTHERWISE));
}

/* Returns whether the statement names any of the candidates from `first` on. */
static bool mark_named(CauseSearch *search, size_t first, const Mention *call) {
    bool any = false;
    for (size_t i = first; i < search->candidates.count; i++) {
        Candidate *candidate = search->candidates.items[i];
        any |= candidate->is_named = mention_names(search, call, candidate);
    }
    return any;
}

/* As a decorator does in "return function(*args, **kwargs)". */
static bool only_passes_on(Str statement) {
    for (Mention call = {0}; statement_next(statement, &call);)
        if (mention_is_call(&call))
            return !is_upper(*call.leaf) && !str_equal(call.leaf, "super") &&
                   (starts_with(call.end, "(*args") || starts_with(call.end, "(self, *"));
    return false;
}

/* The frame that made the call, which may have gone through decorators; or SIZE_MAX. */
static size_t calling_frame(const Failure *failure) {
    size_t frame = failure->statements.count;
    Mention call;
    if (statement_find_call(failure->statement, python_leaf(failure->name), &call))
        return frame - 1;
    while (frame > 1 && only_passes_on(failure->statements.items[frame - 1]))
        frame--;
    return frame - 1;
}

static Str calling_statement(const Failure *failure) {
    size_t frame = calling_frame(failure);
    return frame == SIZE_MAX ? failure->statement : failure->statements.items[frame];
}

static void try_signatures(const Failure *failure, AttemptVec *attempts) {
    AUTO(arena_free) Arena arena = {0};
    size_t earliest = SIZE_MAX;
    for (size_t i = 0; failure->kind == FAILURE_MULTIPLE_VALUES && i < attempts->count; i++) {
        size_t position = position_of(attempts->items[i].callee->members, failure->member);
        earliest = position < earliest ? position : earliest;
    }
    FOR_EACH (attempt, *attempts) {
        AUTO_VEC OverloadVec overloads = {0};
        if (has_overloads(attempt->callee))
            python_overloads(view_python(&attempt->release), attempt->callee, &arena, &overloads);
        FOR_EACH (overload, overloads)
            if (attempt->fit != FIT_WORKS)
                attempt->fit = try_overload(failure, overload, earliest);
    }
}

/* `call` is where the statement spells it, or NULL. */
static void try_named_callee(CauseSearch *search, Str callee, const Mention *call) {
    const Failure *failure = search->failure;
    size_t known = search->candidates.count;
    /* The keyword's own history follows the callee through moves, and knows what replaces it. */
    bool by_keyword = failure->kind == FAILURE_UNEXPECTED_KEYWORD;
    const Answer *answer =
        search_when(search, by_keyword ? str_format("%s(%s)", callee, failure->member) : NULL);
    FOR_EACH (match, answer->matches)
        if (is_callee(match) && match->member)
            try_releases(search, candidate_of_match(search, match, FIT_WORKS, FIT_FAILS_OTHERWISE));
    size_t with_keyword = search->candidates.count;
    if (call && mark_named(search, known, call))
        return;
    /* The one that the statement names may have the keyword in no stored release. */
    bool may_be_named = call && python_parent(call->chain) && !starts_with(call->chain, "self.");
    if (with_keyword == known || may_be_named)
        try_callees(search, callee);
    if (call)
        mark_named(search, with_keyword, call);
    if (with_keyword > known)
        candidates_filter(search, with_keyword, candidate_is_named);
}

static void find_callee(CauseSearch *search, Str callee) {
    const Failure *failure = search->failure;
    Mention call;
    bool is_spelled = statement_find_call(calling_statement(failure), python_leaf(callee), &call);
    Str path = is_spelled && !python_parent(callee) ? mention_path(search, &call) : NULL;
    callee = path ? path : callee;
    if (callee == failure->name && !python_parent(callee) && !search_may_repeat(search))
        return;
    AUTO(map_free) Map unlikely = {0};
    shortlist_callees(search, callee, try_signatures, &unlikely);
    search->without_paths = &unlikely;
    try_named_callee(search, callee, is_spelled ? &call : NULL);
    search->without_paths = NULL;
}

static bool is_stored_frame(const CauseSearch *search, size_t frame) {
    FOR_EACH (history, *search->histories)
        if (frame != SIZE_MAX && frame_module(history, search->failure->frames.items[frame]))
            return true;
    return false;
}

static void find_foreign_bases(CauseSearch *search, Str class) {
    AUTO_VEC StrVec bases = {0};
    const Answer *answer = search_when(search, class);
    FOR_EACH (match, answer->matches)
        if (match_is_python(match) && match->kind == ENTITY_CLASS)
            add_foreign_bases(search_history(search, match), match->name, &bases);
    FOR_EACH (base, bases)
        if (python_parent(*base))
            find_callee(search, *base);
}

/* Before Python 3.10 a message says "__init__()", and only a statement names the class. Returns
 * whether that is surely no subclass of the user's, whose base might be any class. */
static bool find_called_classes(CauseSearch *search) {
    const Failure *failure = search->failure;
    Str statement = calling_statement(failure);
    size_t frame = calling_frame(failure), outer = frame;
    while (outer != SIZE_MAX && outer && starts_with(statement, "super("))
        statement = failure->statements.items[--outer];
    bool is_spelled = false;
    for (Mention call = {0}; statement_next(statement, &call);) {
        if (!mention_is_call(&call) || !is_upper(*call.leaf))
            continue;
        is_spelled = true;
        find_callee(search, call.leaf);
        if (!search_is_explained(search))
            find_foreign_bases(search, call.leaf);
    }
    return is_spelled && is_stored_frame(search, frame);
}

/* Cheaper than trying every constructor, and it finds those that a dataclass generates. */
static void find_classes_with(CauseSearch *search, Str keyword) {
    const Answer *answer = search_holders(search, keyword);
    FOR_EACH (match, answer->matches) {
        bool is_own = match->member && match->kind == ENTITY_CLASS;
        Str class = is_own ? match->name : python_parent(match->name);
        if (match_is_python(match) && class &&
            (is_own || !match->member || ends_with(match->name, ".__init__")))
            find_callee(search, class);
    }
}

void find_python_callees(CauseSearch *search) {
    const Failure *failure = search->failure;
    Str callee = failure->name;
    if (failure->kind == FAILURE_NO_CONSTRUCTOR) {
        find_lost_constructors(search);
        return;
    }
    bool is_classless = word_in(callee, "__init__ __new__");
    if (word_in(python_leaf(callee), "__init__ __new__") && !is_classless)
        callee = python_parent(callee);
    if (is_classless && find_called_classes(search) && !search->candidates.count)
        return;
    if (!search->candidates.count && is_classless && search_may_scan(search))
        find_classes_with(search, failure->member);
    /* No constructor has the parameter, so trying each of them would tell nothing. */
    if (!search->candidates.count && !(is_classless && failure->member))
        find_callee(search, callee);
    FOR_EACH (candidate, search->candidates) {
        (*candidate)->diagnosis.member = failure->member;
        (*candidate)->diagnosis.member_kind = MEMBER_PARAMETER;
    }
    if (failure->kind == FAILURE_UNEXPECTED_KEYWORD || failure->kind == FAILURE_SURPLUS_ARGUMENTS ||
        failure->kind == FAILURE_MISSING_ARGUMENTS)
        find_overridden_methods(search);
    if (failure->kind == FAILURE_UNEXPECTED_KEYWORD && !search_is_explained(search))
        find_forwarding_callers(search);
}
