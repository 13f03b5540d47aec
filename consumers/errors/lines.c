#include "consumers/errors/lines.h"

#include "support/text.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_LINE = 1 << 16, BLOCK_SIZE = 1 << 16, SNIFFED_SIZE = 16, ESCAPE = 0x1b };

typedef struct Splitter {
    LineHandler *handle;
    void *context;
    Text line;
} Splitter;

static size_t escape_length(const char *at) {
    size_t length = 2;
    if (at[1] == '[') {
        length += strspn(at + 2, "0123456789;:?");
        return at[length] ? length + 1 : length;
    }
    if (at[1] != ']')
        return 1;
    length += strcspn(at + 2, "\a\x1b"); /* a hyperlink or a title */
    return at[length] == ESCAPE && at[length + 1] == '\\' ? length + 2 : length;
}

/* The ASCII that a typographic character stands for, or 0. */
static char plain_form(const char *at) {
    if (starts_with(at, "‘") || starts_with(at, "’"))
        return '\'';
    if (starts_with(at, "“") || starts_with(at, "”"))
        return '"';
    return starts_with(at, "\xc2\xa0") ? ' ' : 0;
}

/* Markdown shows __init__ in bold, and a copy of that is **init**. */
static void restore_underscores(char *at) {
    size_t end = 2;
    while (is_lower(at[end]) || at[end] == '_')
        end++;
    if (end > 2 && (starts_with(at + end, "**(") || starts_with(at + end, "**.py")))
        at[0] = at[1] = at[end] = at[end + 1] = '_';
}

static size_t clean(char *line, size_t length) {
    char *out = line;
    for (char *at = line; at < line + length;) {
        unsigned char c = (unsigned char)*at;
        if (c == '*' && at[1] == '*')
            restore_underscores(at);
        if (c == ESCAPE) {
            at += escape_length(at);
        } else if (c == '\\' && at[1] && strchr("_'\"", at[1])) {
            at++;
        } else if (c < 0x7f) {
            *out++ = (char)(c < ' ' ? ' ' : *at);
            at++;
        } else {
            size_t size = c == 0x7f ? 0 : utf8_length(at);
            char plain = (char)(size ? plain_form(at) : ' ');
            if (plain)
                *out++ = plain;
            else if (!starts_with(at, "\xef\xbb\xbf"))
                out = (char *)memmove(out, at, size) + size;
            at += size ? size : 1;
        }
    }
    return (size_t)(out - line);
}

/* Has no early exit, so that the compiler vectorizes it. */
static bool needs_cleaning(const char *line, size_t length) {
    unsigned char found = 0;
    for (size_t i = 0; i < length; i++) {
        unsigned char c = (unsigned char)line[i];
        found |= (unsigned char)((c < ' ') | (c > '~') | (c == '*') | (c == '\\'));
    }
    return found;
}

static void end_line(Splitter *splitter) {
    Text *line = &splitter->line;
    if (!line->length)
        return;
    size_t length = line->length;
    if (needs_cleaning(line->bytes, length))
        length = clean(line->bytes, length);
    while (length && line->bytes[length - 1] == ' ')
        length--;
    text_truncate(line, length);
    if (length)
        splitter->handle(splitter->context, line->bytes, length);
    text_truncate(line, 0);
}

/* `bytes` is NUL-terminated at `size`. An earlier NUL, as in binary output, ends a line. */
static void split(Splitter *splitter, const char *bytes, size_t size) {
    for (const char *end = bytes + size; bytes < end;) {
        size_t length = strcspn(bytes, "\r\n");
        text_add_n(&splitter->line, bytes, length);
        bytes += length;
        if (bytes < end || splitter->line.length >= LONGEST_LINE)
            end_line(splitter);
        bytes += bytes < end;
    }
}

void lines_split(const char *text, LineHandler *handle, void *context) {
    Splitter splitter = {.handle = handle, .context = context};
    split(&splitter, text, strlen(text));
    end_line(&splitter);
    text_free(&splitter.line);
}

typedef enum Encoding { UTF8, UTF16_LITTLE, UTF16_BIG } Encoding;

static Encoding sniff(const char *bytes, size_t size) {
    if (starts_with(bytes, "\xff\xfe"))
        return UTF16_LITTLE;
    if (starts_with(bytes, "\xfe\xff"))
        return UTF16_BIG;
    if (size < SNIFFED_SIZE)
        return UTF8;
    for (size_t i = 0; i < SNIFFED_SIZE; i++)
        if ((bytes[i] == 0) != (i % 2 ? bytes[0] != 0 : bytes[0] == 0))
            return UTF8;
    return bytes[0] ? UTF16_LITTLE : UTF16_BIG;
}

/* Surrogates become invalid UTF-8, which cleaning blanks: no name in an error needs them. */
static void split_utf16(Splitter *splitter, const char *bytes, size_t size, Encoding encoding) {
    AUTO(text_free) Text decoded = {0};
    size_t high = encoding == UTF16_LITTLE;
    for (size_t i = 0; i + 1 < size; i += 2) {
        unsigned unit = (unsigned char)bytes[i + high] * 256U + (unsigned char)bytes[i + 1 - high];
        if (unit >= 0x800) {
            text_add_char(&decoded, (char)(0xe0 | unit >> 12));
            text_add_char(&decoded, (char)(0x80 | (unit >> 6 & 0x3f)));
        } else if (unit >= 0x80) {
            text_add_char(&decoded, (char)(0xc0 | unit >> 6));
        }
        text_add_char(&decoded, (char)(unit < 0x80 ? unit : 0x80 | (unit & 0x3f)));
    }
    split(splitter, text_string(&decoded), decoded.length);
}

/* Fills the block unless the input ends, so that no UTF-16 unit is cut in two. */
static Error *read_block(int descriptor, const char *name, char *block, size_t *size) {
    for (*size = 0; *size < BLOCK_SIZE;) {
        ssize_t got = read(descriptor, block + *size, BLOCK_SIZE - *size);
        if (got == 0)
            break;
        if (got > 0)
            *size += (size_t)got;
        else if (errno != EINTR)
            return error_from_errno(name);
    }
    block[*size] = '\0';
    return NULL;
}

Error *lines_read(int descriptor, const char *name, LineHandler *handle, void *context) {
    AUTO_FREE char *block = memory_zeroed(BLOCK_SIZE + 1, 1);
    Splitter splitter = {.handle = handle, .context = context};
    size_t size = 0;
    Error *error = read_block(descriptor, name, block, &size);
    Encoding encoding = sniff(block, size);
    while (!error) {
        if (encoding == UTF8)
            split(&splitter, block, size);
        else
            split_utf16(&splitter, block, size, encoding);
        if (size < BLOCK_SIZE)
            break;
        error = read_block(descriptor, name, block, &size);
    }
    end_line(&splitter);
    text_free(&splitter.line);
    return error;
}
