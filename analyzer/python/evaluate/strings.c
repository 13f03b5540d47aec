/* Operations on strings. One with unknown parts becomes a pattern. */
#include "analyzer/python/evaluate/evaluator.h"

#include <string.h>

enum { LONGEST_STRING = 2048 };

typedef struct Builder {
    Text text;
    bool is_pattern;
} Builder;

static void add_part(Evaluator *evaluator, Builder *builder, Term *part) {
    part = path_follow(evaluator, part);
    if (part->kind == TERM_NUMBER) {
        text_printf(&builder->text, "%ld", part->number);
        return;
    }
    bool has_text = part->text && part->kind <= TERM_STRING;
    if (builder->text.length <= LONGEST_STRING)
        text_add(&builder->text, has_text ? part->text : "*");
    builder->is_pattern |= part->kind != TERM_STRING;
}

static Term *finish(Evaluator *evaluator, Builder *builder) {
    AUTO(text_free) Text text = builder->text;
    if (text.length > LONGEST_STRING || !evaluator_spend(evaluator, text.length / BYTES_PER_STEP))
        return term_unknown();
    return term_text(evaluator, builder->is_pattern ? TERM_UNKNOWN : TERM_STRING,
                     text_intern(&text));
}

Term *string_join(Evaluator *evaluator, Terms parts, const char *separator) {
    Builder builder = {0};
    for (size_t i = 0; i < parts.count && builder.text.length <= LONGEST_STRING; i++) {
        text_add(&builder.text, i ? separator : "");
        add_part(evaluator, &builder, parts.items[i]);
    }
    return finish(evaluator, &builder);
}

/* Adds one literal of an f-string's source, from its prefix on. Returns the text after it, or NULL
 * if a field has braces or strings of its own. */
static const char *add_literal(Activation *at, Builder *builder, const char *source,
                               const PyNode **field) {
    size_t prefix = strcspn(source, "\"'");
    bool is_formatted = strcspn(source, "fFtT") < prefix;
    source += prefix;
    size_t quotes = *source && source[1] == *source && source[2] == *source ? 3 : 1;
    const char *quote = source;
    for (source += *source ? quotes : 0; *source && strncmp(source, quote, quotes) != 0; source++) {
        bool is_brace = is_formatted && (*source == '{' || *source == '}');
        if (*source == '\\' && source[1]) {
            source++;
            text_add_n(&builder->text, strchr("\"'", *source) ? source : " ", 1);
        } else if (!is_brace || source[1] == *source) {
            text_add_char(&builder->text, *source);
            source += is_brace;
        } else {
            size_t length = 1 + strcspn(source + 1, "{}");
            if (source[length] != '}' || !*field)
                return NULL;
            Term *value = compute(at, *field);
            add_part(at->evaluator, builder,
                     strcspn(source, "!:=") < length ? term_unknown() : value);
            *field = (*field)->next;
            source += length;
        }
    }
    return *source ? source + quotes : NULL;
}

Term *string_of_fstring(Activation *at, const PyNode *node) {
    Builder builder = {0};
    const PyNode *field = node->items;
    const char *source = str_length(node->text) <= LONGEST_STRING ? node->text : NULL;
    while (source && *source)
        source = add_literal(at, &builder, source, &field);
    Term *string = finish(at->evaluator, &builder);
    return source ? string : term_unknown();
}

/* The value of "{0}" or "{name}", given what stands between the braces. */
static Term *named_field(Str field, const Arguments *arguments) {
    Term *value = is_digit(*field) && !field[1] ? argument_at(arguments, (size_t)(*field - '0'))
                                                : term_get(arguments->keywords, field);
    return value ? value : term_unknown();
}

/* Fills the holes of `format`, which open with `opening` and end with one of `closings`. One that
 * converts or pads its value is unknown. `arguments` are those of format(), or NULL. */
static Term *fill(Evaluator *evaluator, const char *format, char opening, const char *closings,
                  Terms values, const Arguments *arguments) {
    Builder builder = {0};
    size_t next = 0;
    for (const char *at = format; *at; at++) {
        size_t length = *at == opening ? 1 + strcspn(at + 1, closings) : 0;
        if (!length || !at[length]) {
            text_add_char(&builder.text, *at);
            continue;
        }
        bool is_plain = length == 1 && at[1] != 'r' && next < values.count;
        add_part(evaluator, &builder,
                 is_plain    ? values.items[next]
                 : arguments ? named_field(str_intern_n(at + 1, length - 1), arguments)
                             : term_unknown());
        next++;
        at += length;
    }
    return finish(evaluator, &builder);
}

Term *string_interpolate(Evaluator *evaluator, const Term *format, Term *values) {
    return fill(evaluator, format->text, '%', "sdrf%",
                values->kind == TERM_LIST ? values->items : (Terms){&values, 1, 1}, NULL);
}

Term *string_slice(Evaluator *evaluator, const Term *string, long first, long end) {
    Str part = str_intern_n(string->text + first, (size_t)(end > first ? end - first : 0));
    evaluator->steps += str_length(part) / BYTES_PER_STEP;
    /* The length of the other text is not known, so it must be kept whole. */
    bool is_known = !strpbrk(string->text, OTHER_TEXT) ||
                    (strpbrk(part, OTHER_TEXT) && (first || end < (long)str_length(string->text)));
    return is_known ? term_text(evaluator, TERM_STRING, part) : term_unknown();
}

Term *string_letters(Evaluator *evaluator, const Term *string) {
    if (!evaluator_spend(evaluator, str_length(string->text)))
        return term_unknown();
    Term *letters = term_new(evaluator, (Term){.kind = TERM_LIST});
    for (const char *at = string->text; *at; at++) {
        if (*at < ' ' || *at > '~') /* OTHER_TEXT, or a part of a longer character */
            return term_unknown();
        term_put(evaluator, letters, term_text(evaluator, TERM_STRING, str_intern_n(at, 1)), NULL);
    }
    return letters;
}

static Truth has_affix(Evaluator *evaluator, const Term *string, Term *affix, bool is_prefix) {
    Terms affixes = affix->kind == TERM_LIST ? affix->items : (Terms){&affix, 1, 1};
    if (!evaluator_spend(evaluator, affixes.count))
        return TRUTH_MAYBE;
    FOR_EACH (each, affixes) {
        if ((*each)->kind != TERM_STRING)
            return TRUTH_MAYBE;
        Str text = (*each)->text;
        if (is_prefix ? starts_with(string->text, text) : ends_with(string->text, text))
            return TRUTH_YES;
        if (evaluator->inquiry && str_equal(string->text, OTHER_TEXT))
            inquiry_propose(evaluator, string->text,
                            str_format(is_prefix ? "%s" OTHER_TEXT : OTHER_TEXT "%s", text),
                            &evaluator->inquiry->proposed);
    }
    return TRUTH_NO;
}

/* Cuts at the first `most` separators, or at the last one if `most` is negative. */
static Term *split(Evaluator *evaluator, const char *text, const char *separator, long most) {
    Term *parts = term_new(evaluator, (Term){.kind = TERM_LIST});
    const char *blanks = " \t\n";
    while (text && (separator || *(text += strspn(text, blanks)))) {
        const char *end = !most       ? NULL
                          : separator ? strstr(text, separator)
                                      : strpbrk(text, blanks);
        while (most < 0 && separator && end && strstr(end + 1, separator))
            end = strstr(end + 1, separator);
        Str part = str_intern_n(text, end ? (size_t)(end - text) : strlen(text));
        term_put(evaluator, parts, term_text(evaluator, TERM_STRING, part), NULL);
        text = end ? end + (separator ? strlen(separator) : 1) : NULL;
        most = most > 0 ? most - 1 : 0;
    }
    return parts;
}

static Term *cut_method(Evaluator *evaluator, const Term *string, Str name,
                        const Arguments *arguments) {
    enum { EVERY = 1 << 20 };
    const Term *separator = argument_at(arguments, 0), *second = argument_at(arguments, 1);
    if (separator && (separator->kind != TERM_STRING || !*separator->text))
        return term_unknown();
    if (!separator && str_equal(name, "splitlines") && *string->text)
        return split(
            evaluator,
            str_intern_n(string->text, str_length(string->text) - ends_with(string->text, "\n")),
            "\n", EVERY);
    if (separator && str_equal(name, "replace") && second && second->kind == TERM_STRING &&
        !argument_at(arguments, 2))
        return string_join(evaluator, split(evaluator, string->text, separator->text, EVERY)->items,
                           second->text);
    long most = ends_with(name, "partition") ? 1 : second ? second->number : EVERY;
    if (!word_in(name, "split rsplit partition rpartition") || most <= 0 ||
        arguments->keywords->items.count || (*name == 'r' && most != 1))
        return term_unknown();
    Term *parts = split(evaluator, string->text, separator ? separator->text : NULL,
                        *name == 'r' ? -1 : most);
    if (!ends_with(name, "partition"))
        return parts;
    if (parts->items.count != 2)
        return term_unknown();
    Term *triple = term_new(evaluator, (Term){.kind = TERM_LIST});
    term_put(evaluator, triple, parts->items.items[0], NULL);
    term_put(evaluator, triple, argument_at(arguments, 0), NULL);
    term_put(evaluator, triple, parts->items.items[1], NULL);
    return triple;
}

static Term *change_case(Evaluator *evaluator, const Term *string, Str name) {
    Builder builder = {0};
    bool is_capital = str_equal(name, "capitalize");
    for (const char *at = string->text; *at; at++) {
        bool starts_word = at == string->text || !(is_lower(at[-1]) || is_upper(at[-1]));
        bool raises = is_capital ? at == string->text : *name == 't' ? starts_word : *name == 'u';
        int shift = raises && is_lower(*at) ? 'A' - 'a' : !raises && is_upper(*at) ? 'a' - 'A' : 0;
        text_add_char(&builder.text, (char)(*at + shift));
    }
    return finish(evaluator, &builder);
}

static Term *strip(Evaluator *evaluator, const Term *string, Str name, const Term *letters) {
    if (letters && (letters->kind != TERM_STRING || str_length(letters->text) > LONGEST_STRING))
        return term_unknown();
    const char *dropped = letters ? letters->text : " \t\r\n";
    size_t first = *name == 'r' ? 0 : strspn(string->text, dropped), end = str_length(string->text);
    while (*name != 'l' && end > first && strchr(dropped, string->text[end - 1]))
        end--;
    return string_slice(evaluator, string, (long)first, (long)end);
}

Term *string_method(Evaluator *evaluator, Term *string, Str name, const Arguments *arguments) {
    Term *first = argument_at(arguments, 0);
    first = first ? path_follow(evaluator, first) : NULL;
    long length = (long)str_length(string->text);
    if (!evaluator_spend(evaluator, (size_t)length / BYTES_PER_STEP))
        return term_unknown();
    if (first && word_in(name, "startswith endswith"))
        return term_of_truth(has_affix(evaluator, string, first, *name == 's'));
    if (first && first->kind == TERM_STRING && word_in(name, "removeprefix removesuffix")) {
        bool is_prefix = ends_with(name, "prefix");
        long cut = (long)str_length(first->text);
        return has_affix(evaluator, string, first, is_prefix) == TRUTH_NO
                   ? string
                   : string_slice(evaluator, string, is_prefix ? cut : 0,
                                  is_prefix ? length : length - cut);
    }
    if (str_equal(name, "format"))
        return fill(evaluator, string->text, '{', "}", arguments->positional, arguments);
    if (first && str_equal(name, "join") && first->kind == TERM_LIST && !first->is_partial)
        return string_join(evaluator, first->items, string->text);
    if (strpbrk(string->text, OTHER_TEXT))
        return term_unknown();
    if (word_in(name, "strip lstrip rstrip"))
        return strip(evaluator, string, name, first);
    if (word_in(name, "lower upper capitalize title"))
        return change_case(evaluator, string, name);
    return cut_method(evaluator, string, name, arguments);
}
