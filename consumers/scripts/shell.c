/* Reduces a file of commands and NAME=VALUE lines to a Script: shell, make, Dockerfile or TOML. */
#include "consumers/scripts/script.h"
#include "support/text.h"

#include <string.h>

typedef struct ShellReader {
    Script *script;
    ScriptPlace place;
    VEC(ScriptPlace) outer; /* around each open condition */
} ShellReader;

static bool has_guard_word(const Script *script, const char *line) {
    static const char separators[] = " \t\"'(),=";
    for (; *line; line += strspn(line, separators)) {
        Str word = str_before(line, separators);
        if (script_is_guard_word(script, word))
            return true;
        line += str_length(word);
    }
    return false;
}

/* The line without the keyword that may precede an assignment. */
static const char *after_keyword(const char *line) {
    Str first = str_before(line, " \t");
    if (!word_in(first, "export local readonly override ENV ARG then else do"))
        return line;
    line += str_length(first);
    return line + strspn(line, " \t");
}

static void read_statement(ShellReader *reader, const char *line, ScriptPlace place) {
    bool is_docker = starts_with(line, "ENV ");
    line = after_keyword(line);
    size_t length = identifier_length(line);
    const char *sign = line + length + strspn(line + length, " \t");
    const char *value = sign + strspn(sign, ":+?");
    if (length && (*value == '=' || is_docker)) {
        place.holder = str_intern_n(line, length);
        line = value + (*value == '=');
        if (strchr(line, '$') && script_mentions_version(reader->script, line))
            map_add(&reader->script->versioned, place.holder);
    }
    size_t first = reader->script->words.count;
    script_add_text(reader->script, str_intern(line), place);
    if (*sign != '+')
        script_note_overwrite(reader->script, first, place);
}

static void read_line(ShellReader *reader, const char *line, uint32_t number) {
    Str first = str_before(line, " \t(;");
    bool opens = word_in(first, "if case ifeq ifneq ifdef ifndef");
    if (opens)
        VEC_PUSH(&reader->outer, reader->place);
    if (opens || word_in(first, "elif") || starts_with(line, "else if"))
        reader->place.is_guarded |= has_guard_word(reader->script, str_before(line, ";"));
    ScriptPlace place = reader->place;
    place.line = number;
    /* A condition within the line: `test && command`, or make's $(if ...). */
    place.is_guarded |= (strstr(line, "&&") || strstr(line, "||") || strstr(line, "$(if") ||
                         strstr(line, "; then")) &&
                        script_mentions_version(reader->script, line);
    if (!word_in(first, "echo @echo printf"))
        read_statement(reader, line, place);
    if (reader->outer.count &&
        (word_in(first, "fi esac endif") || (opens && ends_with(line, " fi"))))
        reader->place = reader->outer.items[--reader->outer.count];
}

static const char *comment_start(const char *line, const char *end) {
    for (const char *at = line; at < end; at++)
        if (*at == '#' && (at == line || at[-1] == ' ' || at[-1] == '\t'))
            return at;
    return end;
}

void script_read_shell(Script *script, const char *text) {
    ShellReader reader = {.script = script};
    AUTO(text_free) Text joined = {0};
    for (uint32_t number = 1, first = 1; *text; number++) {
        const char *end = strchrnul(text, '\n');
        text_add(&joined, str_trimmed(text, comment_start(text, end)));
        text = end + (*end == '\n');
        if (joined.length && joined.bytes[joined.length - 1] == '\\' && *text) {
            joined.bytes[joined.length - 1] = ' ';
            continue;
        }
        read_line(&reader, text_string(&joined), first);
        text_truncate(&joined, 0);
        first = number + 1;
    }
    VEC_FREE(&reader.outer);
}
