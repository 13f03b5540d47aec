#include "workflows/stack_reader.h"

#include "analyzer/headers/placement.h"
#include "packages/registry/registry.h"
#include "support/console.h"
#include "support/file.h"
#include "support/path.h"
#include "support/word_table.h"
#include "workflows/add/installed.h"

#include <string.h>

Error *stack_reader_fetch(StackReader *reader, const Distribution *pin, Str *archive) {
    Str name = NULL;
    Download download = {.path = pin->input};
    Error *error = map_get(&reader->failures, pin);
    if (!error && is_registry_input(pin->input)) {
        console_progress("fetching %s %s", pin->package, pin->version);
        error = registry_fetch(pin->input,
                               target_with_variant(reader->stack->target, reader->options.variant),
                               &name, &download);
        console_progress_clear();
        map_put(&reader->failures, pin, error);
    }
    *archive = download.path;
    return error;
}

/* What is known of one package's headers so far. */
typedef struct HeaderSurvey {
    StackReader *reader;
    const Distribution *package;
    StrVec folders;
    size_t headers;
} HeaderSurvey;

static Str header_key(const Distribution *package, Str header) {
    return str_format("%s\n%s", package->package, header);
}

/* Users' builds search as deep as "numpy/_core/include". A deeper folder serves the package's own
 * compiler, and one within another include folder may hold a second standard library. */
static bool is_for_users(Str folder) {
    enum { MOST_PARENTS = 2 };
    const char *site = strstr(folder, "-packages/");
    return count_char(site ? strchr(site, '/') + 1 : folder, '/') <= MOST_PARENTS &&
           !below_include_folder(folder);
}

/* `name` is the end of `path` that lies inside the package. */
static void note_header(HeaderSurvey *survey, Str path, const char *name) {
    const char *below = below_include_folder(name);
    if (!below)
        return;
    bool is_offered = is_for_users(str_intern_n(name, (size_t)(below - name) - 1));
    *map_counter(&survey->reader->offered, header_key(survey->package, name_for_users(name))) |=
        is_offered;
    if (is_offered)
        VEC_PUSH(&survey->folders, str_intern_n(path, str_length(path) - strlen(below) - 1));
    survey->headers++;
}

bool stack_reader_is_internal(const StackReader *reader, const Distribution *package, Str header) {
    const MapValue *is_offered = map_find(&reader->offered, (uintptr_t)header_key(package, header));
    return is_offered && !is_offered->number;
}

static void survey_installed(HeaderSurvey *survey) {
    const Distribution *package = survey->package;
    FOR_EACH (name, package->files)
        if (named_like_header(*name))
            note_header(survey, path_join(package->root, *name), *name);
    if (str_vec_contains(&package->folders, str_intern("include")))
        VEC_PUSH(&survey->folders, path_join(package->root, "include"));
}

static void survey_pinned(HeaderSurvey *survey) {
    StackReader *reader = survey->reader;
    Str archive = NULL;
    VEC_PUSH(&reader->unpacked, (Inventory){0});
    Inventory *inventory = &VEC_LAST(reader->unpacked);
    if (stack_reader_fetch(reader, survey->package, &archive) ||
        inventory_add(inventory, archive, &(InputOptions){.evidence = EVIDENCE_HEADERS}))
        return;
    FOR_EACH (file, inventory->files)
        if (file->role == FILE_HEADER)
            note_header(survey, file->path, file->name);
}

/* A copy that a large package bundles must not hide the original. */
static int compare_folders(const void *left_slot, const void *right_slot) {
    const IncludeFolder *left = left_slot, *right = right_slot;
    int order = ORDER_OF(left->headers, right->headers);
    order = order ? order : str_compare(left->owner->package, right->owner->package);
    return order ? order : str_compare(left->path, right->path);
}

void stack_reader_offer(StackReader *reader, const Distribution *package) {
    if (!(reader->options.analysis.evidence & EVIDENCE_HEADERS))
        return;
    HeaderSurvey survey = {reader, .package = package};
    (package->root ? survey_installed : survey_pinned)(&survey);
    AUTO_VEC StrVec folders = survey.folders;
    size_t headers = survey.headers;
    str_sort_unique(&folders);
    FOR_EACH (folder, folders) {
        VEC_PUSH(&reader->folders, (IncludeFolder){*folder, package, headers});
        FOR_EACH (inner, word_table_row("cuda-toolkits.txt", "include-folders")->words)
            if (file_is_folder(path_join(*folder, *inner)))
                VEC_PUSH(&reader->folders,
                         (IncludeFolder){path_join(*folder, *inner), package, headers});
    }
    VEC_SORT(&reader->folders, compare_folders);
}

static Error *load_pinned(StackReader *reader, const Distribution *package,
                          const LoadOptions *options, Snapshot *snapshot) {
    Str archive = NULL;
    TRY(stack_reader_fetch(reader, package, &archive));
    AnalysisOptions analysis = options->analysis;
    analysis.headers.variant = options->variant;
    AnalysisRequest request = {{&archive, 1}, .snapshot = snapshot};
    Error *error = analyze_releases(&request, 1, &analysis);
    if (error && error->subject == archive)
        error = error_with_subject(path_basename(archive), error);
    return error && error->code == ERROR_EMPTY ? NULL : error;
}

Error *stack_reader_load(StackReader *reader, const Distribution *package, Snapshot *snapshot) {
    AUTO_VEC StrVec folders = {0};
    FOR_EACH (folder, reader->folders)
        if (folder->owner != package && !str_vec_contains(&folders, folder->path))
            VEC_PUSH(&folders, folder->path);
    LoadOptions options = reader->options;
    options.analysis.headers.stack_folders = folders;
    console_progress("reading %s %s", package->package, package->version);
    Error *error = package->root ? installed_load(package, &options, snapshot)
                                 : load_pinned(reader, package, &options, snapshot);
    console_progress_clear();
    snapshot->release.package = package->package;
    snapshot->release.version = package->version;
    if (!snapshot->release.evidence) {
        snapshot->release.extractor = EXTRACTOR_VERSION;
        snapshot_finish(snapshot);
    }
    return error;
}

void stack_reader_free(StackReader *reader) {
    FOR_EACH (inventory, reader->unpacked)
        inventory_free(inventory);
    VEC_FREE(&reader->unpacked);
    VEC_FREE(&reader->folders);
    map_free(&reader->failures);
    map_free(&reader->offered);
}
