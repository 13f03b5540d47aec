#include "workflows/check/init.h"

#include "analyzer/headers/placement.h"
#include "analyzer/python/modules.h"
#include "packages/git/git.h"
#include "packages/git/repository.h"
#include "signatures/model/library_name.h"
#include "signatures/versions/version.h"
#include "support/file.h"
#include "support/path.h"

#include <stdlib.h>
#include <string.h>

static const char others_folders[] = "test tests example examples bench benchmarks _deps "
                                     "third_party 3rdparty external vendor node_modules";

/* Whether any folder above the file is hidden, holds tests or third-party code, is an environment,
 * or contains `marker`. */
static bool is_excluded(Str name, const char *marker) {
    for (Str folder = path_dirname(name); !str_equal(folder, "."); folder = path_dirname(folder))
        if (*path_basename(folder) == '.' || word_in(path_basename(folder), others_folders) ||
            file_exists(path_join(folder, "pyvenv.cfg")) ||
            file_exists(path_join(folder, "conda-meta")) ||
            (marker && file_exists(path_join(folder, marker))))
            return true;
    return false;
}

static void add_input(Project *project, Str input) {
    FOR_EACH (known, project->inputs)
        if (*known == input || path_below(input, *known))
            return;
    VEC_PUSH(&project->inputs, input);
}

static void find_packages(const Inventory *inventory, Project *project) {
    AUTO_VEC ModuleList modules = {0};
    modules_find(inventory, &modules);
    FOR_EACH (module, modules) {
        const InputFile *file = module->source ? module->source : module->stub;
        if (!file || is_excluded(file->name, "CMakeCache.txt"))
            continue;
        /* The top-level package is the import root plus one path component. */
        size_t lead = ends_with(file->name, module->file)
                          ? str_length(file->name) - str_length(module->file)
                          : 0;
        add_input(project, module->is_lone && module->is_package
                               ? str_intern(".")
                               : str_intern_n(file->name, lead + strcspn(file->name + lead, "/")));
    }
}

static bool find_headers(const Inventory *inventory, Project *project) {
    enum { MOST_BY_NAME = 12 };
    AUTO_VEC PlacementVec placements = {0};
    AUTO_VEC StrVec loose = {0};
    placement_decide(inventory, &placements);
    size_t before = project->inputs.count;
    FOR_EACH (place, placements) {
        Str name = place->file->name;
        if (!place->is_entry || is_excluded(name, "CMakeCache.txt"))
            continue;
        Str folder = path_dirname(name);
        while (!word_in(path_basename(folder), "include ."))
            folder = path_dirname(folder);
        if (*folder != '.')
            add_input(project, folder);
        else if (!looks_internal(name))
            VEC_PUSH(&loose, name);
    }
    FOR_EACH (name, loose)
        add_input(project, loose.count > MOST_BY_NAME ? path_dirname(*name) : *name);
    return project->inputs.count > before;
}

/* Adds each library under an unversioned name or a pattern, which the next version will match
 * too. */
static bool find_libraries(const Inventory *inventory, Project *project) {
    AUTO(map_free) Map seen = {0};
    FOR_EACH (file, inventory->files) {
        if (file->role != FILE_LIBRARY || is_excluded(file->name, NULL) ||
            !starts_with(path_basename(file->name), "lib") ||
            !map_add(&seen, library_name(file->name)))
            continue;
        Str plain = path_join(path_dirname(file->name), library_name(file->name));
        add_input(project, file_exists(plain)               ? plain
                           : starts_with(file->name, plain) ? str_format("%s.*", plain)
                                                            : file->name);
    }
    return seen.count;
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
    AUTO(inventory_free) Inventory inventory = {0};
    bool needs_snapshot = true;
    if (!project->inputs.count) {
        TRY(inventory_add(&inventory, ".", &(InputOptions){.evidence = EVIDENCE_ALL}));
        find_packages(&inventory, project);
        bool has_headers = find_headers(&inventory, project);
        needs_snapshot = find_libraries(&inventory, project);
        project->may_need_build = has_headers && !needs_snapshot;
    }
    if (!project->inputs.count)
        return error_new("found no public header, shared library or Python package here; name "
                         "them, as in 'sigtrail init include build/libfoo.so'");
    if (!project->package && here && *path_basename(here))
        project->package = str_intern(path_basename(here));
    if (!project->baseline.count)
        VEC_PUSH(&project->baseline,
                 str_intern(!needs_snapshot && has_release_tag() ? "git:.@latest"
                                                                 : "baseline.sigtrail"));
    return NULL;
}

static void write_value(const char *lead, Str value, Text *out) {
    bool is_plain = is_identifier_start(*value) && !str_equal(value, "null");
    for (const char *at = value; *at; at++)
        is_plain &= is_identifier_char(*at) || strchr("./-@=*", *at) || (*at == ':' && at[1]);
    text_printf(out, "%s%s", lead, is_plain ? "" : "\"");
    for (const char *at = value; *at; at++)
        if ((unsigned char)*at < ' ' || strchr("\"\\", *at))
            text_printf(out, "\\x%02x", *at);
        else
            text_add_char(out, *at);
    text_add(out, is_plain ? "\n" : "\"\n");
}

static void write_values(const char *key, const StrVec *values, Text *out) {
    text_printf(out, "%s:%s", key, values->count > 1 ? "\n" : "");
    FOR_EACH (value, *values)
        write_value(values->count > 1 ? "  - " : " ", *value, out);
}

void project_write_config(const Project *project, Text *out) {
    text_add(out, "# Read by 'sigtrail check'. Paths lead from this file's folder.\n");
    if (project->package)
        write_value("package: ", project->package, out);
    text_add(out, "\n# What users get: libraries, public headers, Python packages or a wheel.\n");
    write_values("inputs", &project->inputs, out);
    text_add(out, "\n# A snapshot that 'sigtrail check --update' refreshes, git:.@REF or "
                  "pypi:NAME==VERSION.\n");
    write_values("baseline", &project->baseline, out);
    text_add(out, "\n# The mildest severity that fails: abi, api, risk or never.\n"
                  "fail-on: api\n\n"
                  "# Intended changes. A failed check prints the entries to paste.\n"
                  "accept:\n");
}

void project_free(Project *project) {
    VEC_FREE(&project->inputs);
    VEC_FREE(&project->baseline);
}
