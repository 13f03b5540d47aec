#include "packages/stack/conda_record.h"

#include "packages/metadata.h"
#include "packages/stack/python_record.h"
#include "packages/stack/root.h"
#include "support/path.h"

#include <jansson.h>
#include <string.h>

static json_t *load(Str root, Str path) {
    AUTO(text_free) Text content = {0};
    root_read(root, path, "", &content);
    return json_loads(text_string(&content), 0, NULL);
}

static Str text_at(const json_t *object, const char *key) {
    return str_intern(json_string_value(json_object_get(object, key)));
}

bool conda_record_read(Str root, Distribution *distribution) {
    json_t *record = load(root, distribution->record);
    Str package = text_at(record, "name"), version = text_at(record, "version");
    bool is_named = package && *package && version && *version;
    if (is_named) {
        distribution->package = package;
        distribution->version = version;
        distribution->build = text_at(record, "build");
        distribution->is_conda = true;
        conda_metadata_requirements(record, &distribution->requirements);
        const json_t *files = json_object_get(record, "files");
        for (size_t i = 0; i < json_array_size(files); i++)
            if (json_is_string(json_array_get(files, i)))
                distribution_add_file(distribution, json_string_value(json_array_get(files, i)));
    }
    json_decref(record);
    return is_named;
}

void conda_record_find_python(Str root, Distribution *distribution, Map *owned) {
    static const char folder[] = "/site-packages/";
    FOR_EACH (file, distribution->files) {
        const char *inside = starts_with(*file, "lib") ? strstr(*file, folder) : NULL;
        if (!inside)
            continue;
        inside += strlen(folder);
        if (!distribution->site)
            distribution->site =
                root_follow(root, path_join(distribution->root, str_trimmed(*file, inside - 1)));
        const char *end = strchrnul(inside, '/');
        if (!distribution->site || end - inside < 5 || !starts_with(end - 5, "-info"))
            continue;
        AUTO(distribution_free)
        Distribution python = {.record = path_join(distribution->site, str_trimmed(inside, end))};
        if (!map_add(owned, python.record) || !python_record_describe(root, &python))
            continue;
        VEC_PUSH(&distribution->python_names, python.package);
        FOR_EACH (requirement, python.requirements)
            VEC_PUSH(&distribution->python_requirements, *requirement);
        if (!distribution->requires_python)
            distribution->requires_python = python.requires_python;
    }
}

void conda_record_read_hashes(Str root, Distribution *distribution) {
    json_t *record = load(root, distribution->record);
    const json_t *paths = json_object_get(json_object_get(record, "paths_data"), "paths");
    for (size_t i = 0; i < json_array_size(paths); i++) {
        Str file = text_at(json_array_get(paths, i), "_path");
        if (file && map_has(&distribution->hashes, file))
            map_put(&distribution->hashes, file, text_at(json_array_get(paths, i), "sha256"));
    }
    json_decref(record);
}
