#include "analyzer/python/syntax/skipper.h"

#include "analyzer/python/syntax/runs.h"
#include "support/word_table.h"

#include <string.h>

typedef struct Skipper {
    PyCursor cursor;
    const char *start;
    Str first;
    size_t first_length;
    PyNode **last_attribute;
    Arena *arena;
    bool opens_block; /* the last line ended with a colon */
} Skipper;

static const char *after_blanks(const char *at) {
    while (*at == ' ' || *at == '\t')
        at++;
    return at;
}

static const char *after_space(const char *at) {
    while (*at == ' ' || *at == '\t' || *at == '\n')
        at++;
    return at;
}

/* If `at` starts with the first parameter's name and `separator`, the text after them; else
 * NULL. */
static const char *after_first(const Skipper *skipper, const char *at, char separator) {
    size_t length = 0;
    while (length < skipper->first_length && at[length] == skipper->first[length])
        length++;
    return length == skipper->first_length && at[length] == separator ? at + length + 1 : NULL;
}

static void add_attribute(Skipper *skipper, Str name) {
    PyNode *node = arena_alloc(skipper->arena, sizeof *node);
    *node = (PyNode){.kind = PY_NAME, .line = skipper->cursor.line, .text = name};
    *skipper->last_attribute = node;
    skipper->last_attribute = &node->next;
}

/* The text of an argument that is one quoted name; else NULL. */
static Str quoted_name(const char *at) {
    at = after_space(at);
    if (starts_with(at, "name="))
        at += strlen("name=");
    if (*at != '"' && *at != '\'')
        return NULL;
    const char *end = py_after_name(at + 1);
    if (*end != *at)
        return NULL;
    char next = *after_space(end + 1);
    return next == ',' || next == ')' ? str_intern_n(at + 1, (size_t)(end - at - 1)) : NULL;
}

/* Notes the attributes in "(self.a, b), self.c = ..." and in "self.a = self.b = ...". */
static void note_targets(Skipper *skipper, const char *at) {
    for (bool past_equals = false;;) {
        while (!past_equals && (*at == '(' || *at == '[' || *at == '*'))
            at = after_space(at + 1);
        const char *name = after_first(skipper, at, '.');
        const char *end = py_after_name(name ? name : at);
        for (at = after_blanks(end); !past_equals && (*at == ')' || *at == ']');)
            at = after_blanks(at + 1);
        bool equals = at[0] == '=' && at[1] != '=';
        if (!equals && (past_equals || (*at != ',' && *at != ':')))
            return;
        if (name && end > name)
            add_attribute(skipper, str_intern_n(name, (size_t)(end - name)));
        if (*at == ':')
            return;
        past_equals |= equals;
        at = after_space(at + 1);
    }
}

static bool sets_attribute(Str method) {
    static const WordRow *setters, *exceptions;
    if (!setters) {
        setters = word_table_row("python/idioms.txt", "attribute-setters");
        exceptions = word_table_row("python/idioms.txt", "not-attribute-setters");
    }
    return word_row_matches(setters, method) && !word_row_matches(exceptions, method);
}

static void note_statement(Skipper *skipper, const char *at) {
    if (!skipper->first)
        return;
    const char *name = after_first(skipper, at, '.');
    if (name) {
        const char *end = py_after_name(name);
        if (*end != '(')
            note_targets(skipper, at);
        else if (sets_attribute(str_intern_n(name, (size_t)(end - name))))
            add_attribute(skipper, quoted_name(end + 1));
    } else if ((*at == 's' && starts_with(at, "setattr(")) ||
               (*at == 'o' && starts_with(at, "object.__setattr__("))) {
        const char *argument = after_first(skipper, after_space(strchr(at, '(') + 1), ',');
        if (argument)
            add_attribute(skipper, quoted_name(argument));
    } else {
        note_targets(skipper, at);
    }
}

/* Moves to the next byte that may end a statement or start a string or comment. Brackets on the way
 * are summed rather than branched on. */
static const char *next_stop(const char *at, ptrdiff_t *brackets) {
    for (;; at += CHUNK_SIZE) {
        Chunk chunk = chunk_of_text(at), braces = chunk | ('{' - '[');
        /* '"' and '#' differ in their last bit, as do ':' and ';'. */
        unsigned length = marks_first((chunk == 0) | (chunk == '\n') | ((chunk | 1) == '#') |
                                      (chunk == '\'') | (chunk == '\\') | ((chunk | 1) == ';'));
        Marks opens = (chunk == '(') | (braces == '{'), closes = (chunk == ')') | (braces == '}');
        *brackets += marks_sum((closes - opens) & marks_before(length));
        if (length < CHUNK_SIZE)
            return at + length;
    }
}

static bool ends_line(const char *at) {
    while (*at == ' ' || *at == '\t' || *at == '\f' || (*at == '\\' && at[1] == '\n'))
        at += *at == '\\' ? 2 : 1;
    return *at == '\n' || *at == '#' || !*at;
}

/* Moves to the end of the logical line. */
static const char *skip_line(Skipper *skipper) {
    PyCursor *cursor = &skipper->cursor;
    uint32_t first_line = cursor->line;
    note_statement(skipper, cursor->at);
    skipper->opens_block = false;
    for (ptrdiff_t brackets = 0;;) {
        const char *at = cursor->at = next_stop(cursor->at, &brackets);
        if (brackets < 0)
            return "unmatched closing bracket";
        if (!brackets && (*at == '\n' || !*at))
            return NULL;
        if (*at == '\n' || (*at == '\\' && at[1] == '\n')) {
            cursor->at += *at == '\n' ? 1 : 2;
            cursor->line++;
        } else if (*at == '"' || *at == '\'') {
            const char *problem = py_skip_string(cursor, skipper->start);
            if (problem)
                return problem;
        } else if (*at == '#') {
            cursor->at = strchrnul(at, '\n');
        } else if (*at) {
            cursor->at++;
            if (brackets)
                continue;
            const char *next = after_blanks(cursor->at);
            skipper->opens_block = *at == ':' && ends_line(next);
            note_statement(skipper, next);
        } else {
            cursor->line = first_line;
            return "bracket is never closed";
        }
    }
}

/* The indentation of the blocks that are open. CPython allows no more. */
enum { MOST_LEVELS = 100 };

typedef struct Levels {
    PyIndent items[MOST_LEVELS];
    size_t count;
} Levels;

static const char *enter_level(Levels *levels, PyIndent indent, bool opens_block) {
    const PyIndent *top = &levels->items[levels->count - 1];
    if (opens_block != (indent.column > top->column))
        return opens_block ? "expected an indented block" : "unexpected indentation";
    if (opens_block) {
        if (levels->count == MOST_LEVELS)
            return "too many levels of indentation";
        levels->items[levels->count++] = indent;
        return indent.characters > top->characters ? NULL : PY_TAB_ERROR;
    }
    for (; indent.column < top->column; top--)
        levels->count--;
    if (indent.column != top->column)
        return "unindent does not match any outer indentation level";
    return indent.characters == top->characters ? NULL : PY_TAB_ERROR;
}

static const char *skip_block(Skipper *skipper, PyIndent indent) {
    Levels levels; /* not zeroed, as that would cost more than most bodies do */
    levels.items[0] = indent;
    levels.count = 1;
    Str first = skipper->first;
    size_t class_level = 0; /* of a nested class, whose methods have a `self` of their own */
    for (skipper->opens_block = true;;) {
        PyCursor next = {skipper->cursor.at, skipper->cursor.line};
        PyIndent found = py_scan_indentation(&next);
        if (found.column <= indent.column && !skipper->opens_block)
            return NULL;
        skipper->cursor.at = next.at;
        skipper->cursor.line = next.line;
        const char *problem = enter_level(&levels, found, skipper->opens_block);
        if (!class_level || levels.count <= class_level)
            class_level = *next.at == 'c' && starts_with(next.at, "class ") ? levels.count : 0;
        skipper->first = class_level ? NULL : first;
        if (problem || (problem = skip_line(skipper)))
            return problem;
    }
}

const char *py_skip_body(PyCursor *cursor, PyIndent indent, Str first, Arena *arena,
                         PySkipped *body) {
    *body = (PySkipped){.node = {.kind = PY_SKIPPED, .line = cursor->line}, .source = cursor->at};
    Skipper skipper = {*cursor,           cursor->at, first, first ? str_length(first) : 0,
                       &body->node.items, arena,      false};
    const char *at = cursor->at + strspn(cursor->at, " \t\f");
    for (; at[0] == '\\' && at[1] == '\n'; at += 2 + strspn(at + 2, " \t\f"))
        skipper.cursor.line++;
    skipper.cursor.at = at;
    const char *problem =
        *at == '\n' || *at == '#' || !*at ? skip_block(&skipper, indent) : skip_line(&skipper);
    *cursor = skipper.cursor;
    body->length = problem ? 0 : (size_t)(cursor->at - body->source);
    return problem;
}
