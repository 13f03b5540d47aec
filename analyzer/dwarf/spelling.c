#include "analyzer/dwarf/spelling.h"

#include "signatures/model/builtin.h"
#include "support/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NESTING = 200 };

typedef struct Speller {
    const Spelling *spelling;
    const char *at;
    bool in_cast;
    Text out;
} Speller;

void spelling_note_inline(Spelling *spelling, Str scope) {
    map_add(&spelling->inline_scopes, scope);
}

void spelling_note_type(Spelling *spelling, Str scope, Str short_scope, const char *name) {
    Str short_name = str_format("%s%.*s", short_scope, (int)strcspn(name, "<"), name);
    Str home = map_get(&spelling->homes, short_name);
    if (!home)
        map_put(&spelling->homes, short_name, scope);
    else if (home != scope)
        map_add(&spelling->contested, short_name);
}

void spelling_note_enumerator(Spelling *spelling, Str name, Str enumeration, int64_t value) {
    map_put(&spelling->enumerators, name, str_format("(%s)%" PRId64, enumeration, value));
}

/* The end of the builtin type at `at`, which may be several words; `at` if there is none. */
static const char *builtin_end(const char *at) {
    const char *end = at;
    for (size_t length; (length = identifier_length(at)); at = end + (*end == ' ')) {
        if (!word_in(str_intern_n(at, length), "unsigned signed long short int char __int128"))
            break;
        end = at + length;
    }
    return end;
}

static char last_written(const Speller *speller) {
    return text_string(&speller->out)[speller->out.length ? speller->out.length - 1 : 0];
}

static bool follows_name(const Speller *speller) {
    return is_identifier_char(last_written(speller)) || last_written(speller) == '>';
}

static bool holds(const Map *set, const char *text, size_t length) {
    Str key = str_find(text, length);
    return key && map_has(set, key);
}

/* Copies a qualified name, dropping inline namespaces unless the result would be ambiguous. */
static void add_path(Speller *speller) {
    const char *path = speller->at;
    size_t start = speller->out.length, length = identifier_length(path);
    while (starts_with(speller->at + length, "::")) {
        const char *component = speller->at;
        size_t before = speller->out.length, own = length + strlen("::");
        speller->at += own;
        length = identifier_length(speller->at);
        bool keep = !holds(&speller->spelling->inline_scopes, path, (size_t)(speller->at - path));
        if (!keep) {
            text_add_n(&speller->out, speller->at, length);
            keep = holds(&speller->spelling->contested, text_string(&speller->out) + start,
                         speller->out.length - start);
            text_truncate(&speller->out, before);
        }
        if (keep)
            text_add_n(&speller->out, component, own);
    }
    text_add_n(&speller->out, speller->at, length);
    speller->at += length;
}

/* Moves a qualifier that follows its type to the front of the argument at `start`. */
static void hoist_qualifier(Speller *speller, size_t start, Str word) {
    if (starts_with(text_string(&speller->out) + start, "const "))
        start += strlen("const ");
    Str type = str_intern(text_string(&speller->out) + start);
    text_truncate(&speller->out, start);
    text_printf(&speller->out, "%s %s", word, type);
}

static void add_word(Speller *speller, size_t start) {
    const char *at = speller->at, *end = builtin_end(at);
    Str word = str_intern_n(at, end > at ? (size_t)(end - at) : identifier_length(at));
    if (word_in(word, "const volatile") && follows_name(speller) &&
        !ends_with(text_string(&speller->out), "*const") &&
        !str_equal(text_string(&speller->out) + start, "const")) {
        hoist_qualifier(speller, start, word);
        speller->at += str_length(word);
        return;
    }
    if (follows_name(speller) || last_written(speller) == ')')
        text_add(&speller->out, is_digit(*at) ? "" : " ");
    if (end == at && !is_digit(*at)) {
        add_path(speller);
        return;
    }
    if (is_digit(*at))
        text_add_n(&speller->out, word, strcspn(word, "uUlL"));
    else
        text_add(&speller->out, builtin_canonical_name(word));
    speller->at += str_length(word);
}

/* Writes a character literal as a number, since compilers disagree on which values are
 * characters. */
static void add_character(Speller *speller) {
    static const char letters[] = "abtnvfr";
    const char *at = speller->at + 1;
    unsigned long value = (unsigned char)*at;
    if (*at == '\\' && *++at) {
        const char *letter = strchr(letters, *at);
        value = letter          ? (unsigned long)('\a' + (letter - letters))
                : *at == 'x'    ? strtoul(at + 1, NULL, 16)
                : is_digit(*at) ? strtoul(at, NULL, 8)
                                : (unsigned char)*at;
    }
    text_printf(&speller->out, "%lu", value & 0xFFU);
    const char *closing = *at ? strchr(at + 1, '\'') : NULL;
    speller->at = closing ? closing + 1 : at + strlen(at);
}

/* Skips what only one compiler writes: a cast to a builtin type, an ABI tag, a lambda's
 * location. */
static bool skip_extra(Speller *speller) {
    const char *at = speller->at, *end = at;
    if (*at == '(') {
        const char *closing = builtin_end(at + 1);
        if (*closing == ')' && closing[1] && strchr("'-0123456789", closing[1]))
            end = closing + 1;
    } else if (starts_with(at, "[abi:")) {
        end = at + strcspn(at, "]");
        end += *end != '\0';
    } else if (*at == ' ') {
        end = starts_with(at, " at ") ? at + strcspn(at, ")") : at + 1;
    }
    speller->at = end;
    return end > at;
}

static void add_list(Speller *speller, unsigned depth);

/* If the argument is a known enumerator, writes it as a cast and returns true. */
static bool add_enumerator(Speller *speller) {
    size_t length = strcspn(speller->at, "<>(), ");
    Str name = str_find(speller->at, length);
    Str cast = name && !speller->in_cast ? map_get(&speller->spelling->enumerators, name) : NULL;
    if (!cast)
        return false;
    const char *rest = speller->at + length;
    speller->at = cast;
    speller->in_cast = true;
    add_list(speller, 0);
    speller->in_cast = false;
    speller->at = rest;
    return true;
}

/* Copies up to and including the bracket that closes the list. */
static void add_list(Speller *speller, unsigned depth) {
    size_t start = speller->out.length;
    while (*speller->at) {
        char next = *speller->at;
        if (skip_extra(speller) ||
            (depth && speller->out.length == start && add_enumerator(speller)))
            continue;
        if (is_identifier_char(next)) {
            add_word(speller, start);
            continue;
        }
        if (next == '\'') {
            add_character(speller);
            continue;
        }
        if (strchr("*&(", next) && follows_name(speller))
            text_add_char(&speller->out, ' ');
        text_add_char(&speller->out, *speller->at++);
        if (next == ',') {
            text_add_char(&speller->out, ' ');
            start = speller->out.length;
        } else if (strchr("<(", next) && depth < MAX_NESTING) {
            add_list(speller, depth + 1);
        } else if (strchr(">)", next) && depth) {
            return;
        }
    }
}

/* The length of "operator<<" in "operator<<<int>"; 0 unless the name is a symbolic operator. */
static size_t operator_length(const char *name) {
    size_t keyword = strlen("operator"), length = strlen(name);
    if (length < keyword || !starts_with(name, "operator") || name[keyword] == ' ' ||
        is_identifier_char(name[keyword]))
        return 0;
    int depth = 0;
    for (size_t i = length - 1; name[length - 1] == '>' && i > keyword; i--) {
        depth += (name[i] == '>') - (name[i] == '<');
        if (!depth)
            return i - (name[i - 1] == ' ');
    }
    return length;
}

Str spelling_of(Spelling *spelling, Str scope, const char *name) {
    if (!*scope && is_identifier(name))
        return str_intern(name);
    /* Reuse the cached scope: an instance has many members, and its arguments are most of the
     * work. */
    if (ends_with(scope, ">::") && is_identifier(name))
        return str_format("%s%s", spelling_of(spelling, scope, ""), name);
    Str written = *name ? str_format("%s%s", scope, name) : scope;
    Str known = map_get(&spelling->known, written);
    if (known)
        return known;
    size_t sign = operator_length(name);
    Speller speller = {.spelling = spelling, .at = sign ? scope : written};
    add_list(&speller, 0);
    if (sign) {
        text_add_n(&speller.out, name, sign);
        text_add(&speller.out, name[sign] && name[sign - 1] == '<' ? " " : "");
        speller.at = name + sign;
        add_list(&speller, 0);
    }
    known = text_intern(&speller.out);
    text_free(&speller.out);
    map_put(&spelling->known, written, known);
    return known;
}

void spelling_free(Spelling *spelling) {
    map_free(&spelling->inline_scopes);
    map_free(&spelling->homes);
    map_free(&spelling->contested);
    map_free(&spelling->enumerators);
    map_free(&spelling->known);
}
