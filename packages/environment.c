#include "packages/environment.h"

#include "packages/archive/unpack.h"
#include "packages/metadata.h"
#include "signatures/model/entity.h"
#include "support/console.h"
#include "support/file.h"
#include "support/path.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

/* Skips scripts and data, which lie outside the root, and an editable install's redirection
 * files. */
static void add_file(Distribution *distribution, const char *recorded) {
    Str name = path_normalize(recorded ? recorded : "");
    bool may_be_header = !*path_extension(name) && !str_equal(name, ".");
    if (*name != '/' && !path_below(name, "..") && !starts_with(name, "__editable__") &&
        (may_be_header || is_worth_unpacking(name, EVIDENCE_ALL)))
        VEC_PUSH(&distribution->files, name);
}

static void add_conda_packages(Str prefix, DistributionVec *distributions) {
    Str records = path_join(prefix, "conda-meta");
    AUTO_VEC StrVec entries = {0};
    folder_list(records, &entries);
    FOR_EACH (entry, entries) {
        if (!ends_with(*entry, ".json"))
            continue;
        json_t *record = json_loads(read_metadata(records, *entry), 0, NULL);
        Distribution found = {
            .package = str_intern(json_string_value(json_object_get(record, "name"))),
            .version = str_intern(json_string_value(json_object_get(record, "version"))),
            .root = prefix};
        const json_t *files = json_object_get(record, "files");
        if (found.package && found.version) {
            for (size_t i = 0; i < json_array_size(files); i++)
                add_file(&found, json_string_value(json_array_get(files, i)));
            VEC_PUSH(distributions, found);
        } else {
            console_note("skipped %s: it names no package and version", path_join(records, *entry));
        }
        json_decref(record);
    }
}

/* The first field of a line of CSV. */
static Str recorded_path(const char *line) {
    if (*line != '"')
        return str_before(line, ",\n");
    AUTO(text_free) Text path = {0};
    for (line++; *line && (*line != '"' || *++line == '"'); line++)
        text_add_char(&path, *line);
    return text_intern(&path);
}

static void add_wheel(Str site, Str dist_info, DistributionVec *distributions) {
    Identity identity = identity_of_dist_info(dist_info);
    const char *record = read_metadata(dist_info, "RECORD");
    if (!identity.package || !*record) {
        console_note("skipped %s: its METADATA or RECORD is missing", dist_info);
        return;
    }
    Distribution found = {.package = identity.package, .version = identity.version, .root = site};
    for (; *record; record += strcspn(record, "\n"), record += *record == '\n')
        add_file(&found, recorded_path(record));
    VEC_PUSH(distributions, found);
}

static void list_dist_infos(Str site, StrVec *folders) {
    AUTO_VEC StrVec entries = {0};
    folder_list(site, &entries);
    FOR_EACH (entry, entries)
        if (ends_with(*entry, ".dist-info"))
            VEC_PUSH(folders, path_join(site, *entry));
}

/* Whether a conda package, possibly under another name, already lists this .dist-info folder. */
static bool is_conda_owned(const DistributionVec *distributions, Str dist_info) {
    FOR_EACH (distribution, *distributions) {
        const char *name = path_below(dist_info, distribution->root);
        if (name && str_vec_contains(&distribution->files, path_join(name, "METADATA")))
            return true;
    }
    return false;
}

/* Deduplicates by real path: "lib64" and "python3.1" are often symlinks to sibling folders. */
static void add_prefix_wheels(Str prefix, DistributionVec *distributions) {
    static const char *const library_folders[] = {"lib", "lib64"};
    AUTO_VEC StrVec sites = {0};
    for (size_t i = 0; i < COUNT_OF(library_folders); i++) {
        AUTO_VEC StrVec entries = {0};
        Str folder = path_join(prefix, library_folders[i]);
        folder_list(folder, &entries);
        FOR_EACH (entry, entries) {
            AUTO_FREE char *site =
                realpath(str_format("%s/%s/site-packages", folder, *entry), NULL);
            if (site)
                VEC_PUSH(&sites, str_intern(site));
        }
    }
    str_sort_unique(&sites);
    FOR_EACH (site, sites) {
        AUTO_VEC StrVec dist_infos = {0};
        list_dist_infos(*site, &dist_infos);
        FOR_EACH (dist_info, dist_infos)
            if (!is_conda_owned(distributions, *dist_info))
                add_wheel(*site, *dist_info, distributions);
    }
}

/* A folder with a single distribution is an unpacked wheel, unless it is named like
 * site-packages. */
static void add_site_wheels(Str site, DistributionVec *distributions) {
    AUTO_VEC StrVec dist_infos = {0};
    list_dist_infos(site, &dist_infos);
    if (dist_infos.count > 1 || word_in(path_basename(site), "site-packages dist-packages"))
        FOR_EACH (dist_info, dist_infos)
            add_wheel(site, *dist_info, distributions);
}

static Str toolkit_version(Str folder) {
    static const char definition[] = "#define CUDA_VERSION ";
    json_t *versions = json_loads(read_metadata(folder, "version.json"), 0, NULL);
    Str version = str_intern(
        json_string_value(json_object_get(json_object_get(versions, "cuda"), "version")));
    json_decref(versions);
    const char *found =
        version ? NULL : strstr(read_metadata(folder, "include/cuda.h"), definition);
    if (!found)
        return version;
    long number = strtol(found + strlen(definition), NULL, 10);
    return str_format("%ld.%ld", number / 1000, number % 1000 / 10);
}

/* Lists only some folders: the toolkit's profilers and debuggers bundle libraries that are not
 * API. */
static void add_toolkit(Str folder, DistributionVec *distributions) {
    static const char *const parts[] = {"include", "lib", "lib64", "targets"};
    Distribution toolkit = {
        .package = str_intern("cuda"), .version = toolkit_version(folder), .root = folder};
    if (!toolkit.version || identity_of_folder(folder).package)
        return;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        VEC_PUSH(&toolkit.folders, str_intern(parts[i]));
    VEC_PUSH(distributions, toolkit);
}

static int compare_distributions(const void *left_item, const void *right_item) {
    const Distribution *left = left_item, *right = right_item;
    int order = strcmp(left->package, right->package);
    return order ? order : strcmp(left->version, right->version);
}

void environment_list(Str folder, DistributionVec *distributions) {
    AUTO_FREE char *real = realpath(folder, NULL);
    if (!real || !file_is_folder(real))
        return;
    Str root = str_intern(real);
    if (file_exists(path_join(root, "conda-meta")) || file_exists(path_join(root, "pyvenv.cfg"))) {
        add_conda_packages(root, distributions);
        add_prefix_wheels(root, distributions);
    } else {
        add_site_wheels(root, distributions);
        if (!distributions->count)
            add_toolkit(root, distributions);
    }
    VEC_SORT(distributions, compare_distributions);
}

void distributions_free(DistributionVec *distributions) {
    FOR_EACH (distribution, *distributions) {
        VEC_FREE(&distribution->files);
        VEC_FREE(&distribution->folders);
        VEC_FREE(&distribution->requirements);
        map_free(&distribution->hashes);
    }
    VEC_FREE(distributions);
}
