#include "analyzer/headers/compile_commands.h"

#include "support/file.h"
#include "support/map.h"
#include "support/path.h"

#include <jansson.h>
#include <string.h>
#include <sys/stat.h>

/* Response files may name each other in a circle. */
enum { MOST_RESPONSE_FILES = 200 };

/* Only these are kept: other options could run programs or write files. */
static const CompileFlag known_flags[] = {
    {FLAG_OF_FOLDER, "-I", NULL},
    {FLAG_OF_FOLDER, "-isystem", NULL},
    {FLAG_OF_FOLDER, "-iquote", NULL},
    {FLAG_OF_FOLDER, "-idirafter", NULL},
    {FLAG_OF_MACRO, "-D", NULL},
    {FLAG_OF_MACRO, "-U", NULL},
    {FLAG_OF_FORCED_FILE, "-include", NULL},
    {FLAG_OF_FORCED_FILE, "-imacros", NULL},
};

typedef struct Reader {
    const CommitTree *tree;
    CompileFlags *all;
    Map seen; /* the flags in `all` */
} Reader;

static void reader_free(Reader *reader) {
    map_free(&reader->seen);
}

static Str own_copy(const Reader *reader, const char *path) {
    Str own = commit_tree_file(reader->tree, path);
    if (str_equal(own, path) && !reader->all->generated) {
        Str name = commit_tree_name(reader->tree, path);
        reader->all->generated = name ? name : str_intern(path_basename(path));
    }
    return own;
}

typedef struct Command {
    const Reader *reader;
    const char *folder;
    StrVec words; /* with the response files' words in their place */
    size_t response_files;
} Command;

static void command_free(Command *command) {
    VEC_FREE(&command->words);
}

/* Splits as a shell would, without expanding anything. */
static void split_command(const char *at, StrVec *words) {
    while (*(at += strspn(at, " \t\n"))) {
        AUTO(text_free) Text word = {0};
        for (char quote = 0; *at && (quote || !strchr(" \t\n", *at)); at++) {
            if (*at == '\\' && at[1] && quote != '\'')
                text_add_char(&word, *++at);
            else if (quote ? *at == quote : *at == '"' || *at == '\'')
                quote = (char)(quote ? 0 : *at);
            else
                text_add_char(&word, *at);
        }
        VEC_PUSH(words, text_intern(&word));
    }
}

static Error *add_words(Command *command, const StrVec *words);

static Error *add_response_file(Command *command, const char *name) {
    Str path = path_from(command->folder, name);
    /* CMake writes these only while it builds, and they name nothing but C++ modules. */
    if (ends_with(name, ".modmap"))
        return NULL;
    Str own = own_copy(command->reader, path);
    struct stat status;
    if (stat(own, &status) != 0)
        return error_from_errno(str_format("the response file %s", path));
    if (!S_ISREG(status.st_mode))
        return error_new("the response file %s is not a regular file", path);
    if (++command->response_files > MOST_RESPONSE_FILES)
        return error_new("the response file %s names itself, or too many others", path);
    AUTO(text_free) Text text = {0};
    AUTO_VEC StrVec words = {0};
    TRY(file_read_text(own, &text));
    split_command(text_string(&text), &words);
    return add_words(command, &words);
}

static Error *add_words(Command *command, const StrVec *words) {
    for (size_t i = 0; i < words->count; i++) {
        Str word = words->items[i];
        if (*word == '@' && word[1])
            TRY(add_response_file(command, word + 1));
        else if (word_in(word, "--options-file -optf") && i + 1 < words->count) /* nvcc's */
            TRY(add_response_file(command, words->items[++i]));
        else if (starts_with(word, "--options-file="))
            TRY(add_response_file(command, strchr(word, '=') + 1));
        else if (word_in(word, "--include --pre-include"))
            VEC_PUSH(&command->words, str_intern("-include"));
        else if (starts_with(word, "--include=") || starts_with(word, "--imacros"))
            VEC_PUSH(&command->words, str_intern(word + 1));
        else if (!word_in(word, "-Xclang -Xpreprocessor"))
            VEC_PUSH(&command->words, word);
    }
    return NULL;
}

static CompileFlags flags_of(const Command *command) {
    CompileFlags flags = {0};
    for (size_t i = 0; i < command->words.count; i++) {
        Str word = command->words.items[i];
        if (starts_with(word, "-std=") && !flags.standard)
            flags.standard = str_intern(word + strlen("-std="));
        for (size_t j = 0; j < COUNT_OF(known_flags); j++) {
            CompileFlag flag = known_flags[j];
            if (!starts_with(word, flag.option) || str_equal(word, "-include-pch"))
                continue;
            const char *value = word + strlen(flag.option);
            value += *value == '=' && flag.kind != FLAG_OF_MACRO;
            value = *value || i + 1 == command->words.count ? value : command->words.items[++i];
            flag.value =
                flag.kind == FLAG_OF_FOLDER ? path_from(command->folder, value) : str_intern(value);
            /* A precompiled header only saves time, and names one release's headers by path. */
            if (*flag.value && !starts_with(path_basename(value), "cmake_pch."))
                VEC_PUSH(&flags.list, flag);
        }
    }
    return flags;
}

/* The compiler looks in its working folder, then where it looks for any header. A name that is not
 * found there is left for libclang to find among the system's headers. */
static Str find_forced_file(const Command *command, const CompileFlags *flags, Str name) {
    const CommitTree *tree = command->reader->tree;
    if (file_exists(commit_tree_file(tree, path_from(command->folder, name))))
        return path_from(command->folder, name);
    FOR_EACH (flag, flags->list)
        if (flag->kind == FLAG_OF_FOLDER &&
            file_exists(commit_tree_file(tree, path_from(flag->value, name))))
            return path_from(flag->value, name);
    return name;
}

static Error *read_entry(const json_t *entry, const char *folder, Reader *reader) {
    CompileFlags *all = reader->all;
    const json_t *list = json_object_get(entry, "arguments");
    const char *line = json_string_value(json_object_get(entry, "command"));
    const char *directory = json_string_value(json_object_get(entry, "directory"));
    AUTO_VEC StrVec words = {0};
    for (size_t i = 0; i < json_array_size(list); i++)
        if (json_is_string(json_array_get(list, i)))
            VEC_PUSH(&words, str_intern(json_string_value(json_array_get(list, i))));
    if (line && !list)
        split_command(line, &words);
    AUTO(command_free) Command command = {reader, .folder = directory ? directory : folder};
    TRY(add_words(&command, &words));
    AUTO(compile_flags_free) CompileFlags flags = flags_of(&command);
    all->standard = all->standard ? all->standard : flags.standard;
    FOR_EACH (flag, flags.list) {
        if (flag->kind == FLAG_OF_FORCED_FILE)
            flag->value = find_forced_file(&command, &flags, flag->value);
        if (map_add(&reader->seen, str_format("%s%s", flag->option, flag->value)))
            VEC_PUSH(&all->list, *flag);
    }
    return NULL;
}

static void release_json(json_t **json) {
    json_decref(*json);
}

Error *compile_commands_read(const char *path, const CommitTree *tree, CompileFlags *flags) {
    AUTO(reader_free) Reader reader = {tree, flags, {0}};
    path = file_is_folder(path) ? path_join(path, "compile_commands.json") : path;
    AUTO(text_free) Text text = {0};
    TRY(file_read_text(own_copy(&reader, path), &text));
    json_error_t problem;
    AUTO(release_json) json_t *commands = json_loadb(text_string(&text), text.length, 0, &problem);
    if (!commands)
        return error_about(path, "line %d: %s", problem.line, problem.text);
    if (!json_is_array(commands))
        return error_about(path, "expected a list of compile commands");
    for (size_t i = 0; i < json_array_size(commands); i++)
        TRY(error_in(path, read_entry(json_array_get(commands, i), path_dirname(path), &reader)));
    return NULL;
}

void compile_flags_free(CompileFlags *flags) {
    VEC_FREE(&flags->list);
}
