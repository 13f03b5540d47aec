#include "workflows/check/entries.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* glibc writes each repetition out in full, so "(a{99}){99}" and "a+++" would fill the memory. */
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

Error *condition_compile(Condition *condition, const char *expression) {
    if (is_too_large(expression))
        return error_new("the regular expression is too long, or repeats too much");
    regex_t *regex = memory_zeroed(1, sizeof *regex);
    int failure = regcomp(regex, expression, REG_EXTENDED | REG_NOSUB);
    if (!failure) {
        condition->regex = regex;
        return NULL;
    }
    char reason[128];
    regerror(failure, regex, reason, sizeof reason);
    free(regex);
    return error_new("'%s' is no regular expression: %s", expression, reason);
}

/* Either may be the longer: a header goes by the name that users include. */
static bool share_path_end(Str left, Str right) {
    return ends_with(left, str_format("/%s", right)) || ends_with(right, str_format("/%s", left));
}

static bool passes(const Condition *condition, Str value) {
    if (condition->test == TEST_REGEX)
        return regexec(condition->regex, value, 0, NULL, 0) == 0;
    FOR_EACH (pattern, condition->patterns)
        if (*pattern == value ||
            (condition->test == TEST_GLOB && fnmatch(*pattern, value, 0) == 0) ||
            (condition->test == TEST_PATH_END && share_path_end(*pattern, value)))
            return true;
    return false;
}

static bool holds(const Condition *condition, const StrVec *values) {
    FOR_EACH (value, *values)
        if (passes(condition, *value))
            return !condition->is_negated;
    return condition->is_negated && values->count;
}

bool entry_fits(const Entry *entry, const Facts *facts) {
    FOR_EACH (condition, entry->conditions)
        if (!holds(condition, &facts->values[condition->fact]))
            return false;
    return true;
}

void entry_free(Entry *entry) {
    FOR_EACH (condition, entry->conditions) {
        VEC_FREE(&condition->patterns);
        if (condition->regex)
            regfree(condition->regex);
        free(condition->regex);
    }
    VEC_FREE(&entry->conditions);
}

void entries_free(EntryVec *entries) {
    FOR_EACH (entry, *entries)
        entry_free(entry);
    VEC_FREE(entries);
}
