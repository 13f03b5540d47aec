#include "consumers/requirements.h"

#include "packages/metadata.h"
#include "support/file.h"

#include <string.h>

typedef struct RequirementsParser {
    RequirementVec *requirements;
    Str file;
    uint32_t line;
    bool in_table, in_list; /* within a table or list of dependencies */
} RequirementsParser;

/* "name[extras] specifier ; marker" */
static void add_requirement(const RequirementsParser *parser, const char *text) {
    text += strspn(text, " \t");
    size_t length = 0;
    while (is_identifier_char(text[length]) ||
           (length && text[length] && strchr("-.", text[length])))
        length++;
    const char *rest = text + length + strspn(text + length, " ");
    if (*rest == '[' && strchr(rest, ']'))
        rest = strchr(rest, ']') + 1;
    rest += strspn(rest, " ");
    const char *end = rest + strcspn(rest, ";#\\");
    while (end > text && strchr(" \t", end[-1]))
        end--;
    if (length && (end <= rest || strchr("<>=!~(", *rest)))
        VEC_PUSH(parser->requirements,
                 (Requirement){pypi_normal_name(str_intern_n(text, length)),
                               str_intern_n(rest, end > rest ? (size_t)(end - rest) : 0),
                               str_intern_n(text, (size_t)(end - text)), parser->file,
                               parser->line});
}

/* The strings of a list that a key such as `dependencies` or `install_requires` opens. */
static void read_listed(RequirementsParser *parser, const char *line) {
    if (*line == '[' && !parser->in_list) {
        parser->in_table = strstr(line, "optional-dependencies");
        return;
    }
    const char *key = parser->in_table || starts_with(line, "dependencies")
                          ? line
                          : strstr(line, "install_requires");
    const char *list = key && strchr(key, '=') ? strchr(strchr(key, '='), '[') : NULL;
    if (list && !parser->in_list) {
        parser->in_list = true;
        line = list;
    }
    for (; parser->in_list && *line && *line != '#'; line++) {
        const char *close = *line == '"' || *line == '\'' ? strchr(line + 1, *line) : NULL;
        if (close) {
            add_requirement(parser, str_intern_n(line + 1, (size_t)(close - line - 1)));
            line = close;
        }
        parser->in_list = *line != ']';
    }
}

static void read_line(RequirementsParser *parser, const char *line) {
    static const char field[] = "Requires-Dist:";
    if (ends_with(parser->file, ".txt"))
        add_requirement(parser, line);
    else if (!ends_with(parser->file, "METADATA"))
        read_listed(parser, line + strspn(line, " \t"));
    else if (starts_with(line, field))
        add_requirement(parser, line + strlen(field));
}

void requirements_read(const Consumer *consumer, RequirementVec *requirements, GapVec *gaps) {
    FOR_EACH (file, consumer->files) {
        if (file->kind != CONSUMER_REQUIREMENTS)
            continue;
        AUTO(text_free) Text content = {0};
        if (file_read_text(file->path, &content))
            VEC_PUSH(gaps, (Gap){EVIDENCE_PYTHON, file->name, str_intern("it cannot be read")});
        RequirementsParser parser = {.requirements = requirements, .file = file->name};
        for (char *rest = content.bytes, *line; (line = strsep(&rest, "\n"));) {
            parser.line++;
            read_line(&parser, line);
        }
    }
}
