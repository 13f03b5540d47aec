#include "analyzer/headers/placement.h"

#include "packages/file_kind.h"
#include "packages/inventory.h"
#include "support/file.h"
#include "support/path.h"
#include "support/word_table.h"

#include <string.h>

/* Facts about the inputs' layout. Each Map except the last is a set of InputFile origins. */
typedef struct InputLayout {
    StrList paths;
    Map seen, source_trees;
    Map with_include_folder;
    /* has a top-level include folder or an API template, so src/include is internal */
    Map with_api_elsewhere;
    Map python_packages; /* keyed by top_folder() */
} InputLayout;

static void survey_free(InputLayout *survey) {
    map_free(&survey->seen);
    map_free(&survey->source_trees);
    map_free(&survey->with_include_folder);
    map_free(&survey->with_api_elsewhere);
    map_free(&survey->python_packages);
}

Str name_for_users(const char *name) {
    const char *below = below_include_folder(name);
    name = below ? below : name;
    const char *slash = strchr(name, '/');
    if (below && slash &&
        word_row_has(word_table_row("cuda-toolkits.txt", "include-folders"), str_before(name, "/")))
        return str_intern(slash + 1);
    for (const char *at = name; slash && at + 1 < slash; at++)
        if ((*at == '-' || *at == '.') && is_digit(at[1]))
            return str_intern(slash + 1);
    return str_intern(name);
}

bool is_auxiliary(const char *name) {
    const char *below = below_include_folder(name);
    return path_has_folder(below ? str_intern_n(name, (size_t)(below - name)) : name,
                           "test tests testing example examples samples bench benchmarks doc docs "
                           "third_party third-party 3rdparty thirdparty vendor external _deps");
}

bool looks_internal(const char *name) {
    Str stem = str_intern_n(name, strlen(name) - strlen(path_extension(name)));
    return path_has_folder(name, "internal private detail details") ||
           ends_with(stem, "_internal") || ends_with(stem, "_private") ||
           ends_with(stem, "_priv") || ends_with(stem, "-internal") ||
           ends_with(stem, "-private") || word_in(path_basename(stem), "internal private");
}

static Str top_folder(const InputFile *file) {
    const char *slash = strchr(file->name, '/');
    return slash ? str_format("%s/%.*s", file->origin, (int)(slash - file->name), file->name)
                 : NULL;
}

static Str root_of(const InputFile *file) {
    return str_intern_n(file->path, str_length(file->path) - str_length(file->name));
}

static bool is_source_tree(Str root) {
    AUTO_VEC StrVec entries = {0};
    folder_list(root, &entries);
    FOR_EACH (entry, entries)
        if (named_like_build_file(*entry))
            return true;
    return false;
}

/* A template at most one folder deep is taken as public, unless it is named like build settings. */
static bool is_api_template(const char *name) {
    static const char *const settings[] = {"conf",    "version", "export",  "build",
                                           "feature", "option",  "platform"};
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        if (strcasestr(path_basename(name), settings[i]))
            return false;
    return named_like_header_template(name) && strchr(name, '/') == strrchr(name, '/');
}

/* The name relative to --path; NULL if the header is outside it or in a folder such as tests/ or
 * vendor/. Only folders below --path are judged, so --path can select any folder. */
static const char *relevant_name(const InputLayout *survey, const InputFile *file) {
    const char *name = narrowed_name(survey->paths, file->name);
    bool is_extra = name && map_has(&survey->source_trees, file->origin) &&
                    word_in(str_before(name, "/"), "contrib tools cmake scripts");
    return name && !is_extra && !is_auxiliary(name) ? name : NULL;
}

static void survey_file(InputLayout *survey, const InputFile *file) {
    if (file->role == FILE_PYTHON && ends_with(file->name, "/__init__.py"))
        map_add(&survey->python_packages, top_folder(file));
    if (file->role != FILE_HEADER || file->explicit)
        return;
    if (map_add(&survey->seen, file->origin) && is_source_tree(root_of(file)))
        map_add(&survey->source_trees, file->origin);
    const char *name = relevant_name(survey, file);
    if (!name)
        return;
    /* If the input is itself an include folder, a nested one does not make the rest private. */
    if (below_include_folder(name) && !ends_with(root_of(file), "/include/"))
        map_add(&survey->with_include_folder, file->origin);
    if (below_include_folder(file->name)
            ? starts_with(file->name, "include/") && map_has(&survey->source_trees, file->origin)
            : is_api_template(name))
        map_add(&survey->with_api_elsewhere, file->origin);
}

/* In an input with an include folder, or in a Python package, other headers are implementation. */
static bool is_entry(const InputLayout *survey, const InputFile *file) {
    const char *name = relevant_name(survey, file);
    if (!name)
        return false;
    if (below_include_folder(file->name))
        return !starts_with(file->name, "src/") || !below_include_folder(name) ||
               !map_has(&survey->with_api_elsewhere, file->origin);
    return !strchr(name, '/') || is_api_template(name) ||
           !(map_has(&survey->with_include_folder, file->origin) ||
             map_has(&survey->python_packages, top_folder(file)));
}

static Placement place(const InputLayout *survey, const InputFile *file) {
    bool is_template = named_like_header_template(file->name);
    size_t suffix = is_template ? strlen(path_extension(file->name)) : 0;
    Str name = str_intern_n(file->name, str_length(file->name) - suffix);
    Str user_name = name_for_users(name);
    if ((is_template || map_has(&survey->source_trees, file->origin)) &&
        starts_with(user_name, "src/"))
        user_name = str_intern(user_name + strlen("src/"));
    return (Placement){file, root_of(file), name, user_name,
                       file->explicit || file->is_matched || is_entry(survey, file)};
}

void placement_decide(const Inventory *inventory, PlacementVec *placements) {
    AUTO(survey_free) InputLayout survey = {.paths = inventory->paths};
    FOR_EACH (file, inventory->files)
        survey_file(&survey, file);
    AUTO_VEC PlacementVec all = {0};
    AUTO(map_free) Map built = {0};
    FOR_EACH (file, inventory->files) {
        if (file->role != FILE_HEADER)
            continue;
        VEC_PUSH(&all, place(&survey, file));
        if (VEC_LAST(all).is_entry && VEC_LAST(all).name == file->name)
            map_add(&built, VEC_LAST(all).user_name);
    }
    FOR_EACH (placement, all)
        if (placement->name == placement->file->name || !map_has(&built, placement->user_name))
            VEC_PUSH(placements, *placement);
}
