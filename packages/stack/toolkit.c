#include "packages/stack/toolkit.h"

#include "packages/metadata.h"
#include "packages/stack/root.h"
#include "support/path.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

static Str stated_version(Str root, Str folder) {
    AUTO(text_free) Text content = {0};
    root_read(root, folder, "version.json", &content);
    json_t *versions = json_loads(text_string(&content), 0, NULL);
    Str version = str_intern(
        json_string_value(json_object_get(json_object_get(versions, "cuda"), "version")));
    json_decref(versions);
    return version;
}

static long defined_number(Str root, Str folder, const char *header, const char *macro) {
    AUTO(text_free) Text content = {0};
    Str definition = str_format("#define %s ", macro);
    root_read(root, folder, header, &content);
    const char *found = strstr(text_string(&content), definition);
    return found ? strtol(found + str_length(definition), NULL, 10) : 0;
}

/* Images for running programs have neither version.json nor headers. */
static Str version_in_name(Str folder) {
    Identity named = identity_of_name(path_basename(folder));
    return str_equal(named.package, "cuda") ? named.version : NULL;
}

Str toolkit_version(Str root, Str folder) {
    Str version = stated_version(root, folder);
    long number = version ? 0 : defined_number(root, folder, "include/cuda.h", "CUDA_VERSION");
    if (number)
        version = str_format("%ld.%ld", number / 1000, number % 1000 / 10);
    if (root)
        return version ? version : version_in_name(folder);
    return version && !identity_of_folder(folder).package ? version : NULL;
}

/* Lists only some folders: the toolkit's profilers and debuggers bundle libraries that are not
 * API. */
Distribution toolkit_read(Str root, Str folder) {
    static const char *const parts[] = {"include", "lib", "lib64", "targets"};
    Distribution toolkit = {
        .package = str_intern("cuda"), .version = toolkit_version(root, folder), .root = folder};
    AUTO_VEC StrVec files = {0};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        VEC_PUSH(&toolkit.folders, str_intern(parts[i]));
        /* A plain walk would follow absolute links out of the root. */
        if (root)
            root_list_files(path_join(folder, parts[i]), VEC_LAST(toolkit.folders), &files);
    }
    FOR_EACH (file, files)
        if (strchr(*file, '/'))
            distribution_add_file(&toolkit, *file);
    return toolkit;
}
