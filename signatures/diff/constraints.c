/* Compares constraints as text. Whether one implies another is known only where terms of an &&, of
 * an || or of a requires-expression came or went. */
#include "signatures/diff/conditions.h"

#include "signatures/model/cxx/names.h"

#include <string.h>

static const char *closing_bracket(const char *at) {
    for (int depth = 0; *at; at++) {
        depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
        if (!depth)
            return at;
    }
    return at - 1;
}

static Str without_parentheses(const char *start, const char *end) {
    while (end - start > 1 && *start == '(' && closing_bracket(start) == end - 1)
        start++, end--;
    return str_trimmed(start, end);
}

/* Appends the operands of the outermost `connective`, or the whole text if there is none. */
static void split(Str text, const char *connective, StrVec *terms) {
    const char *start = text, *at = text;
    for (; *at; at++) {
        if (strchr("([{", *at)) {
            at = closing_bracket(at);
        } else if (starts_with(at, connective)) {
            VEC_PUSH(terms, without_parentheses(start, at));
            start = ++at + 1;
        }
    }
    VEC_PUSH(terms, without_parentheses(start, at));
}

/* `requires(T t) { a; b; }` is `requires(T t) { a; } && requires(T t) { b; }`. */
static void split_requirements(Str text, StrVec *terms) {
    const char *body = starts_with(text, "requires") ? text + strlen("requires") : "";
    body = *body == '(' ? closing_bracket(body) + 1 : body;
    if (*body != '{' || closing_bracket(body)[1])
        return;
    int head = (int)(body + 1 - text);
    for (const char *start = body + 1, *at = start; *at; at++) {
        if (strchr("([{", *at)) {
            at = closing_bracket(at);
        } else if (*at == ';') {
            VEC_PUSH(terms, str_format("%.*s%s;}", head, text, str_trimmed(start, at)));
            start = at + 1;
        }
    }
}

/* Whether all that meets `old` meets `new`. */
static bool implies(Str old, Str new, int depth) {
    enum { DEEPEST = 6, MOST_TERMS = 12 };
    if (old == new)
        return true;
    /* Each step: the side to split, by what, and whether all terms must do or one. */
    static const struct {
        bool is_old, needs_all;
        const char *connective;
    } steps[] = {
        {true, true, "||"}, {false, false, "||"}, {false, true, "&&"}, {true, false, "&&"}};
    for (size_t i = 0; i < COUNT_OF(steps) && depth < DEEPEST; i++) {
        AUTO_VEC StrVec terms = {0};
        split(steps[i].is_old ? old : new, steps[i].connective, &terms);
        if (terms.count == 1 && *steps[i].connective == '&')
            split_requirements(terms.items[--terms.count], &terms);
        if (terms.count < 2 || terms.count > MOST_TERMS)
            continue;
        size_t fitting = 0;
        FOR_EACH (term, terms)
            fitting +=
                steps[i].is_old ? implies(*term, new, depth + 1) : implies(old, *term, depth + 1);
        return steps[i].needs_all ? fitting == terms.count : fitting > 0;
    }
    return false;
}

static Str constraint_of(const Entity *entity) {
    MemberList constraints = members_of_kind(entity, MEMBER_CONSTRAINT);
    Str text = constraints.count ? constraints.items->name : NULL;
    return text ? without_parentheses(text, text + str_length(text)) : NULL;
}

/* Whether a public template's constraint names the concept, itself or through other concepts. */
static bool constrains_users(const Snapshot *release, const Entity *concept) {
    AUTO(map_free) Map seen = {0};
    AUTO_VEC EntityRefs pending = {0};
    VEC_PUSH(&pending, concept);
    while (pending.count) {
        Str use = str_format("%s<", cxx_leaf(pending.items[--pending.count]->name));
        FOR_EACH (entity, release->spaces[SPACE_SOURCE]) {
            const Member *last = entity->members.count ? &VEC_LAST(entity->members) : NULL;
            const char *text = last && last->kind == MEMBER_CONSTRAINT ? last->name : NULL;
            const char *at = text ? strstr(text, use) : NULL;
            if (!at || (at > text && is_identifier_char(at[-1])))
                continue;
            if (!HAS(entity, PRIVATE) && !HAS(entity, ACCESS_PRIVATE))
                return true;
            if (HAS(entity, CONCEPT) && map_add(&seen, entity))
                VEC_PUSH(&pending, entity);
        }
    }
    return false;
}

void compare_constraints(Comparison *comparison, Pair pair) {
    Str old = constraint_of(pair.old), new = constraint_of(pair.new);
    bool is_relaxed = !new || (old && implies(old, new, 0));
    if (old == new || (is_relaxed && new &&implies(new, old, 0)))
        return;
    Change *change = comparison_record(
        comparison, is_relaxed ? CHANGE_CONSTRAINT_RELAXED : CHANGE_CONSTRAINT_CHANGED, pair);
    if (!change->is_public && !is_relaxed && HAS(pair.old, CONCEPT))
        change->is_public = constrains_users(comparison->old, pair.old);
}

/* Replaces the placeholder at the heart of `type` by `name`, and sets `concept` to the text before
 * it. NULL if the type has none. */
static const Type *without_placeholder(const Type *type, Str name, Str *concept, bool *is_pack) {
    if (type && (type_is_indirect(type) || type->kind == TYPE_QUALIFIED)) {
        const Type *inner = without_placeholder(type->inner, name, concept, is_pack);
        if (!inner)
            return NULL;
        return type_is_indirect(type) ? type_indirect(type->kind, inner)
                                      : type_qualified(inner, type->qualifiers);
    }
    const char *at = type && type->kind == TYPE_VERBATIM ? strstr(type->name, "auto") : NULL;
    if (!at || (at > type->name && at[-1] != ' ') || is_identifier_char(at[strlen("auto")]))
        return NULL;
    const char *start = type->name + (starts_with(type->name, "const ") ? strlen("const ") : 0);
    *concept = str_trimmed(start, at);
    *is_pack = ends_with(at, "...");
    Str text =
        str_format("%.*s%s%s", (int)(start - type->name), type->name, name, at + strlen("auto"));
    return type_named(TYPE_VERBATIM, text);
}

const Entity *with_invented_parameters(Comparison *comparison, const Entity *function) {
    if (!HAS(function, TEMPLATE))
        return function;
    AUTO_VEC MemberVec members = {0};
    AUTO_VEC MemberVec ordinary = {0};
    MemberList declared = members_of_kind(function, MEMBER_TEMPLATE_PARAMETER);
    MemberList parameters = members_of_kind(function, MEMBER_PARAMETER);
    Str constraint = constraint_of(function);
    FOR_EACH (parameter, declared)
        VEC_PUSH(&members, *parameter);
    FOR_EACH (parameter, parameters) {
        Str name = str_format("auto%zu", members.count + 1), concept = NULL;
        bool is_pack = false;
        const Type *type = without_placeholder(parameter->type, name, &concept, &is_pack);
        VEC_PUSH(&ordinary, *parameter);
        if (!type)
            continue;
        VEC_LAST(ordinary).type = type;
        VEC_PUSH(&members, (Member){.kind = MEMBER_TEMPLATE_PARAMETER,
                                    .name = name,
                                    .flags = flag_if(FLAG_VARIADIC, is_pack)});
        if (!*concept)
            continue;
        Str term = cxx_concept_term(concept, members.count);
        constraint = constraint ? str_format("(%s) && %s", constraint, term) : term;
    }
    if (members.count == declared.count)
        return function;
    FOR_EACH (parameter, ordinary)
        VEC_PUSH(&members, *parameter);
    if (constraint)
        VEC_PUSH(&members, (Member){.kind = MEMBER_CONSTRAINT, .name = constraint});
    Arena *arena = &comparison->diff->arena;
    Entity copy = *function;
    copy.members = (MemberList){arena_copy(arena, members.items, members.count * sizeof(Member)),
                                members.count};
    return arena_copy(arena, &copy, sizeof copy);
}
