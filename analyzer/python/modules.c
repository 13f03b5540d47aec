#include "analyzer/python/modules.h"

#include "analyzer/python/cython_files.h"
#include "support/path.h"
#include "support/text.h"

#include <string.h>

static const char stubs_suffix[] = "-stubs";

typedef struct Candidate {
    const InputFile *input;
    Str name, file;
    bool is_package, is_stub, in_stubs_package, is_lone, is_cython, is_template, is_binary;
} Candidate;

typedef VEC(Candidate) Candidates;

/* False if the file is only part of a module, or a component of its path is not an identifier. */
static bool candidate_of(const ImportPath *import, Candidate *candidate) {
    *candidate = (Candidate){.input = import->file, .is_lone = import->is_lone};
    candidate->is_binary = import->file->role == FILE_LIBRARY;
    const char *part = import->path;
    const char *extension =
        candidate->is_binary ? strchr(path_basename(part), '.') : python_extension(part);
    candidate->is_cython = named_like_cython(import->path);
    candidate->is_template = named_like_cython_template(import->path);
    if (candidate->is_cython && !starts_with(extension, ".pyx"))
        return false;
    Str top = str_before(part, "/");
    candidate->is_stub = str_equal(extension, ".pyi");
    candidate->in_stubs_package = ends_with(top, stubs_suffix);
    candidate->file = import->path;
    AUTO(text_free) Text name = {0};
    while (part < extension) {
        const char *slash = strchr(part, '/'), *end = slash ? slash : extension;
        bool is_stubs_folder = candidate->in_stubs_package && part == import->path;
        Str word =
            str_intern_n(part, (size_t)(end - part) - (is_stubs_folder ? strlen(stubs_suffix) : 0));
        if (!is_identifier(word))
            return false;
        if (!slash && str_equal(word, "__init__"))
            candidate->is_package = true;
        else
            text_printf(&name, "%s%s", name.length ? "." : "", word);
        part = end + 1;
    }
    candidate->name = text_intern(&name);
    return name.length && part > extension;
}

/* Among files for one module, the file that Python or a type checker would pick sorts first. */
static int compare_candidates(const void *left_item, const void *right_item) {
    const Candidate *left = left_item, *right = right_item;
    int order = strcmp(left->name, right->name);
    if (!order)
        order = ORDER_OF(right->in_stubs_package, left->in_stubs_package);
    if (!order)
        order = ORDER_OF(right->is_package, left->is_package);
    if (!order)
        order = ORDER_OF(left->is_cython, right->is_cython);
    if (!order)
        order = ORDER_OF(left->is_template, right->is_template);
    return order ? order : ORDER_OF(left->input, right->input);
}

static void merge_candidate(ModuleFiles *module, const Candidate *candidate) {
    if (candidate->is_binary) {
        module->binary_file = module->binary ? module->binary_file : candidate->file;
        module->binary = module->binary ? module->binary : candidate->input;
        module->is_package |= candidate->is_package;
        return;
    }
    if (module->source && module->file == candidate->file && !module->hidden)
        module->hidden = candidate->input;
    if (module->source && !module->is_cython && candidate->is_cython && !module->unread_cython &&
        candidate->is_package == module->is_package) {
        module->unread_cython = candidate->input;
        module->unread_cython_file = candidate->file;
    }
    if (module->source || (candidate->is_stub && module->stub)) {
        if (candidate->is_stub && !module->stub && candidate->is_package == module->is_package)
            module->stub = candidate->input;
        return;
    }
    module->is_cython = candidate->is_cython;
    *(candidate->is_stub ? &module->stub : &module->source) = candidate->input;
    module->file = candidate->file;
    module->is_package |= candidate->is_package;
}

/* Adds the namespace packages above a module. False if a plain module hides its folder. */
static bool add_parents(ModuleList *modules, Map *positions, const Candidate *candidate) {
    for (const char *dot = candidate->name; (dot = strchr(dot, '.')); dot++) {
        Str name = str_intern_n(candidate->name, (size_t)(dot - candidate->name));
        if (map_has(positions, name)) {
            ModuleFiles *parent = &modules->items[map_number(positions, name)];
            if (parent->source && !parent->is_package)
                return false;
            parent->is_package = true;
            continue;
        }
        *map_counter(positions, name) = modules->count;
        VEC_PUSH(modules, (ModuleFiles){.name = name,
                                        .is_package = true,
                                        .is_lone = candidate->is_lone && !strchr(name, '.')});
    }
    return true;
}

void modules_find(const Inventory *inventory, ModuleList *modules) {
    AUTO_VEC ImportPaths paths = {0};
    AUTO_VEC Candidates candidates = {0};
    import_paths_find(inventory, &paths);
    AUTO(cython_files_free) CythonFiles cython = cython_files_of(inventory);
    AUTO(map_free) Map included = cython_included_sources(&cython);
    FOR_EACH (path, paths) {
        Candidate candidate;
        if (!map_has(&included, path->file) && candidate_of(path, &candidate))
            VEC_PUSH(&candidates, candidate);
    }
    /* A dot sorts before every identifier character, so parents come just before their children. */
    VEC_SORT(&candidates, compare_candidates);
    AUTO(map_free) Map positions = {0};
    FOR_EACH (candidate, candidates) {
        if (!map_has(&positions, candidate->name)) {
            if (!add_parents(modules, &positions, candidate))
                continue;
            *map_counter(&positions, candidate->name) = modules->count;
            bool is_lone = candidate->is_lone && !strchr(candidate->name, '.');
            VEC_PUSH(modules, (ModuleFiles){.name = candidate->name, .is_lone = is_lone});
        }
        merge_candidate(&VEC_LAST(*modules), candidate);
    }
}
