#include "support/regex.h"

#include <stdlib.h>
#include <string.h>

/* glibc's regcomp expands each repetition, so "(a{99}){99}" or "a+++" could exhaust memory. */
static bool is_too_large(const char *expression) {
    enum { MOST_NODES = 20000 };
    size_t nodes = strlen(expression), repeats = 0;
    for (const char *at = expression; *at && nodes <= MOST_NODES; at++) {
        if (*at == '\\' && at[1]) {
            at++;
        } else if (*at == '{') {
            char *end;
            unsigned long least = strtoul(at + 1, &end, 10);
            unsigned long most = *end == ',' ? strtoul(end + 1, NULL, 10) : 0;
            nodes *= (least > MOST_NODES || most > MOST_NODES) ? MOST_NODES : least + most + 1;
        } else if (strchr("+*?", *at) && at > expression && strchr(")+*?}", at[-1])) {
            nodes *= *at == '+' || ++repeats > 8 ? 2 : 1;
        }
    }
    return nodes > MOST_NODES;
}

/* The last character of the bracket expression, escape or single character at `at`. */
static const char *atom_end(const char *at) {
    if (*at != '[')
        return at + (*at == '\\' && at[1]);
    const char *end = at + 1 + (at[1] == '^');
    for (end += *end == ']'; *end && *end != ']'; end++)
        if (*end == '[' && end[1] && strchr(":.=", end[1])) {
            const char *close = strstr(end + 2, (char[]){end[1], ']', '\0'});
            end = close ? close + 1 : end;
        }
    return *end ? end : end - 1;
}

/* Describes what would make glibc's regcomp or regexec too costly, or returns NULL. glibc recurses
 * for each group, uses memory quadratic in the choices, doubles its work for each anchor that may
 * follow another, and backtracks for back-references. */
static const char *costly_feature(const char *expression) {
    enum { DEEPEST = 32, MOST_CHOICES = 1000, MOST_ANCHORS = 8 };
    size_t depth = 0, choices = 0, anchors = 0, most_anchors[DEEPEST + 1] = {0};
    size_t anchors_before[DEEPEST + 1] = {0};
    for (const char *at = expression; *at; at = atom_end(at) + 1) {
        bool is_escape = *at == '\\' && at[1];
        if (is_escape && is_digit(at[1]))
            return "has a back-reference";
        choices += strchr("(|?*+{", *at) != NULL;
        anchors += is_escape ? strchr("bB<>`'", at[1]) != NULL : *at == '^' || *at == '$';
        if (choices > MOST_CHOICES || anchors > MOST_ANCHORS)
            return "has too many choices or anchors";
        /* Of a group's alternatives, the one with most anchors counts. */
        most_anchors[depth] = anchors > most_anchors[depth] ? anchors : most_anchors[depth];
        if (*at == '(' && ++depth > DEEPEST)
            return "nests too deeply";
        if (*at == '(')
            anchors_before[depth] = most_anchors[depth] = anchors;
        else if (*at == '|')
            anchors = anchors_before[depth];
        else if (*at == ')' && depth)
            anchors = most_anchors[depth--];
    }
    return NULL;
}

Error *regex_compile(const char *expression, regex_t **compiled) {
    const char *flaw =
        is_too_large(expression) ? "is too long, or repeats too much" : costly_feature(expression);
    if (flaw)
        return error_new("the regular expression %s", flaw);
    regex_t *regex = memory_zeroed(1, sizeof *regex);
    int failure = regcomp(regex, expression, REG_EXTENDED | REG_NOSUB);
    if (!failure) {
        *compiled = regex;
        return NULL;
    }
    char reason[128];
    regerror(failure, regex, reason, sizeof reason);
    free(regex);
    return error_new("'%s' is no regular expression: %s", expression, reason);
}

void regex_free(regex_t **compiled) {
    if (*compiled)
        regfree(*compiled);
    free(*compiled);
    *compiled = NULL;
}
