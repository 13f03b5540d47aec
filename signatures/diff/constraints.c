/* Compares constraints as text. Whether one implies another is known only where terms of an && or
 * an
 * || came or went. */
#include "signatures/diff/conditions.h"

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

void compare_constraints(Comparison *comparison, Pair pair) {
    Str old = constraint_of(pair.old), new = constraint_of(pair.new);
    if (old == new)
        return;
    bool is_relaxed = !new || (old && implies(old, new, 0));
    comparison_record(comparison,
                      is_relaxed ? CHANGE_CONSTRAINT_RELAXED : CHANGE_CONSTRAINT_CHANGED, pair);
}
