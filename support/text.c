#include "support/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *text_grow(Text *text, size_t extra) {
    enum { LEAST_CAPACITY = 120 }; /* most texts are names, which then need no realloc */
    size_t needed = text->length + extra + 1;
    text->bytes = vec_reserve(text->bytes, &text->capacity,
                              needed > LEAST_CAPACITY ? needed : LEAST_CAPACITY, 1);
    return text->bytes + text->length;
}

void text_add_n(Text *text, const char *bytes, size_t length) {
    char *end = text_room(text, length);
    text->length += length;
    end[length] = '\0';
    if (length)
        memcpy(end, bytes, length);
}

void text_add(Text *text, const char *string) {
    text_add_n(text, string, strlen(string));
}

void text_add_char(Text *text, char c) {
    char *end = text_room(text, 1);
    text->length++;
    end[0] = c;
    end[1] = '\0';
}

static bool only_joins_strings(const char *format) {
    for (const char *at = format; (at = strchr(at, '%')); at += 2)
        if (at[1] != 's')
            return false;
    return true;
}

/* Fast path for formats with only %s, which are the majority. vsnprintf is several times slower. */
static void join_strings(Text *text, const char *format, va_list arguments) {
    for (const char *at; (at = strchr(format, '%')); format = at + 2) {
        const char *string = va_arg(arguments, const char *);
        text_add_n(text, format, (size_t)(at - format));
        text_add(text, string ? string : "(null)");
    }
    text_add(text, format);
}

void text_vprintf(Text *text, const char *format, va_list arguments) {
    enum { USUAL_LENGTH = 128 };
    if (only_joins_strings(format)) {
        join_strings(text, format, arguments);
        return;
    }
    va_list retry;
    va_copy(retry, arguments);
    int length = vsnprintf(text_room(text, USUAL_LENGTH), USUAL_LENGTH + 1, format, arguments);
    if (length > USUAL_LENGTH)
        vsnprintf(text_room(text, (size_t)length), (size_t)length + 1, format, retry);
    va_end(retry);
    if (length > 0)
        text->length += (size_t)length;
}

void text_printf(Text *text, const char *format, ...) {
    TEXT_PRINT_ARGUMENTS(text, format);
}

size_t utf8_length(const char *bytes) {
    const unsigned char *at = (const unsigned char *)bytes;
    if (at[0] < 0x80)
        return 1;
    if (at[0] < 0xC2 || at[0] > 0xF4)
        return 0;
    size_t length = at[0] < 0xE0 ? 2 : at[0] < 0xF0 ? 3 : 4;
    for (size_t i = 1; i < length; i++)
        if ((at[i] & 0xC0) != 0x80)
            return 0;
    bool overlong = (at[0] == 0xE0 && at[1] < 0xA0) || (at[0] == 0xF0 && at[1] < 0x90);
    bool no_character = (at[0] == 0xED && at[1] > 0x9F) || (at[0] == 0xF4 && at[1] > 0x8F);
    return overlong || no_character ? 0 : length;
}

/*
 * C0, DEL and C1, on which terminals act; the separators that end a line of YAML; the marks that
 * reorder what a reader sees; and the two code points that XML cannot hold. `bytes` begins with a
 * valid character.
 */
static bool is_control(const char *bytes) {
    const unsigned char *at = (const unsigned char *)bytes;
    if (at[0] >= 0xE0 && at[0] < 0xF0) {
        unsigned code = (at[0] & 0x0FU) << 12 | (at[1] & 0x3FU) << 6 | (at[2] & 0x3FU);
        return (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069) ||
               code >= 0xFFFE;
    }
    return at[0] < 0x20 || at[0] == 0x7F || (at[0] == 0xC2 && at[1] < 0xA0);
}

void text_add_printable(Text *text, const char *string) {
    const char *clean = string;
    while (*string) {
        size_t length = utf8_length(string);
        if (length && !is_control(string)) {
            string += length;
            continue;
        }
        text_add_n(text, clean, (size_t)(string - clean));
        text_printf(text, "\\x%02x", (unsigned char)*string);
        clean = ++string;
    }
    text_add_n(text, clean, (size_t)(string - clean));
}

void text_truncate(Text *text, size_t length) {
    if (length < text->length) {
        text->length = length;
        text->bytes[length] = '\0';
    }
}

const char *text_string(const Text *text) {
    return text->bytes ? text->bytes : "";
}

Str text_intern(const Text *text) {
    return str_intern_n(text_string(text), text->length);
}

void text_free(Text *text) {
    free(text->bytes);
    *text = (Text){0};
}

void text_add_utf16_unit(Text *text, unsigned unit) {
    if (unit >= 0x800) {
        text_add_char(text, (char)(0xe0 | unit >> 12));
        text_add_char(text, (char)(0x80 | (unit >> 6 & 0x3f)));
    } else if (unit >= 0x80) {
        text_add_char(text, (char)(0xc0 | unit >> 6));
    }
    text_add_char(text, (char)(unit < 0x80 ? unit : 0x80 | (unit & 0x3f)));
}

const char *shell_word(const char *text, const char *placeholder) {
    for (const char *at = text; *at; at++)
        if (!is_letter(*at) && !is_digit(*at) && !strchr("/._+-", *at))
            return placeholder;
    return *text == '-' ? placeholder : text;
}
