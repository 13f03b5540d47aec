#include "workflows/init/project.h"

#include "analyzer/python/modules.h"
#include "packages/git/git.h"
#include "packages/git/git_input.h"
#include "packages/git/repository.h"
#include "signatures/model/library_name.h"
#include "signatures/versions/version.h"
#include "support/file.h"
#include "support/path.h"
#include "workflows/init/discovery.h"
#include "workflows/installs/folders.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static bool has_python_project_above(Str name) {
    do {
        name = path_dirname(name);
        if (file_exists(path_join(name, "pyproject.toml")) ||
            file_exists(path_join(name, "setup.py")) || file_exists(path_join(name, "setup.cfg")))
            return true;
    } while (!str_equal(name, "."));
    return false;
}

/* The file or folder of a module's top-level package: the import root plus one path component. */
static Str top_of(const ModuleFiles *module, Str file) {
    size_t lead = ends_with(file, module->file) ? str_length(file) - str_length(module->file) : 0;
    return module->is_lone && module->is_package
               ? str_intern(".")
               : str_intern_n(file, lead + strcspn(file + lead, "/"));
}

static void find_packages(Discovery *discovery) {
    AUTO_VEC ModuleList modules = {0};
    modules_find(&discovery->inventory, &modules);
    FOR_EACH (module, modules) {
        const InputFile *file = module->source ? module->source : module->stub;
        if (!file || discovery_rules_out(discovery, file->name))
            continue;
        Str top = top_of(module, file->name);
        if (discovery->placements.count && !has_python_project_above(file->name) &&
            !file_exists(path_join(top, "__init__.py"))) {
            discovery_leave_out(discovery, (LeftOut){OMIT_TOOLS, top});
            continue;
        }
        discovery_add_input(discovery, top);
        map_add(&discovery->packages, str_before(module->name, "."));
        map_add(&discovery->package_folders, top);
    }
}

/* Whether the build scripts name the library. Its file may add a suffix, as in libfood.a or
 * libfoo_static.a, but only one that tells builds of one library apart. */
static bool is_installed(const Discovery *discovery, Str file) {
    Str stem = str_before(library_name(file) + strlen("lib"), ".");
    FOR_EACH (name, discovery->installs.libraries) {
        Str wanted = strstr(*name, UNKNOWN) ? str_format("%s*", str_before(*name, UNKNOWN)) : *name;
        if (fnmatch(wanted, stem, 0) == 0 || fnmatch(wanted, str_format("lib%s", stem), 0) == 0 ||
            library_name(str_format("lib%s.so", wanted)) == str_format("lib%s.so", stem) ||
            (starts_with(stem, wanted) &&
             word_in(stem + str_length(wanted), "d _d -d _debug _static -static")))
            return true;
    }
    return false;
}

/* Uses an unversioned name or a pattern, which the next version will match too. */
static void add_library(Discovery *discovery, Str file) {
    Str plain = path_join(path_dirname(file), library_name(file));
    discovery_add_input(discovery, file_exists(plain)         ? plain
                                   : starts_with(file, plain) ? str_format("%s.*", plain)
                                                              : file);
}

static void list_library(Discovery *discovery, const InputFile *file, StrVec *libraries) {
    const char *name = path_basename(file->name);
    if ((file->role != FILE_LIBRARY && file->role != FILE_STATIC_LIBRARY) ||
        !starts_with(name, "lib"))
        return;
    LeftOut left_out = omission_by_folder(".", file->name, true);
    if (left_out.omission == OMIT_TOOLS && is_installed(discovery, file->name))
        left_out.omission = OMIT_NONE;
    if (!left_out.omission && word_row_matches(project_knowledge("test-libraries"), name) &&
        !is_installed(discovery, file->name))
        left_out = (LeftOut){OMIT_TESTS, file->name};
    if (left_out.omission)
        discovery_leave_out(discovery, left_out);
    else
        VEC_PUSH(libraries, file->name);
}

static bool find_libraries(Discovery *discovery) {
    AUTO_VEC StrVec libraries = {0};
    AUTO(map_free) Map seen = {0};
    FOR_EACH (file, discovery->inventory.files)
        list_library(discovery, file, &libraries);
    FOR_EACH (file, discovery->inventory.unlinked_files)
        list_library(discovery, file, &libraries);
    bool some_are_installed = false;
    FOR_EACH (file, libraries)
        some_are_installed |= is_installed(discovery, *file);
    FOR_EACH (file, libraries)
        if (some_are_installed && !is_installed(discovery, *file) &&
            !discovery_has_input(discovery, *file))
            discovery_leave_out(discovery, (LeftOut){OMIT_NOT_INSTALLED, *file});
        else if (map_add(&seen, library_name(*file)))
            add_library(discovery, *file);
    return seen.count;
}

static bool mentions(Str file, const char *word) {
    AUTO(text_free) Text text = {0};
    return !file_read_text(file, &text) && strstr(text_string(&text), word);
}

/* Only its build script tells the name of a module that is declared as TORCH_EXTENSION_NAME. */
static void add_extension_scripts(Discovery *discovery) {
    FOR_EACH (file, discovery->inventory.files) {
        if (file->role != FILE_PYTHON)
            continue;
        Omission omission = discovery_omission(discovery, file->name).omission;
        if ((!omission || omission == OMIT_TOOLS) &&
            (mentions(file->name, "CppExtension(") || mentions(file->name, "CUDAExtension(")))
            discovery_add_input(discovery, file->name);
    }
}

/* Takes the folder of the binding sources, so that a definition may move to a new file. */
static void find_bindings(Discovery *discovery) {
    AUTO_VEC StrVec sources = {0};
    bool defines_module = false, needs_script = false;
    FOR_EACH (file, discovery->inventory.binding_files) {
        if (discovery_rules_out(discovery, file->name))
            continue;
        VEC_PUSH(&sources, file->name);
        defines_module |= named_like_operator_table(file->name);
        FOR_EACH (mark, project_knowledge("binding-marks")->words)
            defines_module = defines_module || mentions(file->name, *mark);
        needs_script = needs_script || mentions(file->name, "TORCH_EXTENSION_NAME");
    }
    if (!defines_module)
        return;
    FOR_EACH (source, sources) {
        if (discovery_has_input(discovery, *source))
            continue;
        Str input = discovery_widest_input(discovery, &sources, *source);
        discovery_add_input(discovery, input);
        if (has_python_project_above(*source))
            VEC_PUSH(&discovery->binding_inputs, input);
    }
    if (needs_script)
        add_extension_scripts(discovery);
}

/* Whether the file is in a package that was found, or a project beside the bindings names its
 * top-level module, as in py_modules=["foo"]. */
static bool is_for_users(const Discovery *discovery, const InputFile *file, Str top) {
    if (map_has(&discovery->package_folders, file->origin) || map_has(&discovery->packages, top))
        return true;
    for (size_t i = 0; i < 2; i++) {
        Str script = path_join(file->origin, i ? "setup.py" : "pyproject.toml");
        if (mentions(script, str_format("'%s'", top)) ||
            mentions(script, str_format("\"%s\"", top)))
            return true;
    }
    return false;
}

/* Adds the settings that keep private what else the inputs hold. */
static Error *narrow(Discovery *discovery, bool has_libraries) {
    Project *project = discovery->project;
    AUTO(inventory_free) Inventory chosen = {0};
    AUTO_VEC ModuleList modules = {0};
    FOR_EACH (input, project->inputs)
        if (file_exists(*input))
            TRY(inventory_add(&chosen, *input,
                              &(InputOptions){.evidence = EVIDENCE_HEADERS | EVIDENCE_PYTHON}));
    modules_find(&chosen, &modules);
    FOR_EACH (module, modules) {
        const InputFile *file = module->source ? module->source : module->stub;
        Str top = str_before(module->name, ".");
        if (file && !is_for_users(discovery, file, top))
            VEC_PUSH(&project->modules, str_format("!%s", top));
    }
    str_sort_unique(&project->modules);
    if (discovery_narrow_headers(discovery, &chosen))
        return NULL;
    if (has_libraries) {
        VEC_PUSH(&project->evidence, str_intern("symbols"));
        VEC_PUSH(&project->evidence, str_intern("dwarf"));
    }
    VEC_PUSH(&project->evidence, str_intern("python"));
    return NULL;
}

static void keep_outermost(StrVec *paths) {
    str_sort_unique(paths);
    size_t kept = 0;
    FOR_EACH (path, *paths)
        if (!kept || !path_below(*path, paths->items[kept - 1]))
            paths->items[kept++] = *path;
    paths->count = kept;
}

static Error *find_inputs(Project *project, bool *has_libraries) {
    AUTO(discovery_free) Discovery discovery = {.project = project};
    TRY(discovery_start(&discovery));
    find_packages(&discovery);
    find_bindings(&discovery);
    size_t before = project->inputs.count;
    discovery_find_headers(&discovery);
    bool has_own_headers = project->inputs.count > before;
    /* A commit holds no library to compare with. */
    bool is_of_source = project->baseline.count && is_git_input(project->baseline.items[0]);
    *has_libraries = !is_of_source && find_libraries(&discovery);
    if (*has_libraries)
        discovery_find_generated_headers(&discovery);
    project->may_need_build = has_own_headers && !*has_libraries && !is_of_source;
    for (Omission omission = 0; omission < OMISSION_COUNT; omission++)
        keep_outermost(&project->left_out[omission]);
    return narrow(&discovery, *has_libraries);
}

static bool has_release_tag(void) {
    AUTO_VEC GitRevisionVec tags = {0};
    if (work_tree_top(".") && !git_list_tags(str_intern("."), &tags))
        FOR_EACH (tag, tags)
            if (!version_is_prerelease(tag->version))
                return true;
    return false;
}

Error *project_discover(Project *project) {
    AUTO_FREE char *here = realpath(".", NULL);
    bool needs_snapshot = true;
    if (!project->inputs.count)
        TRY(find_inputs(project, &needs_snapshot));
    if (!project->inputs.count)
        return error_new("found no public header, library or Python package here; name them, as "
                         "in 'sigtrail init include build/libfoo.so'");
    if (!project->package && here && *path_basename(here))
        project->package = str_intern(path_basename(here));
    if (!project->baseline.count)
        VEC_PUSH(&project->baseline,
                 str_intern(!needs_snapshot && has_release_tag() ? "git:.@latest"
                                                                 : "baseline.sigtrail"));
    return NULL;
}

void project_free(Project *project) {
    VEC_FREE(&project->inputs);
    VEC_FREE(&project->baseline);
    VEC_FREE(&project->headers);
    VEC_FREE(&project->installed);
    VEC_FREE(&project->modules);
    VEC_FREE(&project->evidence);
    for (Omission omission = 0; omission < OMISSION_COUNT; omission++)
        VEC_FREE(&project->left_out[omission]);
}
