#include "consumers/errors/lines.h"

#include <string.h>

static bool joins_digits(const char *text, size_t length, const char *separators) {
    for (size_t i = 1; i + 1 < length; i++)
        if (is_digit(text[i - 1]) && is_digit(text[i + 1]) && strchr(separators, text[i]))
            return true;
    return false;
}

/* A prefix that differs from line to line: quoting, a level, a date or a time. */
static size_t stamp_length(const char *at) {
    static const char *const marks[] = {">", "E ", "- ", "ERROR", "WARNING", "INFO", "CRITICAL"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (starts_with(at, marks[i]))
            return strlen(marks[i]) + (at[strlen(marks[i])] == ':');
    size_t level = is_upper(at[0]) && strspn(at + 1, "0123456789") == 4; /* glog's E0512 */
    size_t length = level + strspn(at + level, "0123456789-:.,/+TZ");
    if (is_digit(at[level]) && at[length] == ' ' && (level || joins_digits(at, length, "-:./")))
        return length;
    length = strspn(at, "0123456789 "); /* the thread and place that end a logger's header */
    length += strcspn(at + length, " ");
    return length > 2 && at[length - 1] == ']' && memmem(at, length, ".py:", 4) ? length : 0;
}

/* As in a printed tensor, but unlike MPI's "[1,0]". */
static bool is_matrix_row(const char *at, size_t length) {
    return *at == '[' && (at[1] == '[' || memmem(at, length, ", ", 2));
}

/* "[rank2]:", "<stderr>:", "(Worker pid=7)", "3:", "node-1:", "#12" or "web-1 |". */
static size_t label_length(const char *at) {
    if (*at == '[' || *at == '(' || starts_with(at, "<std")) {
        size_t length = strcspn(at, *at == '[' ? "]" : *at == '(' ? ")" : ">");
        if (!at[length] || is_matrix_row(at, length) ||
            (*at == '(' && !memmem(at, length, "pid=", 4)))
            return 0;
        return length + 1 + (at[length + 1] == ':');
    }
    if (*at == '#' && is_digit(at[1]))
        return 1 + strspn(at + 1, "0123456789");
    size_t length = 0;
    while (is_identifier_char(at[length]) || at[length] == '-' ||
           (at[length] == '.' && is_digit(*at)))
        length++;
    if (!length || !is_digit(at[length - 1]))
        return 0;
    if (at[length] == ':' && (at[length + 1] == ' ' || !at[length + 1]))
        return length + 1;
    length += strspn(at + length, " ");
    return at[length] == '|' && !is_digit(*at) ? length + 1 : 0;
}

/* "[rank2]" names a process; "[12:00:01]", "[3/80]" and "[core.py:387]" do not. */
static bool names_writer(const char *label, size_t length) {
    return *label != '[' || !(joins_digits(label, length, ":./") ||
                              memmem(label, length, ".py", 3) || memchr(label, '%', length));
}

const char *line_skip_prefixes(const char *line, uintptr_t *writer) {
    *writer = 1;
    for (;;) {
        const char *at = line + strspn(line, " ");
        size_t length = label_length(at);
        if (length && names_writer(at, length))
            for (size_t i = 0; i < length; i++)
                *writer = (*writer * 1000003 + (unsigned char)at[i]) << 1 | 1;
        if (!length)
            length = stamp_length(at);
        if (!length)
            return line;
        line = at + length;
    }
}
