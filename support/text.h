/* A growable, always NUL-terminated byte buffer. A zeroed Text is empty. */
#pragma once

#include "support/str.h"

#include <stdarg.h>

typedef struct Text {
    char *bytes;
    size_t length, capacity;
} Text;

/* For text_room, when the buffer is too small. */
__attribute__((returns_nonnull)) char *text_grow(Text *text, size_t extra);

/* The end of the text, with room for `extra` bytes and a NUL. Whoever writes there sets `length`
 * and the NUL. */
static inline char *text_room(Text *text, size_t extra) {
    return text->bytes && text->length + extra < text->capacity ? text->bytes + text->length
                                                                : text_grow(text, extra);
}

void text_add(Text *text, const char *string);
void text_add_n(Text *text, const char *bytes, size_t length);
void text_add_char(Text *text, char c);
PRINTF_LIKE(2) void text_printf(Text *text, const char *format, ...);
__attribute__((format(printf, 2, 0))) void text_vprintf(Text *text, const char *format,
                                                        va_list arguments);

/* In a printf-like function, appends its formatted arguments. */
#define TEXT_PRINT_ARGUMENTS(text, format)                                                         \
    do {                                                                                           \
        va_list arguments_;                                                                        \
        va_start(arguments_, format);                                                              \
        text_vprintf(text, format, arguments_);                                                    \
        va_end(arguments_);                                                                        \
    } while (0)

/* Appends untrusted text, escaping controls, bidirectional marks and invalid UTF-8 as \xNN. */
void text_add_printable(Text *text, const char *string);

/* For a suggested command: untrusted text if no shell can misread it, else the placeholder. */
const char *shell_word(const char *text, const char *placeholder);

/* Appends it as UTF-8. A surrogate gives an invalid sequence. */
void text_add_utf16_unit(Text *text, unsigned unit);

/* The length of the valid UTF-8 character at `bytes`, or 0. */
size_t utf8_length(const char *bytes);

void text_truncate(Text *text, size_t length);
__attribute__((returns_nonnull)) const char *text_string(const Text *text);
__attribute__((returns_nonnull)) Str text_intern(const Text *text);
void text_free(Text *text);
