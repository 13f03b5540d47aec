/* Reads Python source files and converts them to UTF-8. */
#include "analyzer/python/syntax/parser.h"
#include "support/chunk.h"
#include "support/encoding.h"
#include "support/file.h"

#include <ctype.h>
#include <string.h>

/* The name after "coding:" or "coding=" in a comment, in lower case and with - for _. */
static Str coding_in(const char *at, const char *end) {
    while ((at = memmem(at, (size_t)(end - at), "coding", strlen("coding")))) {
        at += strlen("coding");
        if (*at != ':' && *at != '=')
            continue;
        AUTO(text_free) Text name = {0};
        for (at += 1 + strspn(at + 1, " \t");
             isalnum((unsigned char)*at) || *at == '-' || *at == '_' || *at == '.'; at++)
            text_add_char(&name, (char)(*at == '_' ? '-' : tolower(*at)));
        if (name.length)
            return text_intern(&name);
    }
    return NULL;
}

static Str declared_coding(const char *at) {
    for (int line = 1; line <= 2; line++) {
        at += strspn(at, " \t\f");
        if (*at != '#' && *at != '\n')
            break;
        const char *end = strchrnul(at, '\n');
        Str name = coding_in(at, end);
        if (name || !*end)
            return name;
        at = end + 1;
    }
    return NULL;
}

static bool convert(Text *source, Str coding) {
    if (str_equal(coding, "utf-8") || starts_with(coding, "utf-8-"))
        return true;
    if (starts_with(coding, "latin-1-") || word_in(coding, "latin iso-latin-1"))
        coding = "latin1";
    if (word_in(coding, "mac-roman macroman"))
        coding = "macintosh";
    /* Python and iconv disagree on hyphens, as in latin-1. */
    AUTO(text_free) Text joined = {0};
    for (const char *at = coding; *at; at++)
        if (*at != '-')
            text_add_char(&joined, *at);
    return encoding_convert(source, coding) ||
           (joined.length && encoding_convert(source, joined.bytes));
}

enum { BLOCK = 4 * CHUNK_SIZE };

static bool is_ascii_block(const char *at) {
    Chunk all = chunk_load(at) | chunk_load(at + CHUNK_SIZE) | chunk_load(at + BLOCK / 2) |
                chunk_load(at + BLOCK - CHUNK_SIZE);
    return !marks_bits(all >= 0x80);
}

static const char *find_invalid_utf8(const char *at, const char *end) {
    while (at < end) {
        while (end - at > BLOCK && is_ascii_block(at))
            at += BLOCK;
        for (const char *stop = end - at > BLOCK ? at + BLOCK : end; at < stop;) {
            size_t length = (unsigned char)*at < 0x80 ? 1 : utf8_length(at);
            if (!length)
                return at;
            at += length;
        }
    }
    return NULL;
}

static Error *error_at(const char *path, const char *start, const char *at, const char *cause) {
    size_t line = 1;
    for (; start < at; start++)
        line += *start == '\n';
    return error_about(path, "line %zu: %s", line, cause);
}

Error *py_read_source(const char *path, Text *source) {
    TRY(file_read(path, source));
    return py_decode_source(path, source);
}

Error *py_decode_source(const char *path, Text *source) {
    encoding_clean(source);
    Str coding = declared_coding(text_string(source));
    if (coding && !convert(source, coding))
        return error_about(path, "cannot decode as %s", coding);
    const char *start = text_string(source);
    const char *bad = memchr(start, '\0', source->length);
    if (bad)
        return error_at(path, start, bad, "null byte in source");
    bad = find_invalid_utf8(start, start + source->length);
    return bad ? error_at(path, start, bad, "not valid UTF-8") : NULL;
}
