#include "report/markdown/inline.h"

#include "report/wording.h"
#include "support/map.h"

#include <string.h>

enum { CODE_BYTES = 300, PROSE_BYTES = 600, SIDES_BYTES = 1200, MOST_SPELLINGS = 16 };

/* The shortest run of backticks that `text` does not hold: parsers limit a delimiter's length. */
static size_t free_run(const char *text) {
    bool is_taken[CODE_BYTES + 2] = {0};
    for (text = strchr(text, '`'); text; text = strchr(text, '`')) {
        size_t run = strspn(text, "`");
        is_taken[run] = true;
        text += run;
    }
    size_t run = 1;
    while (is_taken[run])
        run++;
    return run;
}

Str markdown_code(const char *text) {
    Str code = word_clipped(*text ? text : " ", CODE_BYTES);
    AUTO(text_free) Text ticks = {0};
    for (size_t run = free_run(code); run; run--)
        text_add_char(&ticks, '`');
    const char *pad = strchr("` ", code[0]) || ends_with(code, "`") ? " " : "";
    return str_format("%s%s%s%s%s", text_string(&ticks), pad, code, pad, text_string(&ticks));
}

/* "removed", "abi-break", "baseline's" and "1.2.0"; not "GH-1", "www.a.org" or "camelCase". */
static bool is_plain(const char *word, size_t length) {
    if (word_in(str_intern_n(word, length), "C++ ="))
        return true;
    for (size_t i = 0; i < length; i++) {
        bool is_inner = i && i + 1 < length;
        if (is_upper(word[i]) && i && is_lower(word[i - 1]))
            return false;
        if (is_identifier_char(word[i]) && word[i] != '_')
            continue;
        bool joins_words = is_inner && strchr("-'", word[i]) && is_lower(word[i + 1]);
        bool joins_numbers =
            is_inner && word[i] == '.' && is_digit(word[i - 1]) && is_digit(word[i + 1]);
        bool is_possessive = i && word[i] == '\'' && word[i - 1] == 's';
        if (!joins_words && !joins_numbers && !is_possessive)
            return false;
    }
    return true;
}

/* The sentence's own punctuation stays outside a span. */
static void add_word(Text *out, const char *word, size_t length) {
    size_t start = *word == '(', end = length;
    bool has_call = memchr(word + start, '(', length - start) != NULL;
    while (end > start && strchr(has_call ? ",;:." : ",;:.)", word[end - 1]))
        end--;
    text_add_n(out, word, start);
    /* The code span replaces the quotes of a compiler or deprecation message. */
    size_t quote = end - start > 2 && strchr("`'", word[start]) && word[end - 1] == word[start];
    if (is_plain(word + start, end - start))
        text_add_n(out, word + start, end - start);
    else
        text_add(out, markdown_code(str_intern_n(word + start + quote, end - start - 2 * quote)));
    text_add_n(out, word + end, length - end);
}

Str markdown_prose(const char *text) {
    if (!text)
        return NULL;
    AUTO(text_free) Text out = {0};
    const char *at = word_clipped(text, PROSE_BYTES);
    for (at += strspn(at, " "); *at; at += strspn(at, " ")) {
        size_t length = strcspn(at, " ");
        text_add(&out, out.length ? " " : "");
        add_word(&out, at, length);
        at += length;
    }
    return text_intern(&out);
}

Str markdown_names(StrList names, size_t bytes) {
    AUTO(text_free) Text out = {0};
    size_t shown = 0;
    for (; shown < names.count && (out.length < bytes || shown + 1 == names.count); shown++)
        text_printf(&out, "%s%s", shown ? ", " : "", markdown_code(names.items[shown]));
    if (shown < names.count)
        text_printf(&out, " and %zu more", names.count - shown);
    return names.count ? text_intern(&out) : NULL;
}

void markdown_note(Text *out, const char *label, Str markdown) {
    if (markdown)
        text_printf(out, "  - %s%s\n", label, markdown);
}

/* The sign keeps a line from closing the fence. */
static void add_side(Text *lines, char sign, const Change *change, Str text, Str other) {
    if (text && text != other && (other || text != change->name))
        text_printf(lines, "  %c %s\n", sign, word_clipped(word_abridged(text, other), CODE_BYTES));
}

void markdown_sides(Text *out, const Change *const *changes, size_t count) {
    AUTO(text_free) Text lines = {0};
    AUTO(map_free) Map written = {0};
    size_t i = 0;
    for (; i < count; i++) {
        const Change *change = changes[i];
        if (!map_add(&written, word_sides(change)))
            continue;
        if (written.count > MOST_SPELLINGS || lines.length > SIDES_BYTES)
            break;
        add_side(&lines, '-', change, change->before, change->after);
        add_side(&lines, '+', change, change->after, change->before);
    }
    if (lines.length)
        text_printf(out, "  ```diff\n%s  ```\n", lines.bytes);
    if (i < count)
        markdown_note(out, "And ", word_count(count - i, "more change"));
}
