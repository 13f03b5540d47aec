#include "analyzer/common/c_conditions.h"

#include "support/text.h"

#include <stdlib.h>

/* Macros may be recursive, or grow exponentially. */
enum { DEEPEST = 64, MOST_STEPS = 20000 };

typedef struct Term {
    Str symbol; /* an operator or parenthesis; NULL for a value */
    CValue value;
} Term;

typedef struct Evaluation {
    const CEnvironment *environment;
    VEC(Term) terms;
    size_t at, steps;
    bool gave_up;
} Evaluation;

static void expand(Evaluation *evaluation, CWordList words, int depth);

static void add_value(Evaluation *evaluation, Certainty certainty, int64_t number) {
    VEC_PUSH(&evaluation->terms, (Term){.value = {certainty, number}});
}

/* The index of the parenthesis that closes the one after `name`; `name` if there is none. */
static size_t call_end(CWordList words, size_t name) {
    int depth = 0;
    for (size_t i = name + 1; *c_word_at(words, name + 1) == '(' && i < words.count; i++) {
        depth += (*words.items[i].text == '(') - (*words.items[i].text == ')');
        if (!depth)
            return i;
    }
    return name;
}

static void add_argument(CWordList arguments, size_t wanted, CWordVec *out) {
    size_t index = 0;
    int depth = 0;
    FOR_EACH (word, arguments) {
        depth += (*word->text == '(') - (*word->text == ')');
        if (!depth && *word->text == ',')
            index++;
        else if (index == wanted && out->count < MOST_STEPS)
            VEC_PUSH(out, *word);
    }
}

static void expand_call(Evaluation *evaluation, const CMacro *macro, CWordList arguments,
                        int depth) {
    AUTO_VEC CWordVec replaced = {0};
    FOR_EACH (word, macro->body) {
        size_t index = 0;
        while (index < macro->parameters.count && macro->parameters.items[index] != word->text)
            index++;
        if (index < macro->parameters.count)
            add_argument(arguments, index, &replaced);
        else
            VEC_PUSH(&replaced, *word);
    }
    expand(evaluation, (CWordList){replaced.items, replaced.count}, depth + 1);
}

static Str header_between(CWordList words, size_t open, size_t close) {
    AUTO(text_free) Text name = {0};
    for (size_t i = open + 1; i < close; i++)
        text_add(&name, words.items[i].text);
    return str_intern_n(text_string(&name) + (name.length > 0),
                        name.length > 2 ? name.length - 2 : 0);
}

/* Returns the index of the last word that the expansion consumed. */
static size_t expand_name(Evaluation *evaluation, CWordList words, size_t at, int depth) {
    const CEnvironment *environment = evaluation->environment;
    Str name = words.items[at].text;
    size_t end = call_end(words, at);
    if (str_equal(name, "defined")) {
        Str operand = str_intern(c_word_at(words, at + 1 + (end > at)));
        CMeaning meaning = environment->meaning(environment->context, operand);
        add_value(evaluation, meaning.certainty, meaning.macro != NULL);
        return end > at ? end : at + 1;
    }
    if (str_equal(name, "__has_include")) {
        CValue has =
            environment->has_header(environment->context, header_between(words, at + 1, end));
        add_value(evaluation, has.certainty, has.number);
        return end;
    }
    CMeaning meaning = environment->meaning(environment->context, name);
    if (word_in(name, "true false")) {
        add_value(evaluation, CERTAIN, *name == 't');
    } else if (meaning.certainty || !meaning.macro) {
        add_value(evaluation, meaning.certainty, 0);
    } else if (!meaning.macro->is_function_like) {
        expand(evaluation, meaning.macro->body, depth + 1);
        return at;
    } else if (end > at) {
        expand_call(evaluation, meaning.macro, (CWordList){words.items + at + 2, end - at - 2},
                    depth);
    } else {
        add_value(evaluation, CERTAIN, 0);
    }
    return end;
}

static void expand(Evaluation *evaluation, CWordList words, int depth) {
    evaluation->steps += words.count;
    evaluation->gave_up |= depth > DEEPEST || evaluation->steps > MOST_STEPS;
    for (size_t i = 0; i < words.count && !evaluation->gave_up; i++) {
        const CWord *word = &words.items[i];
        if (word->kind == C_IDENTIFIER)
            i = expand_name(evaluation, words, i, depth);
        else if (word->kind == C_NUMBER)
            add_value(evaluation, CERTAIN, (int64_t)strtoull(word->text, NULL, 0));
        else if (word->kind == C_STRING)
            add_value(evaluation, UP_TO_BUILD, 0);
        else if (word_in(word->text, "< >") && c_word_at(words, i + 1) == word->text)
            VEC_PUSH(&evaluation->terms,
                     (Term){.symbol = str_format("%s%s", word->text, words.items[++i].text)});
        else
            VEC_PUSH(&evaluation->terms, (Term){.symbol = word->text});
    }
}

/* Takes the next term if it is one of the `symbols`. */
static Str take(Evaluation *evaluation, const char *symbols) {
    if (evaluation->at >= evaluation->terms.count)
        return NULL;
    Str symbol = evaluation->terms.items[evaluation->at].symbol;
    if (!symbol || !word_in(symbol, symbols))
        return NULL;
    evaluation->at++;
    return symbol;
}

static int64_t calculate(Str symbol, int64_t left, int64_t right) {
    uint64_t a = (uint64_t)left, b = (uint64_t)right; /* these wrap around */
    if (word_in(symbol, "<< >>"))
        return (int64_t)(*symbol == '<' ? a << (b & 63) : a >> (b & 63));
    if (word_in(symbol, "&& ||"))
        return *symbol == '&' ? a && b : a || b;
    switch (*symbol) {
    case '<':
        return symbol[1] ? left <= right : left < right;
    case '>':
        return symbol[1] ? left >= right : left > right;
    case '=':
        return a == b;
    case '!':
        return a != b;
    case '+':
        return (int64_t)(a + b);
    case '-':
        return (int64_t)(a - b);
    case '*':
        return (int64_t)(a * b);
    case '/':
        return right > 0 ? left / right : 0;
    case '%':
        return right > 0 ? left % right : 0;
    case '&':
        return (int64_t)(a & b);
    case '|':
        return (int64_t)(a | b);
    default:
        return (int64_t)(a ^ b);
    }
}

static bool is_surely(CValue value, bool truth) {
    return value.certainty == CERTAIN && (value.number != 0) == truth;
}

static CValue combine(Str symbol, CValue left, CValue right) {
    bool decisive = *symbol == '|';
    if (word_in(symbol, "&& ||") && (is_surely(left, decisive) || is_surely(right, decisive)))
        return (CValue){CERTAIN, decisive};
    return (CValue){left.certainty > right.certainty ? left.certainty : right.certainty,
                    calculate(symbol, left.number, right.number)};
}

static CValue parse_choice(Evaluation *evaluation, int depth);

static CValue parse_operand(Evaluation *evaluation, int depth) {
    Str symbol = depth < DEEPEST ? take(evaluation, "( ! - + ~") : NULL;
    if (symbol && *symbol == '(') {
        CValue value = parse_choice(evaluation, depth + 1);
        evaluation->gave_up |= !take(evaluation, ")");
        return value;
    }
    if (symbol) {
        CValue value = parse_operand(evaluation, depth + 1);
        value.number = *symbol == '!'   ? !value.number
                       : *symbol == '~' ? ~value.number
                                        : calculate(symbol, 0, value.number);
        return value;
    }
    if (evaluation->at < evaluation->terms.count && !evaluation->terms.items[evaluation->at].symbol)
        return evaluation->terms.items[evaluation->at++].value;
    evaluation->gave_up = true;
    return (CValue){0};
}

static CValue parse_binary(Evaluation *evaluation, size_t level, int depth) {
    static const char *const levels[] = {"||",    "&&",        "|",     "^",   "&",
                                         "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};
    if (level == sizeof levels / sizeof *levels)
        return parse_operand(evaluation, depth);
    CValue value = parse_binary(evaluation, level + 1, depth);
    for (Str symbol; (symbol = take(evaluation, levels[level]));)
        value = combine(symbol, value, parse_binary(evaluation, level + 1, depth));
    return value;
}

static CValue parse_choice(Evaluation *evaluation, int depth) {
    CValue test = parse_binary(evaluation, 0, depth);
    if (depth >= DEEPEST || !take(evaluation, "?"))
        return test;
    CValue yes = parse_choice(evaluation, depth + 1);
    evaluation->gave_up |= !take(evaluation, ":");
    CValue no = parse_choice(evaluation, depth + 1);
    if (test.certainty)
        return test;
    return test.number ? yes : no;
}

CValue c_condition_value(CWordList condition, const CEnvironment *environment) {
    Evaluation evaluation = {.environment = environment};
    expand(&evaluation, condition, 0);
    CValue value = parse_choice(&evaluation, 0);
    if (evaluation.gave_up || evaluation.at < evaluation.terms.count)
        value = (CValue){UP_TO_VERSION, 0};
    VEC_FREE(&evaluation.terms);
    return value;
}

CToken c_next_operator(CLexer *lexer) {
    CToken token = c_lexer_next(lexer);
    if (token.kind != C_PUNCTUATOR || token.length != 1)
        return token;
    CToken pair = {C_PUNCTUATOR, token.start, 2};
    if (!*lexer->at || !c_token_in(pair, "&& || == != <= >="))
        return token;
    lexer->at++;
    return pair;
}

void c_condition_words(const char *text, CWordVec *words) {
    CLexer lexer = {.at = text, .in_directive = true};
    for (CToken token; !c_token_ends_line(token = c_next_operator(&lexer));)
        VEC_PUSH(words, (CWord){.kind = token.kind, .text = c_token_text(token)});
}
