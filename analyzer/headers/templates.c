#include "analyzer/headers/templates.h"

#include <string.h>

/* Each placeholder rescans its line, so longer lines are left unfilled to avoid quadratic time. */
enum { LONGEST_FILLED_LINE = 4096 };

typedef struct Filler {
    Text *out;
    size_t line_start; /* offset in `out` */
    bool in_comment;
} Filler;

/* The length of the "@NAME@" or "${NAME}" at `at`; 0 if there is none. */
static size_t placeholder_length(const char *at) {
    if (starts_with(at, "${")) {
        size_t length = strcspn(at, "}\n");
        return at[length] == '}' ? length + 1 : 0;
    }
    size_t length = 1;
    while (*at == '@' && is_identifier_char(at[length]))
        length++;
    return length > 1 && at[length] == '@' ? length + 1 : 0;
}

static bool has_word(const char *name, const char *words) {
    while (*name) {
        size_t length = strcspn(name, "_:@${}");
        if (length && word_in(str_intern_n(name, length), words))
            return true;
        name += length + (name[length] != '\0');
    }
    return false;
}

/* Guesses from the placeholder's name and context whether to put a type, a number or nothing. */
static const char *stand_in(const char *line, Str placeholder, const char *after) {
    size_t end = strlen(line);
    if ((end && is_identifier_char(line[end - 1])) || is_identifier_start(*after))
        return end && is_identifier_char(line[end - 1]) ? "" : "1";
    while (end && strchr(" \t", line[end - 1]))
        end--;
    line += strspn(line, " \t");
    after += strspn(after, " \t");
    bool is_directive = *line == '#';
    if (is_directive && starts_with(line + 1 + strspn(line + 1, " \t"), "if"))
        return "0";
    if (has_word(placeholder, "VERSION MAJOR MINOR PATCH SIZE SIZEOF HAVE"))
        return *line ? "1" : "";
    if (has_word(placeholder, "EXPORT IMPORT API ATTRIBUTE ATTR VISIBILITY INLINE DECLSPEC EXTERN"))
        return "";
    bool declares = !is_directive && (is_identifier_start(*after) || *after == '*');
    if (declares || ends_with(placeholder, "_T@") || has_word(placeholder, "TYPE type"))
        return *line || declares ? "int" : "";
    return *line ? "1" : "";
}

/* The length of the comment, string or single character at `at`, within its line. */
static size_t literal_length(Filler *filler, const char *at) {
    if (starts_with(at, filler->in_comment ? "*/" : "/*")) {
        filler->in_comment = !filler->in_comment;
        return 2;
    }
    if (filler->in_comment)
        return 1;
    if (starts_with(at, "//"))
        return strlen(at);
    size_t length = 1;
    while (*at == '"' && at[length] && at[length] != '"')
        length += at[length] == '\\' && at[length + 1] ? 2 : 1;
    return length + (*at == '"' && at[length]);
}

static void fill_text(Filler *filler, const char *at) {
    bool is_too_long = strlen(at) > LONGEST_FILLED_LINE;
    while (*at) {
        size_t length = filler->in_comment || is_too_long ? 0 : placeholder_length(at);
        if (length) {
            const char *line = text_string(filler->out) + filler->line_start;
            text_add(filler->out, stand_in(line, str_intern_n(at, length), at + length));
        } else {
            length = literal_length(filler, at);
            text_add_n(filler->out, at, length);
        }
        at += length;
    }
}

/* Treats #cmakedefine and #mesondefine features as off, but keeps a #cmakedefine with a value. */
static void fill_line(Filler *filler, const char *line) {
    const char *mark = line + strspn(line, " \t");
    const char *word =
        *mark == '#' && !filler->in_comment ? mark + 1 + strspn(mark + 1, " \t") : "";
    size_t length = strcspn(word, " \t");
    Str directive = str_intern_n(word, length);
    const char *name = word + length + strspn(word + length, " \t");
    int name_length = (int)strcspn(name, " \t/");
    const char *value = name + name_length + strspn(name + name_length, " \t");
    bool has_value = *value && *value != '/' && !str_equal(value, "1");
    if (str_equal(directive, "cmakedefine01"))
        fill_text(filler, str_format("#define %.*s 0 %s", name_length, name, value));
    else if (str_equal(directive, "cmakedefine") && has_value)
        fill_text(filler, str_format("#define %s", name));
    else if (word_in(directive, "cmakedefine mesondefine"))
        fill_text(filler, *value == '/' ? value : "");
    else if (!str_equal(directive, "include") || !strpbrk(name, "@$"))
        fill_text(filler, line);
}

void template_fill(const char *source, Text *out) {
    Filler filler = {.out = out};
    do {
        size_t length = strcspn(source, "\n");
        filler.line_start = out->length;
        fill_line(&filler, str_intern_n(source, length));
        text_add_char(out, '\n');
        source += length + (source[length] == '\n');
    } while (*source);
}
