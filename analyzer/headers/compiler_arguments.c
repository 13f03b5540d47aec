#include "analyzer/headers/compiler_arguments.h"

#include "support/file.h"
#include "support/limits.h"
#include "support/path.h"

#include <jansson.h>
#include <string.h>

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

/* Keeps only include folders, macros and -std: other options could run programs or write files. */
static void take_options(const StrVec *words, const char *folder, CompilerArguments *arguments,
                         Allowlist *allowlist) {
    static const char *const options[] = {"-I", "-isystem", "-iquote", "-D", "-U"};
    for (size_t i = 0; i < words->count; i++) {
        Str word = words->items[i];
        if (starts_with(word, "-std=") && !arguments->standard)
            arguments->standard = str_intern(word + strlen("-std="));
        for (size_t j = 0; j < COUNT_OF(options); j++) {
            if (!starts_with(word, options[j]))
                continue;
            const char *value = word + strlen(options[j]);
            value = *value || i + 1 == words->count ? value : words->items[++i];
            bool is_folder = !word_in(options[j], "-D -U");
            value = is_folder && *value != '/' ? path_join(folder, value) : value;
            Str argument = str_format("%s%s", options[j], value);
            if (str_vec_contains(&arguments->list, argument))
                continue;
            VEC_PUSH(&arguments->list, argument);
            if (is_folder)
                allowlist_add(allowlist, value, true);
        }
    }
}

static void release_json(json_t **json) {
    json_decref(*json);
}

static Error *read_compile_commands(const char *path, CompilerArguments *arguments,
                                    Allowlist *allowlist) {
    path = file_is_folder(path) ? path_join(path, "compile_commands.json") : path;
    AUTO(text_free) Text text = {0};
    TRY(file_read_text(path, &text));
    json_error_t problem;
    AUTO(release_json) json_t *commands = json_loadb(text_string(&text), text.length, 0, &problem);
    if (!commands)
        return error_about(path, "line %d: %s", problem.line, problem.text);
    if (!json_is_array(commands))
        return error_about(path, "expected a list of compile commands");
    for (size_t i = 0; i < json_array_size(commands); i++) {
        const json_t *entry = json_array_get(commands, i);
        const json_t *list = json_object_get(entry, "arguments");
        const char *command = json_string_value(json_object_get(entry, "command"));
        const char *folder = json_string_value(json_object_get(entry, "directory"));
        AUTO_VEC StrVec words = {0};
        for (size_t j = 0; j < json_array_size(list); j++)
            if (json_is_string(json_array_get(list, j)))
                VEC_PUSH(&words, str_intern(json_string_value(json_array_get(list, j))));
        if (command && !list)
            split_command(command, &words);
        take_options(&words, folder ? folder : path_dirname(path), arguments, allowlist);
    }
    return NULL;
}

static Str describe_user_flags(const CompilerArguments *arguments, Language language) {
    AUTO(text_free) Text flags = {0};
    FOR_EACH (argument, arguments->list)
        if (starts_with(*argument, "-D") || starts_with(*argument, "-U"))
            text_printf(&flags, " %s", *argument);
    if (language != LANGUAGE_AUTO)
        text_add(&flags, language == LANGUAGE_C ? " --lang=c" : " --lang=c++");
    if (arguments->standard)
        text_printf(&flags, " --std=%s", arguments->standard);
    return flags.length ? str_intern(flags.bytes + 1) : NULL;
}

Error *compiler_arguments_build(CompilerArguments *arguments, HeaderSet *set,
                                const HeaderOptions *options, LibclangInfo libclang) {
    StrVec *list = &arguments->list;
    arguments->standard = options->standard;
    /* The release's own roots come first: an -I may hold another release of the same headers. */
    FOR_EACH (root, set->include_roots)
        VEC_PUSH(list,
                 str_format(is_bundled_standard_library(*root) ? "-idirafter%s/" : "-I%s/", *root));
    FOR_EACH (folder, options->include_folders) {
        if (!file_is_folder(*folder))
            return error_new("-I %s: no such folder", *folder);
        VEC_PUSH(list, str_format("-I%s", *folder));
        allowlist_add(&set->allowlist, *folder, true);
    }
    if (options->compile_commands)
        TRY(read_compile_commands(options->compile_commands, arguments, &set->allowlist));
    FOR_EACH (definition, options->definitions)
        VEC_PUSH(list, str_format("-D%s", *definition));
    FOR_EACH (argument, *list)
        if (starts_with(*argument, "-D"))
            VEC_PUSH(&set->user_definitions, str_intern(*argument + 2));
    if (libclang.resource_folder)
        VEC_PUSH(list, str_format("-resource-dir=%s", libclang.resource_folder));
    allowlist_add_system(&set->allowlist, libclang.resource_folder);
    VEC_PUSH(list, str_format("-fbracket-depth=%u", limit_of(LIMIT_NESTING)));
    arguments->user_flags = describe_user_flags(arguments, options->language);
    return NULL;
}
