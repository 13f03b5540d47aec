#include "consumers/requirements.h"

#include "packages/requirement_lines.h"
#include "packages/toml/toml.h"
#include "signatures/versions/dependency.h"
#include "support/file.h"

#include <string.h>

typedef struct RequirementsReader {
    RequirementVec *requirements;
    Str file;
} RequirementsReader;

/* Leaves out what is only for other systems. Any extra may be asked for. */
static void add_requirement(const RequirementsReader *reader, const char *text, uint32_t line) {
    Dependency dependency;
    if (!text || !dependency_parse(text, &dependency) || *dependency.url ||
        (!strstr(dependency.marker, "extra") &&
         marker_evaluate(dependency.marker, &(MarkerContext){0}) == MARKER_FAILS))
        return;
    VEC_PUSH(reader->requirements,
             (Requirement){dependency.name, dependency.specifier,
                           str_trimmed(text, strchrnul(text, ';')), reader->file, line});
}

static void read_requirements_file(const RequirementsReader *reader, const char *content) {
    AUTO_VEC RequirementLines lines = {0};
    requirement_lines(content, &lines);
    FOR_EACH (line, lines)
        add_requirement(reader, line->text, line->line);
}

static Error *read_project(const RequirementsReader *reader, const char *content) {
    AUTO(arena_free) Arena arena = {0};
    TomlValue project;
    TRY(toml_parse(content, &arena, &project));
    FOR_EACH (item, *toml_get(&project, "project.dependencies"))
        add_requirement(reader, item->text, item->line);
    FOR_EACH (extra, *toml_get(&project, "project.optional-dependencies"))
        FOR_EACH (item, *extra)
            add_requirement(reader, item->text, item->line);
    return NULL;
}

/* The strings of the list that `install_requires` opens. Returns whether that is still open. */
static bool read_setup_line(const RequirementsReader *reader, const char *line, uint32_t number,
                            bool in_list) {
    const char *key = in_list ? NULL : strstr(line, "install_requires");
    const char *list = key && strchr(key, '=') ? strchr(strchr(key, '='), '[') : NULL;
    in_list |= list != NULL;
    for (line = list ? list : line; in_list && *line && *line != '#'; line++) {
        const char *close = *line == '"' || *line == '\'' ? strchr(line + 1, *line) : NULL;
        if (close) {
            add_requirement(reader, str_trimmed(line + 1, close), number);
            line = close;
        }
        in_list = *line != ']';
    }
    return in_list;
}

static Error *read_file(const RequirementsReader *reader, Str path) {
    static const char field[] = "Requires-Dist:";
    AUTO(text_free) Text content = {0};
    if (file_read_text(path, &content))
        return error_new("it cannot be read");
    if (ends_with(reader->file, ".toml"))
        return read_project(reader, text_string(&content));
    if (ends_with(reader->file, ".txt")) {
        read_requirements_file(reader, text_string(&content));
        return NULL;
    }
    uint32_t number = 1;
    bool in_list = false;
    for (char *rest = content.bytes, *line; (line = strsep(&rest, "\n")); number++) {
        if (!ends_with(reader->file, "METADATA"))
            in_list = read_setup_line(reader, line, number, in_list);
        else if (starts_with(line, field))
            add_requirement(reader, line + strlen(field), number);
    }
    return NULL;
}

void requirements_read(const Consumer *consumer, RequirementVec *requirements, GapVec *gaps) {
    FOR_EACH (file, consumer->files) {
        RequirementsReader reader = {requirements, file->name};
        const Error *error =
            file->kind == CONSUMER_REQUIREMENTS ? read_file(&reader, file->path) : NULL;
        if (error)
            VEC_PUSH(gaps, (Gap){EVIDENCE_PYTHON, file->name, error->message});
    }
}
