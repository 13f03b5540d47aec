#include "consumers/scripts/cmake_syntax.h"

#include <string.h>

static void advance_to(CMakeCursor *cursor, const char *end) {
    for (; cursor->at < end; cursor->at++)
        cursor->line += *cursor->at == '\n';
}

/* The end of the [[...]] or [=[...]=] that opens at `at`; NULL if none does. */
static const char *bracket_end(const char *at) {
    size_t signs = *at == '[' ? strspn(at + 1, "=") : 0;
    if (*at != '[' || at[signs + 1] != '[')
        return NULL;
    const char *close = strstr(at, str_format("]%.*s]", (int)signs, at + 1));
    return close ? close + signs + 2 : at + strlen(at);
}

static void skip_blanks(CMakeCursor *cursor) {
    for (;;) {
        advance_to(cursor, cursor->at + strspn(cursor->at, " \t\n"));
        if (*cursor->at != '#')
            return;
        const char *end = bracket_end(cursor->at + 1);
        advance_to(cursor, end ? end : strchrnul(cursor->at, '\n'));
    }
}

static void read_argument(CMakeCursor *cursor, CMakeArguments *arguments) {
    const char *start = cursor->at, *end = bracket_end(start);
    if (!end) {
        bool in_quotes = false;
        for (end = start; *end && (in_quotes || !strchr(" \t\n()#", *end)); end++) {
            in_quotes ^= *end == '"';
            end += *end == '\\' && end[1];
        }
    }
    size_t quoted = *start == '"' && end - start > 1 && end[-1] == '"';
    VEC_PUSH(arguments,
             (CMakeArgument){str_intern_n(start + quoted, (size_t)(end - start) - 2 * quoted),
                             cursor->line});
    advance_to(cursor, end);
}

/* Starts at the opening parenthesis. */
static void read_arguments(CMakeCursor *cursor, CMakeArguments *arguments) {
    arguments->count = 0;
    for (int depth = 0; *cursor->at; skip_blanks(cursor)) {
        if (*cursor->at != '(' && *cursor->at != ')')
            read_argument(cursor, arguments);
        else if (!(depth += *cursor->at++ == '(' ? 1 : -1))
            return;
    }
}

Str cmake_next_command(CMakeCursor *cursor, CMakeArguments *arguments) {
    for (skip_blanks(cursor); *cursor->at; skip_blanks(cursor)) {
        size_t length = identifier_length(cursor->at);
        Str command = str_lower(str_intern_n(cursor->at, length));
        advance_to(cursor, cursor->at + (length ? length : 1));
        skip_blanks(cursor);
        if (length && *cursor->at == '(') {
            read_arguments(cursor, arguments);
            return command;
        }
    }
    return NULL;
}
