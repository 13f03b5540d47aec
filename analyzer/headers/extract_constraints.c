/* Reads constraints, concepts and variable templates from their tokens, since libclang shows them
 * only in part, and differently in each version. */
#include "analyzer/headers/cursors.h"
#include "analyzer/headers/extraction.h"
#include "signatures/model/cxx/names.h"

#include <string.h>

enum { MOST_WORDS = 2000, CURSOR_CONCEPT = 604 /* CXCursor_ConceptDecl, since libclang 15 */ };

typedef struct Declaration {
    CWordVec words;
    MemberVec parameters;    /* of the template */
    StrVec terms;            /* of its constraint, which all must hold */
    bool may_be_constrained; /* it is a variable template, in a standard that has concepts */
} Declaration;

static void declaration_free(Declaration *declaration) {
    VEC_FREE(&declaration->words);
    VEC_FREE(&declaration->parameters);
    VEC_FREE(&declaration->terms);
}

static const char *word_at(const Declaration *declaration, size_t index) {
    return c_word_at((CWordList){declaration->words.items, declaration->words.count}, index);
}

/* Up to the body or the semicolon. The braces of a requires-expression or initialiser are kept. */
static void read_words(const char *text, bool has_body, CWordVec *words) {
    CLexer lexer = {.at = text};
    int depth = 0, requirements = 0;
    for (CToken token;
         words->count < MOST_WORDS && (token = c_next_operator(&lexer)).kind != C_END;) {
        if (lexer.in_directive || token.kind == C_NEWLINE)
            continue;
        bool is_expression = c_token_is(token, "requires") && words->count &&
                             word_in(VEC_LAST(*words).text, "requires && ||");
        requirements += !depth && is_expression;
        if (!depth &&
            (c_token_is(token, ";") || (c_token_is(token, "{") && has_body && !requirements--)))
            return;
        depth += c_token_in(token, "( [ {") - c_token_in(token, ") ] }");
        VEC_PUSH(words, (CWord){.kind = token.kind, .text = c_token_text(token)});
    }
}

/* The index after the bracket that closes the one at `at`. */
static size_t skip_brackets(const Declaration *declaration, size_t at) {
    bool is_angle = *word_at(declaration, at) == '<';
    int angles = 0, others = 0;
    do {
        const char *word = word_at(declaration, at++);
        others += word_in(word, "( [ {") - word_in(word, ") ] }");
        angles += is_angle && !others ? str_equal(word, "<") - str_equal(word, ">") : 0;
    } while ((angles > 0 || others > 0) && at < declaration->words.count);
    return at;
}

/* Template parameters become $1, $2 and so on. */
static Str spell(const Declaration *declaration, size_t from, size_t to) {
    AUTO(text_free) Text text = {0};
    for (size_t i = from; i < to && i < declaration->words.count; i++) {
        const CWord *word = &declaration->words.items[i];
        if (i > from && ((word->kind != C_PUNCTUATOR && word[-1].kind != C_PUNCTUATOR) ||
                         word_in(word[-1].text, ", && || == != <= >=") ||
                         word_in(word->text, "&& || == != <= >=")))
            text_add_char(&text, ' ');
        size_t number = 0;
        FOR_EACH (parameter, declaration->parameters)
            if (parameter->name == word->text)
                number = (size_t)(parameter - declaration->parameters.items) + 1;
        text_add(&text, number ? str_format("$%zu", number) : word->text);
    }
    return text_intern(&text);
}

static size_t skip_operand(const Declaration *declaration, size_t at) {
    if (*word_at(declaration, at) == '(')
        return skip_brackets(declaration, at);
    if (str_equal(word_at(declaration, at), "requires")) {
        at = *word_at(declaration, at + 1) == '(' ? skip_brackets(declaration, at + 1) : at + 1;
        return skip_brackets(declaration, at);
    }
    do {
        at += str_equal(word_at(declaration, at), "::");
        at += 1 + str_equal(word_at(declaration, at), "template");
        at = str_equal(word_at(declaration, at), "<") ? skip_brackets(declaration, at) : at;
    } while (str_equal(word_at(declaration, at), "::"));
    return at;
}

/* The index after the clause whose `requires` is at `at`. */
static size_t skip_clause(const Declaration *declaration, size_t at) {
    do
        at = skip_operand(declaration, at + 1);
    while (word_in(word_at(declaration, at), "&& ||"));
    return at;
}

static void read_clauses(Declaration *declaration) {
    for (size_t at = 0; at < declaration->words.count;) {
        if (!str_equal(word_at(declaration, at), "requires")) {
            at = *word_at(declaration, at) == '(' ? skip_brackets(declaration, at) : at + 1;
            continue;
        }
        size_t start = at + 1;
        at = skip_clause(declaration, at);
        VEC_PUSH(&declaration->terms, spell(declaration, start, at));
    }
}

/* Without libclang's word on it, a parameter is a value if its type is evidently one. */
static bool is_value_parameter(const Declaration *declaration, size_t from, size_t to) {
    Str type = spell(declaration, from, to);
    return word_in(word_at(declaration, from),
                   "auto bool char short int long signed unsigned const typename decltype") ||
           *type == '$' || ends_with(str_before(type, "<"), "_t") || strpbrk(type, "*&");
}

/* `known` says which parameters are types, as far as it goes. */
static void read_parameter(Declaration *declaration, size_t from, size_t to, MemberList known) {
    size_t end = from, number = declaration->parameters.count + 1;
    while (end < to && !str_equal(word_at(declaration, end), "="))
        end = word_in(word_at(declaration, end), "< (") ? skip_brackets(declaration, end) : end + 1;
    bool is_named = end > from + 1 && is_identifier(word_at(declaration, end - 1)) &&
                    !str_equal(word_at(declaration, end - 2), "::");
    Member parameter = {.kind = MEMBER_TEMPLATE_PARAMETER,
                        .name = str_intern(is_named ? word_at(declaration, end - 1) : ""),
                        .value = end < to ? spell(declaration, end + 1, to) : NULL};
    end -= is_named;
    bool is_pack = end > from && str_equal(word_at(declaration, end - 1), "...");
    parameter.flags = flag_if(FLAG_VARIADIC, is_pack);
    end -= is_pack;
    bool is_plain = word_in(word_at(declaration, from), "class template") ||
                    (end == from + 1 && str_equal(word_at(declaration, from), "typename"));
    bool is_type =
        known.items && number <= known.count
            ? !known.items[number - 1].type
            : declaration->may_be_constrained && !is_value_parameter(declaration, from, end);
    if (!is_plain && is_type)
        VEC_PUSH(&declaration->terms, cxx_concept_term(spell(declaration, from, end), number));
    else if (!is_plain)
        parameter.type = type_named(TYPE_VERBATIM, spell(declaration, from, end));
    VEC_PUSH(&declaration->parameters, parameter);
}

/* Returns the index after the list; 0 if the declaration has none. */
static size_t read_parameters(Declaration *declaration, MemberList known) {
    if (!str_equal(word_at(declaration, 0), "template") || !str_equal(word_at(declaration, 1), "<"))
        return 0;
    size_t end = skip_brackets(declaration, 1);
    for (size_t from = 2, at = from; from + 1 < end; from = ++at) {
        while (at + 1 < end && !str_equal(word_at(declaration, at), ","))
            at = word_in(word_at(declaration, at), "< ( {") ? skip_brackets(declaration, at)
                                                            : at + 1;
        read_parameter(declaration, from, at, known);
    }
    return end;
}

static const char *text_of(Extraction *extraction, CXCursor cursor) {
    Unit *unit = extraction->unit;
    return unit_text_at(unit, unit_place(unit, clang.getRangeStart(clang.getCursorExtent(cursor))));
}

static Str join_terms(const StrVec *terms) {
    AUTO(text_free) Text text = {0};
    FOR_EACH (term, *terms)
        text_printf(&text, terms->count > 1 && strstr(*term, "||") ? "%s(%s)" : "%s%s",
                    text.length ? " && " : "", *term);
    return text.length ? text_intern(&text) : NULL;
}

bool has_constraints(const Extraction *extraction) {
    Str standard = extraction->unit->batch->configuration.standard;
    return extraction->is_cxx && standard && strstr(standard, "++2");
}

Str read_constraint(Extraction *extraction, CXCursor cursor, const Entity *entity) {
    if (!has_constraints(extraction) ||
        (!HAS(entity, TEMPLATE) && !(entity->kind == ENTITY_FUNCTION && HAS(entity, CLASS_MEMBER))))
        return NULL;
    AUTO(declaration_free) Declaration declaration = {0};
    read_words(text_of(extraction, cursor), true, &declaration.words);
    read_parameters(&declaration, members_of_kind(entity, MEMBER_TEMPLATE_PARAMETER));
    read_clauses(&declaration);
    return join_terms(&declaration.terms);
}

/* A word in capitals before the type is a macro for an attribute or a specifier. */
static bool is_decoration(const Declaration *declaration, size_t at, size_t to) {
    const char *word = word_at(declaration, at);
    bool is_macro =
        *word == '_' || (strchr(word, '_') && !strpbrk(word, "abcdefghijklmnopqrstuvwxyz"));
    return word_in(word, "inline static constexpr constinit const extern") ||
           (is_macro && at + 1 < to && is_identifier(word_at(declaration, at + 1)));
}

static const Type *variable_type(const Declaration *declaration, size_t from, size_t to) {
    for (; from < to; from++) {
        if (*word_at(declaration, from) == '[')
            from = skip_brackets(declaration, from) - 1;
        else if (!is_decoration(declaration, from, to))
            break;
    }
    Str text = from < to ? spell(declaration, from, to) : str_intern("auto");
    return word_in(text, "bool int long float double") ? type_builtin(text)
                                                       : type_named(TYPE_VERBATIM, text);
}

bool extract_value_template(Extraction *extraction, CXCursor cursor) {
    if (cursor.kind != CXCursor_UnexposedDecl && (int)cursor.kind != CURSOR_CONCEPT)
        return false;
    Str name = cursor_name(cursor);
    if (!is_identifier(name))
        return false;
    AUTO(declaration_free) Declaration declaration = {.may_be_constrained =
                                                          has_constraints(extraction)};
    read_words(text_of(extraction, cursor), false, &declaration.words);
    size_t start = read_parameters(&declaration, (MemberList){0});
    if (str_equal(word_at(&declaration, start), "requires"))
        start = skip_clause(&declaration, start);
    size_t at = start;
    while (at < declaration.words.count && declaration.words.items[at].text != name)
        at++;
    /* A specialisation has arguments, and a member defined outside its class has a scope. */
    if (!start || at >= declaration.words.count || *word_at(&declaration, at + 1) == '<' ||
        str_equal(word_at(&declaration, at - 1), "::"))
        return true;
    Entity entity = entity_at(extraction, cursor, ENTITY_VARIABLE, name_of(extraction, cursor));
    flags_add(&entity.flags, FLAGS(FLAG_TEMPLATE, FLAG_INLINE));
    Str value = spell(&declaration, at + 2, declaration.words.count);
    if (str_equal(word_at(&declaration, at - 1), "concept")) {
        flags_set(&entity.flags, FLAG_CONCEPT);
        entity.type = type_builtin("bool");
        VEC_PUSH(&declaration.parameters, (Member){.kind = MEMBER_CONSTRAINT, .name = value});
    } else {
        entity.type = variable_type(&declaration, start, at);
        entity.value = declaration.words.count == at + 3 && is_digit(*value) ? value : NULL;
    }
    entity.members = (MemberList){declaration.parameters.items, declaration.parameters.count};
    add_declaration(extraction, cursor, entity);
    return true;
}
