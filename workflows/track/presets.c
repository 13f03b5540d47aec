#include "workflows/track/presets.h"

#include "packages/git/git_input.h"
#include "packages/registry/registry.h"
#include "support/embedded.h"
#include "support/file.h"
#include "support/path.h"

#include <fnmatch.h>
#include <string.h>

static const char file_name[] = "presets.ini";

/* Every section is checked, but only the last with the wanted name is kept. */
typedef struct PresetParser {
    Str wanted, section;
    Preset *preset;
    StrVec names;
    const char *claimed; /* the name to match against `names`, or NULL */
    Str claimant;        /* the last section that matched `claimed` */
} PresetParser;

static void parser_free(PresetParser *parser) {
    VEC_FREE(&parser->names);
}

void preset_free(Preset *preset) {
    VEC_FREE(&preset->recipes);
    VEC_FREE(&preset->extras);
    VEC_FREE(&preset->omitted);
    arena_free(&preset->arena);
}

static Error *name_source(Str source, Str *package) {
    Str repository = source_repository(source);
    if (repository && *repository) {
        *package = git_package_name(repository);
        return NULL;
    }
    if (!is_registry_input(source))
        return error_new("'%s' is not pypi:NAME, conda:NAME or git:REPO", source);
    ReleaseSpec spec = {0};
    TRY(error_in(source, registry_parse_source(source, &spec)));
    *package = spec.name;
    return NULL;
}

static void add_recipe(Preset *preset, const Str *sources, size_t count) {
    VEC_PUSH(&preset->recipes,
             (StrList){arena_copy(&preset->arena, sources, count * sizeof *sources), count});
}

static char *trim(char *text) {
    text += strspn(text, " \t");
    for (size_t length = strlen(text); length && strchr(" \t", text[length - 1]);)
        text[--length] = '\0';
    return text;
}

static Error *read_heading(PresetParser *parser, const char *line) {
    size_t length = strcspn(line + 1, "]@/: \t");
    if (!length || !str_equal(line + 1 + length, "]"))
        return error_new("expected [NAME], without spaces, '@', '/' or ':'");
    parser->section = str_intern_n(line + 1, length);
    VEC_PUSH(&parser->names, parser->section);
    if (parser->section == parser->wanted) {
        preset_free(parser->preset);
        *parser->preset = (Preset){.package = parser->wanted};
    }
    return NULL;
}

static void split_words(char *text, StrVec *words) {
    for (const char *word; (word = strsep(&text, " \t"));)
        if (*word)
            VEC_PUSH(words, str_intern(word));
}

/* `key` is source, extra or pins. */
static Error *read_sources(const PresetParser *parser, const char *key, char *words) {
    AUTO_VEC StrVec sources = {0};
    split_words(words, &sources);
    Str package = NULL;
    FOR_EACH (source, sources) {
        if (!str_equal(key, "source") && !starts_with(*source, "pypi:"))
            return error_new("%s takes pypi:NAME, not '%s'", key, *source);
        TRY(name_source(*source, &package));
    }
    if (str_equal(key, "pins") && sources.count != 1)
        return error_new("pins takes one package");
    Preset *preset = parser->preset;
    if (parser->section != parser->wanted)
        return NULL;
    if (str_equal(key, "source"))
        add_recipe(preset, sources.items, sources.count);
    else if (str_equal(key, "extra"))
        VEC_PUSH(&preset->extras, str_vec_keep(&sources, &preset->arena));
    else
        preset->pins = sources.items[0];
    return NULL;
}

static void read_claims(PresetParser *parser, char *patterns) {
    for (const char *pattern; parser->claimed && (pattern = strsep(&patterns, " \t"));)
        if (*pattern && fnmatch(pattern, parser->claimed, 0) == 0)
            parser->claimant = parser->section;
}

static Error *read_line(PresetParser *parser, char *line) {
    if (!*line || *line == '#')
        return NULL;
    if (*line == '[')
        return read_heading(parser, line);
    const char *key = trim(strsep(&line, "="));
    char *value = line ? trim(line) : NULL;
    if (!value || !*value)
        return error_new("expected [NAME] or KEY = VALUE");
    if (!parser->section)
        return error_new("'%s' stands before any [NAME]", key);
    if (word_in(key, "source extra pins"))
        return read_sources(parser, key, value);
    if (str_equal(key, "omit")) {
        if (parser->section == parser->wanted)
            split_words(value, &parser->preset->omitted);
        return NULL;
    }
    if (str_equal(key, "names")) {
        read_claims(parser, value);
        return NULL;
    }
    if (!str_equal(key, "first"))
        return error_new(
            "unknown key '%s'; the keys are source, first, names, extra, pins and omit", key);
    if (!is_digit(*value) || strpbrk(value, " \t"))
        return error_new("first takes a version, not '%s'", value);
    if (parser->section == parser->wanted)
        parser->preset->first = str_intern(value);
    return NULL;
}

static Error *read_presets(PresetParser *parser, const char *path, Text *content) {
    parser->section = NULL;
    unsigned number = 1;
    for (char *rest = content->bytes, *line; (line = strsep(&rest, "\n")); number++)
        TRY(error_in(str_format("%s:%u", path, number), read_line(parser, trim(line))));
    return NULL;
}

static Error *read_all_presets(PresetParser *parser) {
    AUTO(text_free) Text built_in = {0};
    AUTO(text_free) Text own = {0};
    for (const EmbeddedFile *file = embedded_files; file->name; file++)
        if (str_equal(file->name, file_name))
            text_add(&built_in, file->content);
    TRY(read_presets(parser, file_name, &built_in));
    Str folder = NULL;
    if (folder_for_user("XDG_CONFIG_HOME", ".config", &folder))
        return NULL; /* a user without a home has no presets */
    Str path = path_join(folder, file_name);
    if (!file_exists(path))
        return NULL;
    TRY(file_read_text(path, &own));
    return read_presets(parser, path, &own);
}

Error *preset_find(Str name, Preset *preset) {
    if (strchr(name, ':')) {
        add_recipe(preset, &name, 1);
        return name_source(name, &preset->package);
    }
    AUTO(parser_free) PresetParser parser = {.wanted = name, .preset = preset};
    TRY(read_all_presets(&parser));
    if (preset->extras.count && !preset->pins)
        return error_new("the preset %s has extras, but no pins to choose their versions", name);
    if (preset->package)
        return preset->recipes.count ? NULL : error_new("the preset %s has no source", name);
    AUTO(text_free) Text names = {0};
    str_sort_unique(&parser.names);
    FOR_EACH (known, parser.names)
        text_printf(&names, "%s%s", names.length ? ", " : "", *known);
    return error_new("'%s' is no preset; write pypi:NAME, conda:NAME, git:REPO or one of %s", name,
                     text_string(&names));
}

void preset_names(StrVec *names) {
    AUTO(parser_free) PresetParser parser = {0};
    Error *mistake = read_all_presets(&parser);
    (void)mistake;
    str_sort_unique(&parser.names);
    FOR_EACH (name, parser.names)
        VEC_PUSH(names, *name);
}

Error *preset_claiming(const char *name, Str *package) {
    AUTO(parser_free) PresetParser parser = {.claimed = name};
    TRY(read_all_presets(&parser));
    *package = parser.claimant;
    return NULL;
}
