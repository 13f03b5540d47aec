#include "consumers/python/notebook.h"

#include "support/file.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

/* The code that has been written, and the place in the file that it came from. */
typedef struct Writer {
    Text *code;
    const char *at;
    size_t lines_ahead; /* of the code, where several of its lines share one of the file */
    bool in_magic;      /* the last line was one, and ended with a backslash */
} Writer;

/* Pads the code up to the line of the file on which `text` next stands. */
static void advance_to(Writer *writer, const char *text, size_t within) {
    const char *found = memmem(writer->at, strnlen(writer->at, within), text, strlen(text));
    for (; found && writer->at < found; writer->at++) {
        if (*writer->at == '\n' && writer->lines_ahead)
            writer->lines_ahead--;
        else if (*writer->at == '\n')
            text_add_char(writer->code, '\n');
    }
    writer->at += found ? strlen(text) : 0;
}

static void add_line(Writer *writer, const char *line, size_t length) {
    size_t indent = strspn(line, " \t");
    indent = indent < length ? indent : length;
    const char *text = line + indent, *equals = memchr(text, '=', length - indent);
    bool is_magic = indent < length && (*text == '?' || line[length - 1] == '?') &&
                    !memchr(line, '#', length) && !memchr(text, ' ', length - indent);
    is_magic |= (*text == '%' && (is_letter(text[1]) || text[1] == '%')) ||
                (*text == '!' && text[1] != '=');
    /* files = !ls */
    is_magic |= equals && equals == text + identifier_length(text) + 1 &&
                (starts_with(equals, "= !") || starts_with(equals, "= %"));
    if (!writer->in_magic) {
        text_add_n(writer->code, line, is_magic ? indent : length);
        text_add(writer->code, is_magic ? "pass" : "");
    }
    writer->in_magic = (is_magic || writer->in_magic) && length && line[length - 1] == '\\';
    text_add_char(writer->code, '\n');
    writer->lines_ahead++;
}

static void add_lines(Writer *writer, const json_t *string) {
    enum { NEARBY = 256 };
    AUTO_FREE char *quoted = json_dumps(string, JSON_ENCODE_ANY);
    if (quoted)
        advance_to(writer, quoted, strlen(quoted) + NEARBY);
    for (const char *at = json_string_value(string); at && *at;) {
        size_t length = strcspn(at, "\r\n");
        add_line(writer, at, length);
        at += length + (at[length] == '\r');
        at += *at == '\n';
    }
}

/* A cell magic takes the cell as its own input, but a few then run it as Python. */
static bool is_python_cell(const json_t *cell, const json_t *source) {
    const char *first =
        json_string_value(json_is_array(source) ? json_array_get(source, 0) : source);
    return first && str_equal(json_string_value(json_object_get(cell, "cell_type")), "code") &&
           (!starts_with(first, "%%") ||
            word_in(str_before(first, " \r\n"), "%%time %%timeit %%capture"));
}

static bool is_for_python(const json_t *notebook) {
    const json_t *language =
        json_object_get(json_object_get(notebook, "metadata"), "language_info");
    const char *name = json_string_value(json_object_get(language, "name"));
    return !name || strcasestr(name, "python");
}

Error *notebook_read(const char *path, Text *code) {
    AUTO(text_free) Text file = {0};
    TRY(file_read_text(path, &file));
    json_error_t problem;
    json_auto_t *notebook =
        json_loadb(text_string(&file), file.length, JSON_DECODE_INT_AS_REAL, &problem);
    if (!notebook)
        return error_about(path, "line %d: %s", problem.line, problem.text);
    const json_t *cells = json_object_get(notebook, "cells");
    if (!json_is_array(cells))
        return error_about(path, "not a notebook of format 4: it has no cells");
    Writer writer = {.code = code, .at = text_string(&file)};
    for (size_t i = 0; is_for_python(notebook) && i < json_array_size(cells); i++) {
        const json_t *cell = json_array_get(cells, i), *source = json_object_get(cell, "source");
        const char *key = strstr(writer.at, "\"source\"");
        if (source && key)
            advance_to(&writer, "\"source\"", (size_t)(key - writer.at) + strlen("\"source\""));
        if (!is_python_cell(cell, source))
            continue;
        writer.in_magic = false;
        for (size_t j = 0; j < json_array_size(source); j++)
            add_lines(&writer, json_array_get(source, j));
        if (json_is_string(source))
            add_lines(&writer, source);
    }
    return NULL;
}
