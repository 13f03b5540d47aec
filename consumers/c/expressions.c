#include "consumers/c/expressions.h"

#include "consumers/c/words.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OPERATORS = 16 };

static const char BUILTIN_WORDS[] = "void bool char short int long float double signed unsigned";

static bool is(const CExpressions *all, size_t index, const char *choices) {
    return c_word_in(all->words, index, choices);
}

static COperand operand_at(const CExpressions *all, size_t index) {
    return index < all->words.count ? all->operands[index] : (COperand){0};
}

CExpression *c_expression_new(const CExpressions *all, CExpression expression) {
    if (expression.kind >= C_ADDRESS && !expression.inner)
        return NULL;
    return arena_copy(all->arena, &expression, sizeof expression);
}

static const CExpression *applied(const CExpressions *all, CExpressionKind kind,
                                  const CExpression *inner) {
    return c_expression_new(all, (CExpression){.kind = kind, .inner = inner});
}

static const CExpression *builtin(const CExpressions *all, const char *name, bool is_null) {
    return c_expression_new(
        all, (CExpression){.kind = C_BUILTIN, .type = type_builtin(name), .is_null = is_null});
}

static const char *integer_name(bool is_unsigned, size_t longs) {
    static const char *const names[2][3] = {
        {"int", "long", "long long"}, {"unsigned int", "unsigned long", "unsigned long long"}};
    return names[is_unsigned][longs < 2 ? longs : 2];
}

/* The words of `long unsigned int` may come in any order. */
static const char *builtin_name(const CExpressions *all, size_t first, size_t last) {
    size_t longs = 0;
    const char *base = "int", *sign = "";
    for (size_t i = first; i <= last; i++) {
        longs += is(all, i, "long");
        if (is(all, i, "signed unsigned"))
            sign = all->words.items[i].text;
        else if (is(all, i, "void bool char short float double"))
            base = all->words.items[i].text;
    }
    if (str_equal(base, "int"))
        return integer_name(*sign == 'u', longs);
    if (*sign == 'u' || (*sign && str_equal(base, "char")))
        return str_format("%s %s", sign, base);
    return longs ? "long double" : base;
}

const CExpression *c_object_of_type(const CExpressions *all, size_t last, size_t *first) {
    if (is(all, last, BUILTIN_WORDS)) {
        for (*first = last; last - *first < LONGEST_NAME && (is(all, *first - 1, BUILTIN_WORDS) ||
                                                             is(all, *first - 1, C_QUALIFIERS));)
            --*first;
        return builtin(all, builtin_name(all, *first, last), false);
    }
    COperand name = operand_at(all, last);
    *first = name.first;
    if (!name.use || all->file->uses.items[name.use - 1].member)
        return name.is_type ? name.value : NULL;
    return c_expression_new(all, (CExpression){.kind = C_OBJECT_OF, .use = name.use - 1});
}

const CExpression *c_object_between(const CExpressions *all, size_t first, size_t end) {
    size_t last = end - 1, start = 0, stars = 0;
    for (; last > first && (is(all, last, "* & &&") || is(all, last, C_QUALIFIERS)); last--)
        stars += is(all, last, "*");
    const CExpression *object = c_object_of_type(all, last, &start);
    while (object && start > first && is(all, start - 1, C_QUALIFIERS " struct union enum class"))
        start--;
    while (stars--)
        object = applied(all, C_ADDRESS, object);
    return start == first ? object : NULL;
}

static const CExpression *number(const CExpressions *all, const char *text) {
    char *suffix = NULL;
    unsigned long long value = strtoull(text, &suffix, 0);
    if (!suffix[strspn(suffix, "uUlL")]) {
        size_t longs = count_char(suffix, 'l') + count_char(suffix, 'L');
        return value > INT_MAX && !longs
                   ? NULL
                   : builtin(all, integer_name(strpbrk(suffix, "uU"), longs), !value);
    }
    strtod(text, &suffix);
    return !*suffix                 ? builtin(all, "double", false)
           : word_in(suffix, "f F") ? builtin(all, "float", false)
                                    : NULL;
}

static const CExpression *literal(const CExpressions *all, const CWord *word) {
    if (word->kind == C_NUMBER)
        return number(all, word->text);
    if (word_in(word->text, "true false"))
        return builtin(all, "bool", false);
    if (*word->text == '\'')
        return builtin(all, "char", false);
    return *word->text == '"' ? applied(all, C_ADDRESS, builtin(all, "char", false)) : NULL;
}

/* `(T) x`, where the last operand starts at `start`. In `(T)(x)` that is the cast's own start. */
static const CExpression *c_style_cast(const CExpressions *all, size_t first, size_t start) {
    size_t close = is(all, first, "(") ? c_expression_end(all->words, first + 1) : SIZE_MAX;
    if (!is(all, close, ")"))
        return NULL;
    return start <= close + 1 + is(all, close + 1, "& * - ~ !")
               ? c_object_between(all, first + 1, close)
               : NULL;
}

static const CExpression *between(const CExpressions *all, size_t first, size_t end, int depth) {
    COperand last = operand_at(all, end - 1);
    if (first >= end || !last.is_present || last.first < first || depth > MOST_OPERATORS)
        return NULL;
    if (last.first == first && last.value)
        return last.is_type || last.value->may_be_function ? NULL : last.value;
    const CExpression *cast = c_style_cast(all, first, last.first);
    if (cast || last.first == first)
        return cast;
    const CExpression *right = between(all, last.first, end, depth + 1);
    size_t sign = last.first - 1;
    if (sign == first && is(all, sign, "& *"))
        return applied(all, is(all, sign, "&") ? C_ADDRESS : C_POINTEE, right);
    if (!right || !is(all, sign, "+ - * / %"))
        return NULL;
    const CExpression *left = sign == first ? right : between(all, first, sign, depth + 1);
    return c_expression_new(all,
                            (CExpression){.kind = C_ARITHMETIC, .inner = left, .other = right});
}

const CExpression *c_expression_between(const CExpressions *all, size_t first, size_t end) {
    return between(all, first, end, 0);
}

static void read_arguments(const CExpressions *all, CUse *use, size_t open) {
    AUTO_VEC VEC(const CExpression *) values = {0};
    size_t end = open + is(all, open + 1, ")");
    while (end == open || is(all, end, ",")) {
        size_t first = end + 1;
        end = c_expression_end(all->words, first);
        if (end - open > LONGEST_CALL)
            return;
        VEC_PUSH(&values, c_expression_between(all, first, end));
    }
    if (!is(all, end, ")"))
        return;
    use->arguments = (int)values.count;
    use->values = arena_copy(all->arena, values.items, values.count * sizeof(const CExpression *));
}

/* Links a member to its object, and carries a callee over its template arguments. */
static void join_use(const CExpressions *all, size_t at) {
    COperand *name = &all->operands[at];
    CUse *use = &all->file->uses.items[name->use - 1];
    if (use->member) {
        size_t dot = name->first - 1 - is(all, name->first - 1, "template");
        COperand object = operand_at(all, dot - 1);
        use->object = name->first == at && !object.is_type ? object.value : NULL;
        use->is_arrow = is(all, dot, "->");
        name->first = object.is_present ? object.first : dot;
    }
    /* A kernel's <<<launch>>> may follow its template arguments. */
    size_t open = c_skip_angles(all->words, c_skip_angles(all->words, at + 1));
    use->is_call = name->is_callee = is(all, open, "(");
    if (use->is_call)
        all->operands[open - 1] = *name;
}

static void join_parentheses(const CExpressions *all, size_t open, size_t close) {
    COperand before = operand_at(all, open - 1), *whole = &all->operands[close];
    *whole = (COperand){.is_present = true, .first = before.is_present ? before.first : open};
    size_t keyword = before.first;
    if (before.use &&
        word_in(c_word_at(all->words, keyword),
                "static_cast reinterpret_cast const_cast dynamic_cast") &&
        c_skip_angles(all->words, keyword + 1) == open) {
        whole->value = c_object_between(all, keyword + 2, open - 1);
    } else if (before.is_callee) {
        whole->value = before.value;
        read_arguments(all, &all->file->uses.items[before.use - 1], open);
    } else if (is(all, open - 1, "sizeof")) {
        whole->first = open - 1;
        whole->value = builtin(all, "unsigned long", false);
    } else if (!before.is_present) {
        whole->value = c_expression_between(all, open + 1, close);
    }
}

static void join_subscript(const CExpressions *all, size_t open, size_t close) {
    COperand before = operand_at(all, open - 1);
    if (before.is_present)
        all->operands[close] = (COperand){.is_present = true,
                                          .first = before.first,
                                          .value = applied(all, C_ELEMENT, before.value)};
}

void c_expressions_join(const CExpressions *all) {
    AUTO_VEC VEC(size_t) open = {0};
    for (size_t i = 0; i < all->words.count; i++) {
        const CWord *word = &all->words.items[i];
        if (word->kind == C_NUMBER || word->kind == C_STRING || is(all, i, "true false"))
            all->operands[i] =
                (COperand){.is_present = true, .first = i, .value = literal(all, word)};
        else if (word->kind == C_IDENTIFIER && all->operands[i].use)
            join_use(all, i);
        else if (is(all, i, "( ["))
            VEC_PUSH(&open, i);
        else if (is(all, i, ") ]") && open.count)
            (*word->text == ')' ? join_parentheses : join_subscript)(all, open.items[--open.count],
                                                                     i);
    }
}
