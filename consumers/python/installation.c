#include "consumers/python/installation.h"

#include "packages/metadata.h"
#include "signatures/model/python/path.h"
#include "support/file.h"
#include "support/path.h"
#include "support/word_table.h"

#include <stdlib.h>
#include <string.h>

Str module_of_file(const char *file) {
    if (!word_in(path_extension(file), ".py .so"))
        return NULL;
    AUTO(text_free) Text module = {0};
    for (const char *at = file;; at++) {
        size_t length = identifier_length(at);
        bool is_last = at[length] == '.' && !strchr(at, '/');
        if (!length || is_digit(*at) || (at[length] != '/' && !is_last))
            return NULL;
        if (!starts_with(at, "__init__."))
            text_printf(&module, "%s%.*s", module.length ? "." : "", (int)length, at);
        if (is_last)
            return module.length ? text_intern(&module) : NULL;
        at += length;
    }
}

bool is_optional_file(const char *file) {
    const WordRow *subpackages = word_table_row("projects.txt", "optional-subpackages");
    if (word_row_matches(word_table_row("projects.txt", "optional-files"), path_basename(file)) ||
        (strchr(file, '/') && word_row_matches(word_table_row("projects.txt", "optional-folders"),
                                               str_before(file, "/"))))
        return true;
    for (const char *at = file, *slash; (slash = strchr(at, '/')); at = slash + 1)
        if (word_row_has(subpackages, str_before(at, "/")))
            return true;
    return false;
}

/* The deepest folder on sys.path that holds the file, since .pth files add some within others. */
static Str site_of(const Stack *stack, Str path) {
    Str found = NULL;
    FOR_EACH (site, stack->sites)
        if (path_below(path, *site) && (!found || str_length(*site) > str_length(found)))
            found = *site;
    return found;
}

static void add_files(Installation *installation, InstalledPackage *package) {
    const Distribution *distribution = package->distribution;
    package->site = distribution->is_inactive ? NULL : distribution->site;
    FOR_EACH (file, distribution->files) {
        if (!word_in(path_extension(*file), ".py .pyi .so"))
            continue;
        Str path = path_from(distribution->root, *file);
        const char *below = package->site ? path_below(path, package->site) : NULL;
        if (below)
            VEC_PUSH(&package->files, str_intern(below));
        if (!map_has(&installation->owners, path))
            map_put(&installation->owners, path, package);
    }
}

/* Loose modules in a namespace package are roots only if the package has no better ones. */
static void find_roots(Installation *installation, InstalledPackage *package) {
    AUTO_VEC StrVec loose = {0};
    Str skipped = NULL;
    FOR_EACH (file, package->files) {
        if (skipped && path_below(*file, skipped))
            continue;
        Str module = is_optional_file(*file) ? NULL : module_of_file(*file);
        for (size_t end = 0; module && module[end];) {
            end += 1 + strcspn(module + end + 1, ".");
            const InstalledModule *found =
                installation_find(installation, str_intern_n(module, end));
            if (found && (found->kind == MODULE_NAMESPACE || found->package != package))
                continue;
            bool is_loose = found && !found->folders.count && python_parent(found->name);
            if (found)
                VEC_PUSH(is_loose ? &loose : &package->roots, found->name);
            skipped = found && found->folders.count ? path_dirname(found->file) : NULL;
            break;
        }
    }
    for (size_t i = package->roots.count ? loose.count : 0; i < loose.count; i++)
        VEC_PUSH(&package->roots, loose.items[i]);
    str_sort_unique(&package->roots);
}

void installation_open(const Stack *stack, Installation *installation) {
    installation->stack = stack;
    if (stack->python && starts_with(stack->python, "3."))
        installation->python = (unsigned)strtoul(stack->python + 2, NULL, 10);
    FOR_EACH (distribution, stack->packages)
        VEC_PUSH(&installation->packages, (InstalledPackage){.distribution = distribution});
    FOR_EACH (package, installation->packages) {
        add_files(installation, package);
        Str name = pypi_normal_name(package->distribution->package);
        if (package->site || !map_has(&installation->by_name, name))
            map_put(&installation->by_name, name, package);
    }
    FOR_EACH (package, installation->packages)
        find_roots(installation, package);
}

void installation_free(Installation *installation) {
    FOR_EACH (package, installation->packages) {
        VEC_FREE(&package->files);
        VEC_FREE(&package->roots);
    }
    VEC_FREE(&installation->packages);
    map_free(&installation->by_name);
    map_free(&installation->owners);
    map_free(&installation->modules);
    map_free(&installation->entries);
    map_free(&installation->wanted_binaries);
    arena_free(&installation->arena);
}

const InstalledPackage *installation_package(const Installation *installation, const char *name) {
    return map_get(&installation->by_name, pypi_normal_name(name));
}

/* What a folder has under one name. */
typedef struct Entries {
    Str files[MODULE_OTHER_PYTHON + 1]; /* by kind; the folder for MODULE_NAMESPACE */
} Entries;

/* -1 for a suffix that makes no module. */
static int kind_of_suffix(const char *suffix, unsigned python) {
    if (!*suffix || word_in(suffix, ".py .pyc"))
        return !*suffix ? MODULE_NAMESPACE : suffix[3] ? MODULE_BYTECODE : MODULE_SOURCE;
    if (word_in(suffix, ".so .abi3.so"))
        return MODULE_COMPILED;
    if (!starts_with(suffix, ".cpython-3") || !ends_with(suffix, ".so"))
        return -1;
    bool fits = strstr(suffix, "-linux-") &&
                (!python || strtoul(suffix + strlen(".cpython-3"), NULL, 10) == python);
    return fits ? MODULE_COMPILED : MODULE_OTHER_PYTHON;
}

static void list_folder(Installation *installation, Str folder) {
    AUTO_VEC StrVec names = {0};
    folder_list(folder, &names);
    FOR_EACH (name, names) {
        int kind = kind_of_suffix(*name + strcspn(*name, "."), installation->python);
        if (kind < 0)
            continue;
        MapValue *slot =
            map_slot(&installation->entries, (uintptr_t)path_join(folder, path_stem(*name)));
        if (!slot->pointer)
            slot->pointer = arena_alloc(&installation->arena, sizeof(Entries));
        ((Entries *)slot->pointer)->files[kind] = *name;
    }
}

static const Entries *entries_in(Installation *installation, Str folder, const char *name) {
    if (map_add(&installation->entries, str_format("%s/", folder)))
        list_folder(installation, folder);
    return map_get(&installation->entries, path_join(folder, name));
}

/* Tries the suffixes in the interpreter's order. */
static bool take_file(const Entries *entries, Str folder, InstalledModule *module) {
    static const ModuleKind kinds[] = {MODULE_COMPILED, MODULE_SOURCE, MODULE_BYTECODE,
                                       MODULE_OTHER_PYTHON};
    for (size_t i = 0; entries && i < COUNT_OF(kinds); i++) {
        if (entries->files[kinds[i]] &&
            file_is_regular(path_join(folder, entries->files[kinds[i]]))) {
            module->kind = kinds[i];
            module->path = path_join(folder, entries->files[kinds[i]]);
            return kinds[i] != MODULE_OTHER_PYTHON;
        }
    }
    return false;
}

/* A package gets every folder of its name, since it may extend its path as pkgutil does. */
static InstalledModule *search(Installation *installation, Str name, StrList folders) {
    InstalledModule module = {.kind = MODULE_NAMESPACE, .name = name};
    AUTO_VEC StrVec portions = {0};
    bool is_found = false;
    FOR_EACH (folder, folders) {
        const Entries *entries = entries_in(installation, *folder, python_leaf(name));
        Str inner = path_join(*folder, python_leaf(name));
        if (entries && entries->files[MODULE_NAMESPACE] && file_is_folder(inner)) {
            VEC_PUSH(&portions, inner);
            is_found =
                is_found || take_file(entries_in(installation, inner, "__init__"), inner, &module);
        }
        if (!is_found && take_file(entries, *folder, &module)) {
            portions.count = 0;
            break;
        }
    }
    if (!module.path && !portions.count)
        return NULL;
    module.folders = str_vec_keep(&portions, &installation->arena);
    Str site = module.path ? site_of(installation->stack, module.path) : NULL;
    module.file = site ? str_intern(path_below(module.path, site)) : module.path;
    module.package = module.path ? map_get(&installation->owners, module.path) : NULL;
    return arena_copy(&installation->arena, &module, sizeof module);
}

const InstalledModule *installation_find(Installation *installation, Str module) {
    if (map_has(&installation->modules, module))
        return map_get(&installation->modules, module);
    Str parent = python_parent(module);
    const InstalledModule *above = parent ? installation_find(installation, parent) : NULL;
    StrList folders = above ? above->folders : LIST_OF(installation->stack->sites);
    const InstalledModule *found = parent && !above ? NULL : search(installation, module, folders);
    map_put(&installation->modules, module, found);
    return found;
}
