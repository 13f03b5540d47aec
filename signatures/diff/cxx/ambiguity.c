/*
 * Tries evident calls against the old and the new overloads of a name: those that pass what an old
 * overload declares, with literals where users write them. A call is reported only if it surely
 * chose that overload, and surely fits two equally well now.
 */
#include "signatures/diff/cxx/passes.h"
#include "signatures/model/spell.h"
#include "support/text.h"

/* Bounds the work for one name, which grows with the square of each. */
enum { MOST_OVERLOADS = 48, MOST_ARGUMENTS = 16 };

/* The ranks of C++'s implicit conversions, best first. */
typedef enum Rank { RANK_EXACT, RANK_PROMOTION, RANK_CONVERSION, RANK_USER, RANK_NONE } Rank;

typedef enum Literal {
    LITERAL_NONE, /* a value of the parameter's own type */
    LITERAL_ONE,
    LITERAL_ZERO,
    LITERAL_REAL,
    LITERAL_NULLPTR,
    LITERAL_TEXT,
    LITERAL_COUNT,
} Literal;

static const struct {
    const char *text, *type;
} literals[LITERAL_COUNT] = {
    [LITERAL_ONE] = {"1", "int"},          [LITERAL_ZERO] = {"0", "int"},
    [LITERAL_REAL] = {"1.0", "double"},    [LITERAL_NULLPTR] = {"nullptr", "std::nullptr_t"},
    [LITERAL_TEXT] = {"\"text\"", "char"},
};

typedef struct Call {
    const Comparison *comparison;
    const Entity *callee; /* the old overload that it is written for */
    MemberList passed;    /* the parameters that get an argument */
    Literal literals[MOST_ARGUMENTS];
} Call;

/* How a call fits one overload. */
typedef struct Fit {
    const Entity *function;
    bool is_sure;                   /* if not, `ranks` are the best that they could be */
    Rank ranks[MOST_ARGUMENTS + 1]; /* the object comes after the arguments */
} Fit;

typedef VEC(Fit) FitVec;

static const Type *resolved(const Comparison *comparison, const Type *type) {
    return snapshot_resolve_type(comparison->new, comparison->space, type);
}

static bool is_reference(const Type *type) {
    return type->kind == TYPE_REFERENCE || type->kind == TYPE_RVALUE_REFERENCE;
}

/* The type of the value that a parameter takes, however it binds. */
static const Type *value_type(const Comparison *comparison, const Type *type) {
    type = resolved(comparison, type);
    return is_reference(type) ? resolved(comparison, type->inner) : type;
}

static const Type *literal_type(Literal literal) {
    const Type *type = type_builtin(literals[literal].type);
    return literal == LITERAL_TEXT
               ? type_indirect(TYPE_POINTER, type_qualified(type, QUALIFIER_CONST))
               : type;
}

static bool is_named(const Type *type, const char *builtin) {
    return type->kind == TYPE_BUILTIN && str_equal(type->name, builtin);
}

/* Whether users would write the literal for such a parameter. */
static bool is_evident(const Comparison *comparison, Literal literal, const Type *parameter) {
    const Type *type = value_type(comparison, parameter);
    Arithmetic arithmetic = type_arithmetic(comparison, SIDE_NEW, type);
    if (literal == LITERAL_TEXT)
        return (type->kind != TYPE_POINTER ||
                is_named(resolved(comparison, type->inner), "char")) &&
               argument_converts(comparison, literal_type(literal), parameter);
    if (type->kind == TYPE_POINTER)
        return literal == LITERAL_NULLPTR || literal == LITERAL_ZERO;
    if (literal == LITERAL_REAL)
        return arithmetic == ARITHMETIC_FLOAT;
    return literal != LITERAL_NULLPTR && arithmetic > ARITHMETIC_BOOL && !is_named(type, "char");
}

static bool is_promoted(const Comparison *comparison, const Type *from, const Type *to) {
    if (is_named(to, "double"))
        return is_named(from, "float");
    return is_named(to, "int") &&
           (from->kind == TYPE_ENUM || type_size(comparison, SIDE_NEW, from) < sizeof(int));
}

/* Whether snapshots show every conversion from or to the type. */
static bool is_plain(const Type *type) {
    return type->kind == TYPE_BUILTIN || type->kind == TYPE_POINTER || type->kind == TYPE_ENUM;
}

static Rank rank_of(const Call *call, size_t index, const Type *parameter, Fit *fit) {
    const Comparison *comparison = call->comparison;
    Literal literal = call->literals[index];
    const Type *argument = literal ? literal_type(literal) : call->passed.items[index].type;
    const Type *from = value_type(comparison, argument), *to = value_type(comparison, parameter);
    const Type *binding = resolved(comparison, parameter);
    if (literal && binding->kind == TYPE_RVALUE_REFERENCE)
        parameter = to;
    if (HAS(fit->function, TEMPLATE) && to->kind != TYPE_BUILTIN) {
        fit->is_sure = false;
        return RANK_EXACT;
    }
    bool converts = argument_converts(comparison, argument, parameter);
    if (from == to || expands_alike(comparison, from, to))
        return converts ? RANK_EXACT : RANK_NONE;
    if (converts && is_plain(from) && to->kind == TYPE_BUILTIN)
        return is_promoted(comparison, from, to) ? RANK_PROMOTION : RANK_CONVERSION;
    bool is_null = literal == LITERAL_ZERO || literal == LITERAL_NULLPTR;
    if (is_null && (to->kind == TYPE_POINTER || is_named(to, "std::nullptr_t")))
        return argument_converts(comparison, to, parameter) ? RANK_CONVERSION : RANK_NONE;
    if (converts && literal && !is_plain(to))
        return RANK_USER;
    if (!converts && is_plain(from) && is_plain(to) &&
        !(from->kind == TYPE_POINTER && is_named(to, "bool")))
        return RANK_NONE;
    /* What is left turns on the members of classes, or on the order among pointer conversions. */
    fit->is_sure = false;
    return literal && (to->kind == TYPE_STRUCT || to->kind == TYPE_UNION) ? RANK_USER
           : is_plain(to) || to->kind == TYPE_STRUCT                      ? RANK_CONVERSION
                                                                          : RANK_EXACT;
}

/* False if the function cannot take the call. */
static bool try_call(const Call *call, const Entity *function, Fit *fit) {
    MemberList parameters = members_of_kind(function, MEMBER_PARAMETER);
    size_t count = call->passed.count;
    Flags binding =
        FLAGS(FLAG_LVALUE_THIS, FLAG_RVALUE_THIS, FLAG_VOLATILE_THIS, FLAG_HIDDEN_FRIEND);
    *fit = (Fit){.function = function,
                 .is_sure = !HAS(function, TEMPLATE) &&
                            flags_equal(flags_among(function->flags, binding),
                                        flags_among(call->callee->flags, binding))};
    if (function->kind != ENTITY_FUNCTION ||
        (!HAS(function, TEMPLATE) &&
         (parameters.count < count ||
          (parameters.count > count && !parameters.items[count].value))))
        return false;
    if (!HAS(function, STATIC) && !HAS(call->callee, STATIC) &&
        HAS(function, CONST_THIS) != HAS(call->callee, CONST_THIS))
        fit->ranks[count] = HAS(function, CONST_THIS) ? RANK_PROMOTION : RANK_NONE;
    for (size_t i = 0; i < count && i < parameters.count; i++) {
        const Type *type = parameters.items[i].type;
        if (!type || (fit->ranks[i] = rank_of(call, i, type, fit)) == RANK_NONE)
            return false;
    }
    return fit->ranks[count] != RANK_NONE;
}

static FitVec fits_among(const Call *call, EntityList functions) {
    FitVec fits = {0};
    Fit fit;
    FOR_EACH (function, functions)
        if (try_call(call, function, &fit))
            VEC_PUSH(&fits, fit);
    return fits;
}

static bool beats(const Call *call, const Fit *fit, const Fit *other) {
    bool is_better = !HAS(fit->function, TEMPLATE) && HAS(other->function, TEMPLATE);
    for (size_t i = 0; i <= call->passed.count; i++) {
        if (fit->ranks[i] > other->ranks[i])
            return false;
        is_better |= fit->ranks[i] < other->ranks[i];
    }
    return is_better;
}

/* Whether equal ranks make a tie. They need not for two kinds of reference, and two declarations
 * with the same types are one function. */
static bool can_tie(const Call *call, const Entity *left, const Entity *right) {
    MemberList one = members_of_kind(left, MEMBER_PARAMETER);
    MemberList other = members_of_kind(right, MEMBER_PARAMETER);
    bool differ = one.count != other.count;
    for (size_t i = 0; i < one.count && i < other.count; i++) {
        if (!one.items[i].type || !other.items[i].type)
            return false;
        const Type *first = resolved(call->comparison, one.items[i].type);
        const Type *second = resolved(call->comparison, other.items[i].type);
        if (first == second || expands_alike(call->comparison, first, second))
            continue;
        differ = true;
        if (i < call->passed.count && is_reference(first) && is_reference(second) &&
            (first->kind != second->kind || !call->literals[i]))
            return false;
    }
    return differ;
}

static bool chose_its_callee(const Call *call, EntityList old) {
    Fit own;
    if (!try_call(call, call->callee, &own) || !own.is_sure)
        return false;
    AUTO_VEC FitVec fits = fits_among(call, old);
    FOR_EACH (other, fits)
        if (other->function != call->callee && !beats(call, &own, other))
            return false;
    return true;
}

/* An overload that ties with `kept`, while no third may beat both; NULL if there is none. */
static const Entity *rival_of(const Call *call, const Entity *kept, EntityList new) {
    Fit own;
    if (!try_call(call, kept, &own) || !own.is_sure)
        return NULL;
    AUTO_VEC FitVec fits = fits_among(call, new);
    FOR_EACH (rival, fits) {
        if (rival->function == kept || !rival->is_sure || beats(call, &own, rival) ||
            beats(call, rival, &own) || !can_tie(call, kept, rival->function))
            continue;
        bool is_settled = false;
        FOR_EACH (third, fits)
            is_settled |= (beats(call, third, &own) || !can_tie(call, third->function, kept)) &&
                          third->function != kept && third != rival && !beats(call, rival, third);
        if (!is_settled)
            return rival->function;
    }
    return NULL;
}

static Str spell_call(const Call *call) {
    AUTO(text_free) Text text = {0};
    text_printf(&text, "%s(", call->callee->name);
    for (size_t i = 0; i < call->passed.count; i++) {
        const Member *parameter = &call->passed.items[i];
        text_printf(&text, "%s%s", i ? ", " : "",
                    call->literals[i]                     ? literals[call->literals[i]].text
                    : parameter->name && *parameter->name ? parameter->name
                                                          : spell_type(parameter->type, NULL));
    }
    text_add_char(&text, ')');
    return text_intern(&text);
}

typedef struct Search {
    Comparison *comparison;
    EntityList old, new;
    const Entity *kept; /* the callee in the new release */
} Search;

static bool record_if_ambiguous(const Search *search, const Call *call) {
    const Entity *rival = rival_of(call, search->kept, search->new);
    if (!rival || !chose_its_callee(call, search->old))
        return false;
    Change *change = comparison_record(search->comparison, CHANGE_CALL_AMBIGUOUS,
                                       (Pair){.old = call->callee, .new = rival});
    change->before = str_format("%s calls %s", spell_call(call), change->before);
    change->after = str_format("%s also fits %s", spell_call(call), change->after);
    return true;
}

/* Tries no literal, then each literal in each place, and in all places that suit it. */
static bool try_literals(const Search *search, Call call) {
    if (record_if_ambiguous(search, &call))
        return true;
    for (Literal literal = LITERAL_ONE; literal < LITERAL_COUNT; literal++) {
        Call everywhere = call;
        size_t places = 0;
        for (size_t i = 0; i < call.passed.count; i++) {
            if (!is_evident(call.comparison, literal, call.passed.items[i].type))
                continue;
            Call once = call;
            once.literals[i] = everywhere.literals[i] = literal;
            places++;
            if (record_if_ambiguous(search, &once))
                return true;
        }
        if (places > 1 && record_if_ambiguous(search, &everywhere))
            return true;
    }
    return false;
}

static bool try_calls_of(const Search *search, const Entity *callee) {
    Call call = {search->comparison, callee, members_of_kind(callee, MEMBER_PARAMETER), {0}};
    FOR_EACH (parameter, call.passed)
        if (!parameter->type)
            return false;
    for (;; call.passed.count--) {
        if (call.passed.count <= MOST_ARGUMENTS && try_literals(search, call))
            return true;
        if (!call.passed.count || !VEC_LAST(call.passed).value)
            return false;
    }
}

static bool are_equal(EntityList old, EntityList new) {
    bool equal = old.count == new.count;
    for (size_t i = 0; equal && i < old.count; i++)
        equal = entity_equal(&old.items[i], &new.items[i]);
    return equal;
}

/* Operators are left out, since those of other scopes take part in their calls. */
void find_ambiguous_call(Comparison *comparison, EntityList old, EntityList new) {
    if (comparison->space != SPACE_SOURCE || new.count < 2 || new.count > MOST_OVERLOADS ||
        old.count > MOST_OVERLOADS || starts_with(cxx_leaf(new.items->name), "operator") ||
        are_equal(old, new))
        return;
    FOR_EACH (function, new)
        if (HAS(function, UNREADABLE))
            return;
    Search search = {comparison, old, new, NULL};
    FOR_EACH (callee, old) {
        if (callee->kind != ENTITY_FUNCTION ||
            flags_overlap(callee->flags, FLAGS(FLAG_PRIVATE, FLAG_ACCESS_PRIVATE, FLAG_DELETED,
                                               FLAG_TEMPLATE, FLAG_UNREADABLE)))
            continue;
        search.kept = snapshot_find(comparison->new, SPACE_SOURCE, callee->name, callee->overload);
        if (search.kept && try_calls_of(&search, callee))
            return;
    }
}
