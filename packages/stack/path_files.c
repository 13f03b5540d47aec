#include "packages/stack/path_files.h"

#include "packages/stack/root.h"
#include "support/file.h"
#include "support/path.h"
#include "support/scratch.h"

#include <string.h>
#include <unistd.h>

typedef struct PathFile {
    Stack *stack;
    Str site, path;
    PathEntries *entries;
    Str links; /* the scratch folder for mapped modules, once there is one */
} PathFile;

/* Takes a Python string as repr() writes a path, and the punctuation before it. */
static Str take_string(const char **at) {
    const char *next = *at + strspn(*at, " \n,:{(");
    char quote = *next++;
    if (quote != '\'' && quote != '"')
        return NULL;
    AUTO(text_free) Text value = {0};
    for (; *next && *next != quote; next++) {
        next += *next == '\\' && next[1];
        text_add_char(&value, *next);
    }
    *at = next + (*next == quote);
    return *next ? text_intern(&value) : NULL;
}

static Str locate(const PathFile *file, const char *path) {
    Str root = file->stack->root;
    return *path == '/' ? root_resolve(root, path) : root_follow(root, path_join(file->site, path));
}

static void add_folder(const PathFile *file, const char *path) {
    Str folder = locate(file, path);
    if (folder && !file_is_folder(folder))
        stack_add_gap(file->stack, file->path, "it adds the archive %s, which is not read",
                      path_basename(folder));
    else
        VEC_PUSH(file->entries, (PathEntry){.file = file->path, .folder = folder});
}

static Error *link_module(PathFile *file, Str name, Str source) {
    if (!file->links) {
        TRY(scratch_create(NULL, &file->links));
        VEC_PUSH(&file->stack->scratch, file->links);
    }
    Str link = path_join(file->links, name), parent = path_dirname(link);
    /* Creating it through the link of a parent package would write into the source. */
    for (Str above = parent; above != file->links; above = path_dirname(above))
        FOR_EACH (entry, *file->entries)
            if (entry->name && path_join(entry->folder, entry->name) == above)
                return root_follow(file->stack->root, link) == source
                           ? NULL
                           : error_new("it lies outside its parent package");
    TRY(folder_create(parent));
    if (symlink(source, link) != 0)
        return error_from_errno(NULL);
    VEC_PUSH(file->entries, (PathEntry){file->path, file->links, name, source});
    return NULL;
}

static void map_module(PathFile *file, Str module, Str path) {
    AUTO(text_free) Text name = {0};
    for (const char *at = module; *at; at++)
        text_add_char(&name, (char)(*at == '.' ? '/' : *at));
    Str source = locate(file, path);
    if (!source || !file_is_folder(source)) {
        source = locate(file, str_format("%s.py", path));
        text_add(&name, ".py");
    }
    if (!source || !*module || path_confine(name.bytes) != text_intern(&name)) {
        VEC_PUSH(file->entries, (PathEntry){.file = file->path});
        return;
    }
    const Error *error = link_module(file, text_intern(&name), source);
    if (error)
        stack_add_gap(file->stack, file->path, "the module %s is not read: %s", module,
                      error->message);
}

/* The finder starts with a line such as "MAPPING: dict[str, str] = {'kit': '/src/kit'}". */
static void read_finder(PathFile *file, Str module) {
    AUTO(text_free) Text finder = {0};
    root_read(file->stack->root, file->site, str_format("%s.py", module), &finder);
    const char *at = strstr(text_string(&finder), "\nMAPPING");
    at = at ? strchr(at, '{') : NULL;
    for (Str name, path; at && (name = take_string(&at)) && (path = take_string(&at));)
        map_module(file, name, path);
}

static void read_code(PathFile *file, const char *line) {
    static const char *const calls[] = {"addsitedir(", "sys.path.append(", "sys.path.insert(0,"};
    const char *module = line + strlen("import ");
    if (starts_with(module, "__editable__")) {
        read_finder(file, str_intern_n(module, identifier_length(module)));
        return;
    }
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        for (const char *at = line; (at = strstr(at, calls[i]));) {
            at += strlen(calls[i]);
            Str path = take_string(&at);
            if (path && *at == ')')
                add_folder(file, path);
            else
                stack_add_gap(file->stack, file->path,
                              "its code adds a computed folder to sys.path, which is not read");
        }
    }
}

void path_files_read(Stack *stack, Str site, PathEntries *entries) {
    AUTO_VEC StrVec names = {0};
    AUTO(text_free) Text content = {0};
    folder_list(site, &names);
    FOR_EACH (name, names) {
        if (!ends_with(*name, ".pth") || **name == '.')
            continue;
        PathFile file = {stack, site, path_join(site, *name), entries, NULL};
        if (!root_read(stack->root, site, *name, &content))
            stack_add_gap(stack, file.path, "it cannot be read");
        for (char *rest = content.bytes, *line; (line = strsep(&rest, "\n"));) {
            Str trimmed = str_trimmed(line, line + strlen(line));
            if (starts_with(line, "import ") || starts_with(line, "import\t"))
                read_code(&file, line);
            else if (*trimmed && *line != '#')
                add_folder(&file, trimmed);
        }
    }
}
