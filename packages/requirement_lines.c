#include "packages/requirement_lines.h"

#include "support/text.h"

#include <string.h>

static Str without_comment_and_options(const char *line) {
    line += strspn(line, " \t");
    const char *end = line;
    for (; *end; end++) {
        bool starts_word = end == line || end[-1] == ' ' || end[-1] == '\t';
        if (starts_word && (*end == '#' || (*line != '-' && starts_with(end, "--"))))
            break;
    }
    return str_trimmed(line, end);
}

void requirement_lines(const char *content, RequirementLines *lines) {
    AUTO(text_free) Text joined = {0};
    for (uint32_t number = 1, first = 1; *content; number++) {
        size_t length = strcspn(content, "\n");
        bool is_comment = content[strspn(content, " \t")] == '#';
        bool continues = length && content[length - 1] == '\\' && !is_comment;
        text_add_n(&joined, content, is_comment ? 0 : length - continues);
        content += length + (content[length] == '\n');
        if (continues && *content)
            continue;
        Str text = without_comment_and_options(text_string(&joined));
        if (*text)
            VEC_PUSH(lines, (RequirementLine){text, first});
        text_truncate(&joined, 0);
        first = number + 1;
    }
}

Str requirement_option(const char *line, const char *letter, const char *word) {
    if (letter && starts_with(line, letter))
        line += strlen(letter);
    else if (starts_with(line, word) && strchr(" \t=", line[strlen(word)]))
        line += strlen(word);
    else
        return NULL;
    line += strspn(line, " \t=");
    return *line == '"' || *line == '\'' ? str_before(line + 1, "\"'") : str_intern(line);
}

bool requirement_is_path_or_url(const char *line) {
    /* A folder's name may have spaces, and no requirement has a slash before its marker or URL. */
    const char *end = line + strcspn(line, ";@");
    Str start = str_trimmed(line, end);
    return *line == '.' || strchr(start, '/') || ends_with(start, ".whl") ||
           ends_with(start, ".tar.gz");
}
