/* Finds what Meson would install, by following its strings, lists, loops and subfolders. */
#include "support/path.h"
#include "workflows/installs/installs.h"

#include <string.h>

enum { DEEPEST = 60, VALUE_STEPS = 50 };

/* A string is one word. Lists are flattened. */
typedef struct Value {
    StrList words;
    bool is_list;
} Value;

typedef struct Reader {
    Installs *installs;
    Arena arena;
    Map variables;
    Str folder;
    const char *at;
    unsigned depth;
} Reader;

typedef struct Arguments {
    StrVec words; /* the positional ones */
    Map keywords;
} Arguments;

static Value read_expression(Reader *reader);
static void read_folder(Reader *reader, Str folder);

static void arguments_free(Arguments *arguments) {
    VEC_FREE(&arguments->words);
    map_free(&arguments->keywords);
}

static Value string_of(Reader *reader, const char *text) {
    Str word = str_intern(installs_spend(reader->installs, strlen(text)) ? text : UNKNOWN);
    return (Value){{arena_copy(&reader->arena, &word, sizeof word), 1}, false};
}

static Value list_of(Reader *reader, const StrVec *words) {
    if (!installs_spend(reader->installs, words->count * sizeof(Str)))
        return string_of(reader, UNKNOWN);
    return (Value){str_vec_keep(words, &reader->arena), true};
}

static Str text_of(Value value) {
    return value.words.count == 1 ? value.words.items[0] : str_intern(UNKNOWN);
}

static void store(Reader *reader, Map *map, Str name, Value value) {
    map_put(map, name, arena_copy(&reader->arena, &value, sizeof value));
}

static Value stored(const Map *map, const char *name) {
    const Value *value = map_get(map, str_intern(name));
    return value ? *value : (Value){0};
}

static void skip_blanks(Reader *reader) {
    while (*(reader->at += strspn(reader->at, " \t\n\\")) == '#')
        reader->at = strchrnul(reader->at, '\n');
}

static bool take(Reader *reader, const char *sign) {
    skip_blanks(reader);
    bool is_there = starts_with(reader->at, sign);
    reader->at += is_there ? strlen(sign) : 0;
    return is_there;
}

static Str take_name(Reader *reader) {
    skip_blanks(reader);
    Str name = str_intern_n(reader->at, identifier_length(reader->at));
    reader->at += str_length(name);
    return name;
}

/* Starts after the opening quote. */
static Value read_string(Reader *reader, const char *quote) {
    const char *start = reader->at;
    while (*reader->at && !starts_with(reader->at, quote))
        reader->at += 1 + (*reader->at == '\\' && reader->at[1]);
    Str text = str_intern_n(start, (size_t)(reader->at - start));
    take(reader, quote);
    return string_of(reader, strchr(text, '@') ? UNKNOWN : text);
}

/* Reads up to and past `closer`. An operator that is not known splits its argument in two. */
static void read_arguments(Reader *reader, const char *closer, Arguments *arguments) {
    while (!take(reader, closer) && *reader->at) {
        const char *start = reader->at;
        Str name = take_name(reader);
        if (*name && take(reader, ":")) {
            store(reader, &arguments->keywords, name, read_expression(reader));
        } else {
            reader->at = start;
            Value value = read_expression(reader);
            FOR_EACH (word, value.words)
                VEC_PUSH(&arguments->words, *word);
        }
        take(reader, ",");
    }
}

static Str build_folder(const Reader *reader) {
    return str_format(BUILD_ROOT "%s", reader->folder + strlen(SOURCE_ROOT));
}

static void install_subdir(Reader *reader, Str folder, const Arguments *arguments) {
    AUTO_VEC StrVec headers = {0};
    AUTO(map_free) Map excluded = {0};
    for (size_t i = 0; i < 2; i++) {
        Value names = stored(&arguments->keywords, i ? "exclude_files" : "exclude_directories");
        FOR_EACH (name, names.words)
            map_add(&excluded, installs_path(folder, *name));
    }
    if (strstr(folder, UNKNOWN))
        VEC_PUSH(&headers, path_join(folder, UNKNOWN));
    installs_glob(reader->installs, path_join(folder, "**"), &headers);
    FOR_EACH (header, headers) {
        Str path = *header;
        while (installs_is_inside(path, folder) && !map_has(&excluded, path))
            path = path_dirname(path);
        if (path == folder)
            installs_add(reader->installs, *header,
                         text_of(stored(&arguments->keywords, "install_dir")));
    }
}

static Value configure_file(Reader *reader, const Map *keywords) {
    Str output = path_join(build_folder(reader), text_of(stored(keywords, "output")));
    installs_add_copy(reader->installs, output,
                      installs_path(reader->folder, text_of(stored(keywords, "input"))));
    Value destination = stored(keywords, "install_dir");
    if (destination.words.count && !str_equal(text_of(stored(keywords, "install")), "false"))
        installs_add(reader->installs, output, text_of(destination));
    return string_of(reader, output);
}

static Value call(Reader *reader, Str function, Arguments *arguments) {
    StrVec *words = &arguments->words;
    Str first = words->count ? words->items[0] : str_intern(UNKNOWN);
    if (word_in(function, "files install_headers install_data")) {
        Str destination = text_of(stored(&arguments->keywords, "install_dir"));
        FOR_EACH (word, *words) {
            *word = installs_path(reader->folder, *word);
            if (str_equal(function, "install_headers"))
                installs_add(reader->installs, *word, "include");
            else if (str_equal(function, "install_data") && strstr(destination, "include"))
                installs_add(reader->installs, *word, destination);
        }
        return list_of(reader, words);
    }
    if (str_equal(function, "join_paths")) {
        for (size_t i = 1; i < words->count; i++)
            first = path_from(first, words->items[i]);
        return string_of(reader, first);
    }
    if (str_equal(function, "configure_file"))
        return configure_file(reader, &arguments->keywords);
    if (str_equal(function, "current_source_dir"))
        return string_of(reader, reader->folder);
    if (str_equal(function, "project_name"))
        return stored(&reader->variables, " project");

    Value install = stored(&arguments->keywords, "install");
    if (str_equal(function, "project"))
        store(reader, &reader->variables, str_intern(" project"), string_of(reader, first));
    else if (str_equal(function, "subdir"))
        read_folder(reader, installs_path(reader->folder, first));
    else if (str_equal(function, "install_subdir"))
        install_subdir(reader, installs_path(reader->folder, first), arguments);
    else if (word_in(function, "library shared_library static_library both_libraries") &&
             install.words.count && !str_equal(text_of(install), "false"))
        VEC_PUSH(&reader->installs->libraries, first);
    /* An option keeps its name, which tells an include folder from another destination. */
    return string_of(reader, str_format(UNKNOWN "%s", first));
}

static Value read_call(Reader *reader, Str function, const char *closer) {
    AUTO(arguments_free) Arguments arguments = {0};
    read_arguments(reader, closer, &arguments);
    return function ? call(reader, function, &arguments) : list_of(reader, &arguments.words);
}

static Value read_operand(Reader *reader) {
    if (take(reader, "'''"))
        return read_string(reader, "'''");
    if (take(reader, "'") || take(reader, "f'"))
        return read_string(reader, "'");
    if (take(reader, "["))
        return read_call(reader, NULL, "]");
    if (take(reader, "("))
        return string_of(reader, text_of(read_call(reader, NULL, ")")));
    if (take(reader, "{"))
        return read_call(reader, str_intern("dictionary"), "}");
    Str name = take_name(reader);
    if (*name && take(reader, "("))
        return read_call(reader, name, ")");
    reader->at += !*name && *reader->at;
    return map_has(&reader->variables, name)
               ? stored(&reader->variables, name)
               : string_of(reader, word_in(name, "true false") ? name : UNKNOWN);
}

static Value sum(Reader *reader, Value left, Value right) {
    if (!left.is_list)
        return string_of(reader, str_format("%s%s", text_of(left), text_of(right)));
    AUTO_VEC StrVec words = {0};
    FOR_EACH (word, left.words)
        VEC_PUSH(&words, *word);
    FOR_EACH (word, right.words)
        VEC_PUSH(&words, *word);
    return list_of(reader, &words);
}

static Value read_term(Reader *reader) {
    Value value = read_operand(reader);
    for (;;) {
        if (*reader->at == '[' && take(reader, "[")) {
            value = read_call(reader, str_intern("index"), "]");
        } else if (take(reader, ".")) {
            Str method = take_name(reader);
            if (take(reader, "("))
                value = read_call(reader, method, ")");
        } else {
            return value;
        }
    }
}

static Value read_expression(Reader *reader) {
    if (reader->depth >= DEEPEST || !installs_spend(reader->installs, VALUE_STEPS)) {
        reader->at = strchr(reader->at, '\0');
        return string_of(reader, UNKNOWN);
    }
    reader->depth++;
    Value value = read_term(reader);
    for (bool is_sum; (is_sum = take(reader, "+")) || take(reader, "/");) {
        Value right = read_term(reader);
        value = is_sum ? sum(reader, value, right)
                       : string_of(reader, path_from(text_of(value), text_of(right)));
    }
    reader->depth--;
    return value;
}

static void read_statements(Reader *reader);

static void read_loop(Reader *reader) {
    Str name = take_name(reader);
    if (take(reader, ","))
        take_name(reader);
    take(reader, ":");
    Value items = read_expression(reader);
    const char *body = reader->at;
    FOR_EACH (item, items.words) {
        reader->at = body;
        store(reader, &reader->variables, name, string_of(reader, *item));
        read_statements(reader);
    }
}

/* Reads to the end of the file or of the current loop. */
static void read_statements(Reader *reader) {
    reader->depth++;
    for (skip_blanks(reader); *reader->at; skip_blanks(reader)) {
        const char *start = reader->at;
        Str name = take_name(reader);
        if (str_equal(name, "endforeach"))
            break;
        if (str_equal(name, "foreach")) {
            read_loop(reader);
        } else if (take(reader, "+=")) {
            Value old = stored(&reader->variables, name);
            store(reader, &reader->variables, name, sum(reader, old, read_expression(reader)));
        } else if (!take(reader, "==") && take(reader, "=")) {
            store(reader, &reader->variables, name, read_expression(reader));
        } else {
            reader->at = start;
            read_expression(reader);
        }
    }
    reader->depth--;
}

static void read_folder(Reader *reader, Str folder) {
    AUTO(text_free) Text text = {0};
    if (!installs_open(reader->installs, path_join(folder, "meson.build"), &text))
        return;
    Str outer = reader->folder;
    const char *resume = reader->at;
    reader->folder = folder;
    reader->at = text_string(&text);
    read_statements(reader);
    reader->folder = outer;
    reader->at = resume;
}

void installs_read_meson(Installs *installs, Str folder) {
    Reader reader = {.installs = installs};
    read_folder(&reader, folder);
    arena_free(&reader.arena);
    map_free(&reader.variables);
}
