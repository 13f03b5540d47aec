#include "consumers/scripts/script.h"

#include <stdlib.h>
#include <string.h>

/* Smaller numbers in a condition are switches and counts, not versions or architectures. */
enum { LEAST_VERSION = 3 };

void script_free(Script *script) {
    VEC_FREE(&script->words);
    map_free(&script->versioned);
}

const WordRow *script_knowledge(const char *key) {
    return word_table_row("build-scripts.txt", key);
}

void script_add(Script *script, ScriptWordKind kind, Str text, ScriptPlace place) {
    VEC_PUSH(&script->words, (ScriptWord){kind, text, place});
}

void script_add_text(Script *script, Str text, ScriptPlace place) {
    script_add(script, WORD_LITERAL, text, place);
    for (const char *at = text; (at = strchr(at, '$'));) {
        at += 1 + (at[1] == '{' || at[1] == '(');
        if (identifier_length(at))
            script_add(script, WORD_REFERENCE, str_intern_n(at, identifier_length(at)), place);
    }
}

void script_note_overwrite(Script *script, size_t first, ScriptPlace place) {
    if (!place.holder || !place.is_guarded)
        return;
    map_add(&script->versioned, place.holder);
    for (size_t i = first; i < script->words.count; i++)
        if (script->words.items[i].kind == WORD_REFERENCE &&
            script->words.items[i].text == place.holder)
            return; /* it is extended */
    script_add(script, WORD_REMOVAL, place.holder, place);
}

/* Splits "cudaVersion" and "CUDA_VERSION_MAJOR" into their words. */
static bool has_word(const char *name, size_t length, const char *key) {
    for (size_t start = 0, end; start<length; start = end> start ? end : start + 1) {
        for (end = start; end < length && is_letter(name[end]); end++)
            if (end > start && is_upper(name[end]) && is_lower(name[end - 1]))
                break;
        if (word_row_has(script_knowledge(key), str_lower(str_intern_n(name + start, end - start))))
            return true;
    }
    return false;
}

bool script_mentions_version(const Script *script, const char *text) {
    for (size_t length; *text; text += length ? length : 1) {
        length = identifier_length(text);
        Str name = str_intern_n(text, length);
        /* Testing whether a list is set only chooses between the user's and a default. */
        if (length && !word_row_has(script_knowledge("lists"), name) &&
            (map_has(&script->versioned, name) || has_word(text, length, "version-words")))
            return true;
    }
    return false;
}

bool script_is_guard_word(const Script *script, const char *text) {
    FOR_EACH (mark, script_knowledge("marks")->words)
        if (strstr(text, *mark))
            return true;
    return (is_digit(*text) && strtoul(text, NULL, 10) >= LEAST_VERSION) ||
           script_mentions_version(script, text);
}

/* The versions that start with this one: "12" is 12.0 up to 13.0. */
static ToolkitRange series_of(const char *version) {
    char *rest = NULL;
    unsigned long major = 100 * strtoul(version, &rest, 10);
    if (*rest != '.')
        return (ToolkitRange){major, major + 100};
    unsigned long exact = major + strtoul(rest + 1, NULL, 10);
    return (ToolkitRange){exact, exact + 1};
}

bool toolkit_range_has(ToolkitRange range, const char *version) {
    unsigned long number = series_of(version).since;
    return number >= range.since && (!range.before || number < range.before);
}

void script_narrow(ScriptPlace *place, ScriptComparison comparison, bool outcome) {
    enum { FIRST_TOOLKIT = 800, LAST_TOOLKIT = 5000 }; /* others are not written as MAJOR.MINOR */
    ToolkitRange series = series_of(comparison.version), *range = &place->toolkits;
    Str name = str_lower(comparison.name);
    if (!has_word(comparison.name, str_length(name), "toolkit-words") || strstr(name, "minor") ||
        strstr(name, "arch") || series.since < FIRST_TOOLKIT || series.since > LAST_TOOLKIT)
        return;
    const char *sign = comparison.sign;
    bool is_equal = str_equal(sign, outcome ? "==" : "!=");
    bool is_below = word_in(sign, outcome ? "< <=" : "> >=");
    bool is_strict =
        str_equal(sign, outcome ? "<" : ">=") &&
        (count_char(comparison.version, '.') < 2 || ends_with(comparison.version, ".0"));
    unsigned long before = is_strict ? series.since : series.before;
    if ((is_equal || is_below) && (!range->before || before < range->before))
        range->before = before;
    if ((is_equal || word_in(sign, outcome ? "> >=" : "< <=")) && series.since > range->since)
        range->since = series.since;
}
