#include "analyzer/gpu/ptx.h"

#include <stdlib.h>
#include <string.h>

/* A directive with its dot, a name, a number, a string or one other character. Empty at the end. */
typedef struct Word {
    const char *start;
    size_t length;
} Word;

static bool word_is(Word word, const char *text) {
    return word.length == strlen(text) && memcmp(word.start, text, word.length) == 0;
}

static bool is_name_char(char c) {
    return is_identifier_char(c) || c == '$' || c == '%';
}

static const char *skip_blanks(const char *at) {
    for (;;) {
        at += strspn(at, " \t\r\n");
        if (at[0] != '/' || (at[1] != '/' && at[1] != '*'))
            return at;
        const char *closer = at[1] == '/' ? "\n" : "*/", *end = strstr(at + 2, closer);
        at = end ? end + strlen(closer) : at + strlen(at);
    }
}

static Word next_word(const char **at) {
    const char *start = skip_blanks(*at), *end = start + (*start != '\0');
    if (*start == '"') {
        end += strcspn(end, "\"\n");
        end += *end == '"';
    } else if (*start == '.' || is_name_char(*start)) {
        while (is_name_char(*end))
            end++;
    }
    *at = end;
    return (Word){start, (size_t)(end - start)};
}

static uint64_t next_number(const char **at) {
    return strtoull(next_word(at).start, NULL, 0);
}

/* Moves past the brace that closes the one just read. Bodies are nearly all of the text, so this
 * stops only at braces, comments and strings. */
static Error *skip_block(const char **at) {
    for (size_t depth = 1; depth;) {
        *at += strcspn(*at, "{}/\"");
        Word word = next_word(at);
        if (!word.length)
            return error_new("truncated: a brace is not closed");
        depth += *word.start == '{';
        depth -= *word.start == '}';
    }
    return NULL;
}

/* The bytes of a type such as .u32 or .f16x2, or of a handle; 0 for any other word. */
static uint64_t size_of_type(Word word) {
    if (word_is(word, ".texref") || word_is(word, ".samplerref") || word_is(word, ".surfref"))
        return sizeof(uint64_t);
    const char *digits = word.start + strspn(word.start, ".bsuf");
    if (*word.start != '.' || digits >= word.start + word.length || !is_digit(*digits))
        return 0;
    char *end = NULL;
    uint64_t size = strtoull(digits, &end, 10) / 8;
    return *end == 'x' ? size * strtoull(end + 1, NULL, 10) : size;
}

/* Reads up to the comma or parenthesis after a parameter, and places it after `*offset`. */
static Error *read_parameter(const char **at, uint64_t *offset, Text *layout, bool *is_last) {
    uint64_t element = 0, lanes = 1, count = 1, alignment = 0;
    bool is_pointer = false;
    Word word;
    while (word = next_word(at), word.length && *word.start != ',' && *word.start != ')') {
        is_pointer |= word_is(word, ".ptr");
        if (word_is(word, ".align") && !is_pointer) /* after .ptr, it describes the pointee */
            alignment = next_number(at);
        else if (word_is(word, "["))
            count *= next_number(at);
        else if (starts_with(word.start, ".v") && is_digit(word.start[2]))
            lanes = strtoull(word.start + 2, NULL, 10);
        else if (!element)
            element = size_of_type(word);
    }
    uint64_t size = element * lanes;
    if (!word.length || !size)
        return error_new("a parameter is cut short, or of an unknown type");
    alignment = alignment > size ? alignment : size;
    *offset += (alignment - *offset % alignment) % alignment;
    kernel_layout_add(layout, size * count, *offset);
    *offset += size * count;
    *is_last = *word.start == ')';
    return NULL;
}

static Error *read_entry(const char **at, Kernel *kernel) {
    Word name = next_word(at);
    if (!is_name_char(*name.start))
        return error_new("a kernel has no name");
    kernel->symbol = str_intern_n(name.start, name.length);
    if (*skip_blanks(*at) != '(')
        return NULL;
    next_word(at);
    AUTO(text_free) Text layout = {0};
    uint64_t offset = 0;
    for (bool is_last = *skip_blanks(*at) == ')'; !is_last;)
        TRY(error_in(kernel->symbol, read_parameter(at, &offset, &layout, &is_last)));
    kernel->layout = layout.length ? text_intern(&layout) : NULL;
    return NULL;
}

Error *ptx_read(const char *text, GpuTarget *target, KernelVec *kernels) {
    Kernel pending = {0}; /* declared; a body makes it a definition */
    *target = (GpuTarget){0};
    for (Word word; word = next_word(&text), word.length;) {
        if (word_is(word, ".entry")) {
            pending = (Kernel){0};
            TRY(read_entry(&text, &pending));
        } else if (word_is(word, ".pragma")) { /* may stand between a kernel and its body */
            while (word = next_word(&text), word.length && *word.start != ';') {
            }
        } else if (!target->capability && starts_with(word.start, "sm_")) {
            *target = gpu_target_parse(str_intern_n(word.start, word.length));
        } else if (*word.start == '{') {
            TRY(skip_block(&text));
            if (pending.symbol)
                VEC_PUSH(kernels, pending);
        }
        if (*word.start == '{' || word_is(word, ".func") || word_is(word, "="))
            pending = (Kernel){0};
    }
    target->is_ptx = true;
    return target->capability ? NULL : error_new("not PTX: it names no target");
}
