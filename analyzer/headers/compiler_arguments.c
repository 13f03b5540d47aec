#include "analyzer/headers/compiler_arguments.h"

#include "analyzer/headers/compile_commands.h"
#include "analyzer/headers/placement.h"
#include "support/file.h"
#include "support/limits.h"
#include "support/path.h"

static void add_folder(CompilerArguments *arguments, HeaderSet *set, const char *option,
                       Str given) {
    Str folder = commit_tree_folder(set->commit, given);
    VEC_PUSH(&arguments->list, str_format("%s%s", option, folder));
    allowlist_add(&set->allowlist, folder, true);
}

/* The release's own copy goes first: another release's would hide it by its include guard. */
static Error *add_forced_file(CompilerArguments *arguments, HeaderSet *set,
                              const CompileFlag *flag) {
    Str path = commit_tree_file(set->commit, flag->value);
    const Header *own = map_get(&set->by_name, name_for_users(path));
    if (!own && !file_exists(path) && (*path == '/' || !header_seems_installed(path)))
        return error_new("%s %s: no such file; is the project built?", flag->option, path);
    if (own)
        path = own->path;
    else if (file_exists(path))
        allowlist_add(&set->allowlist, path_dirname(path), false);
    /* The driver would take a precompiled header that lies beside the file. */
    const char *const words[] = {"-Xclang", flag->option, "-Xclang", path};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        VEC_PUSH(&arguments->list, str_intern(words[i]));
    return NULL;
}

static Error *add_compile_commands(CompilerArguments *arguments, HeaderSet *set, Str path) {
    AUTO(compile_flags_free) CompileFlags flags = {.standard = arguments->standard};
    TRY(compile_commands_read(path, set->commit, &flags));
    arguments->standard = flags.standard;
    FOR_EACH (flag, flags.list) {
        if (flag->kind == FLAG_OF_FOLDER)
            add_folder(arguments, set, flag->option, flag->value);
        else if (flag->kind == FLAG_OF_MACRO)
            VEC_PUSH(&arguments->list, str_format("%s%s", flag->option, flag->value));
        else
            TRY(error_in(path, add_forced_file(arguments, set, flag)));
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

static bool needs_stack_folders(const HeaderSet *set, const HeaderOptions *options) {
    AUTO(map_free) Map tried = {0};
    FOR_EACH (header, set->headers)
        FOR_EACH (include, (*header)->includes)
            if (!include->target && *path_extension(include->spelling) &&
                map_add(&tried, include->spelling))
                FOR_EACH (folder, options->stack_folders)
                    if (file_exists(path_join(*folder, include->spelling)))
                        return true;
    return false;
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
        add_folder(arguments, set, "-I", *folder);
    }
    /* All or none, since the headers of one may need those of another. */
    bool has_stack_folders = needs_stack_folders(set, options);
    for (size_t i = 0; has_stack_folders && i < options->stack_folders.count; i++)
        add_folder(arguments, set, "-I", options->stack_folders.items[i]);
    if (options->compile_commands)
        TRY(add_compile_commands(arguments, set, options->compile_commands));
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
