#include "analyzer/bindings/module_names.h"

#include "signatures/model/python/path.h"
#include "support/file.h"
#include "support/path.h"

#include <string.h>

const char extension_call[] = "Extension(";

ModuleNames module_names_of(const Inventory *inventory, const Map *plain_files,
                            const Snapshot *release) {
    ModuleNames names = {.inventory = inventory, .plain_files = plain_files, .release = release};
    FOR_EACH (entity, release->entities) {
        if (entity->space != SPACE_PYTHON || entity->kind != ENTITY_MODULE)
            continue;
        bool is_binary = entity->file && ends_with(entity->file, ".so");
        if (!is_binary || !HAS(entity, UNREADABLE))
            map_add(&names.described, entity->name);
        if (is_binary && str_equal(python_leaf(entity->name), path_stem(entity->file)))
            VEC_PUSH(&names.compiled, entity->name);
    }
    return names;
}

void module_names_free(ModuleNames *names) {
    VEC_FREE(&names->compiled);
    VEC_FREE(&names->build_scripts);
    map_free(&names->described);
}

/* The string that a call's arguments start with, as in (name="x" or ('x'. */
static Str leading_name(const char *arguments) {
    static const char blanks[] = " \t\n";
    const char *at = arguments + strspn(arguments, blanks);
    if (starts_with(at, "name"))
        at += strlen("name") + strspn(at + strlen("name"), " =");
    size_t length = *at == '"' || *at == '\'' ? strcspn(at + 1, "\"'{\n") : 0;
    return length && at[length + 1] == *at ? str_intern_n(at + 1, length) : NULL;
}

/* Appends the names of a script's extensions to `all`, and of those built from `file` to
 * `listing`. */
static void scan_build_script(const char *text, Str file, StrVec *all, StrVec *listing) {
    for (const char *at = strstr(text, extension_call), *next; at; at = next) {
        next = strstr(at + 1, extension_call);
        Str name = leading_name(at + strlen(extension_call));
        const char *prefix = at;
        while (prefix > text && is_identifier_char(prefix[-1]))
            prefix--;
        if (!name || !word_in(str_intern_n(prefix, (size_t)(at - prefix)), "Cpp CUDA"))
            continue;
        const char *mention = strstr(at, path_basename(file));
        VEC_PUSH(all, name);
        if (mention && (!next || mention < next))
            VEC_PUSH(listing, name);
    }
}

/* Appends each path that the release's Python source imports, and that path's parent module. */
static void list_imports(const Snapshot *release, StrVec *paths) {
    AUTO(map_free) Map seen = {0};
    FOR_EACH (entity, release->entities) {
        if (entity->kind == ENTITY_ALIAS && entity->target && map_add(&seen, entity->target))
            VEC_PUSH(paths, entity->target);
        FOR_EACH (member, entity->members)
            if (member->kind == MEMBER_IMPORT && member->value && map_add(&seen, member->value))
                VEC_PUSH(paths, member->value);
    }
    for (size_t i = paths->count; i--;)
        if (python_parent(paths->items[i]))
            VEC_PUSH(paths, python_parent(paths->items[i]));
}

static Str only_name(StrVec *names) {
    str_sort_unique(names);
    return names->count == 1 ? names->items[0] : NULL;
}

static void find_build_scripts(ModuleNames *names) {
    AUTO(text_free) Text text = {0};
    if (!names->has_searched)
        FOR_EACH (file, names->inventory->files) {
            text_truncate(&text, 0);
            if (file->role == FILE_PYTHON && !map_has(names->plain_files, file) &&
                !file_read_text(file->path, &text) && strstr(text_string(&text), extension_call))
                VEC_PUSH(&names->build_scripts, text_intern(&text));
        }
    names->has_searched = true;
}

/* The value that the build scripts give TORCH_EXTENSION_NAME; NULL if unknown or ambiguous. */
static Str name_from_build(ModuleNames *names, Str file) {
    AUTO_VEC StrVec all = {0};
    AUTO_VEC StrVec likely = {0};
    AUTO_VEC StrVec imports = {0};
    find_build_scripts(names);
    FOR_EACH (script, names->build_scripts)
        scan_build_script(*script, file, &all, &likely);
    if (!likely.count && all.count)
        list_imports(names->release, &imports);
    FOR_EACH (name, all)
        if (str_vec_contains(&imports, *name))
            VEC_PUSH(&likely, *name);
    return only_name(likely.count ? &likely : &all);
}

/* The path of a stub for a module named `leaf`, else the path that the package imports it by. */
static Str path_in_package(const ModuleNames *names, Str leaf) {
    FOR_EACH (entity, names->release->entities)
        if (entity->kind == ENTITY_MODULE && entity->file && ends_with(entity->file, ".pyi") &&
            str_equal(python_leaf(entity->name), leaf))
            return entity->name;
    AUTO_VEC StrVec imports = {0};
    Str first = NULL;
    list_imports(names->release, &imports);
    FOR_EACH (path, imports)
        if (str_equal(python_leaf(*path), leaf) && python_parent(*path) &&
            map_has(&names->described, python_parent(*path)) &&
            !map_has(&names->described, *path) && (!first || strcmp(*path, first) < 0))
            first = *path;
    return first;
}

Str module_names_find(ModuleNames *names, Str declared, Str file) {
    if (str_equal(declared, "TORCH_EXTENSION_NAME")) {
        Str built = name_from_build(names, file);
        return built || names->compiled.count != 1 ? built : names->compiled.items[0];
    }
    FOR_EACH (module, names->compiled)
        if (str_equal(python_leaf(*module), declared))
            return *module;
    Str path = path_in_package(names, declared);
    return path ? path : declared;
}
