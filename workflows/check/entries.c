#include "workflows/check/entries.h"

#include "support/word_table.h"

#include <fnmatch.h>
#include <string.h>

/* Whether either path is a suffix of the other. A header's name is only its #include path. */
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

bool reason_is_placeholder(const char *reason) {
    const WordRow *reminders = word_table_row("reasons.txt", "reminders");
    const WordRow *fillers = word_table_row("reasons.txt", "fillers");
    bool is_first = true;
    for (const char *at = str_lower(reason); *at;) {
        Str word = str_intern_n(at, identifier_length(at));
        at += *word ? str_length(word) : 1;
        bool is_reminder = word_row_has(reminders, word);
        if (is_reminder && is_first && strchr(":(", at[strspn(at, " ")]))
            return true;
        if (*word && !is_reminder && !word_row_has(fillers, word))
            return false;
        is_first &= !*word;
    }
    return true;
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
        regex_free(&condition->regex);
    }
    VEC_FREE(&entry->conditions);
}

void entries_free(EntryVec *entries) {
    FOR_EACH (entry, *entries)
        entry_free(entry);
    VEC_FREE(entries);
}

void entries_mark_expired(EntryVec *entries, Str today) {
    FOR_EACH (entry, *entries) {
        Acceptance *acceptance = &entry->acceptance;
        acceptance->has_expired = acceptance->expires && strcmp(acceptance->expires, today) < 0;
    }
}
