#include "packages/stack/image_manifest.h"

#include "packages/registry/build_target.h"
#include "packages/stack/root.h"
#include "signatures/model/architecture.h"
#include "support/path.h"

#include <jansson.h>
#include <string.h>

enum { MOST_INDEX_DEPTH = 8 };

/* An image for one platform. */
typedef struct Candidate {
    Str manifest; /* its name; NULL in Docker's format */
    size_t index; /* in Docker's manifest.json */
    bool is_native;
} Candidate;

typedef struct ManifestSearch {
    const ImageFiles *files;
    Map seen;
    VEC(Candidate) candidates;
    Error *refusal; /* a bound that cut the search short */
} ManifestSearch;

static void search_free(ManifestSearch *search) {
    map_free(&search->seen);
    VEC_FREE(&search->candidates);
}

static void document_free(json_t **document) {
    json_decref(*document);
}

void image_files_free(ImageFiles *files) {
    map_free(&files->documents);
    map_free(&files->links);
    map_free(&files->too_large);
}

/* Docker saves a layer that occurs twice as a link to the first. */
static Str real_name(const ImageFiles *files, const char *written) {
    Str name = path_confine(written ? written : ""), target = map_get(&files->links, name);
    return target ? target : name;
}

/* NULL if it is missing or malformed. */
static json_t *load(const ImageFiles *files, const char *name) {
    AUTO(text_free) Text content = {0};
    const char *text = map_get(&files->documents, real_name(files, name));
    if (files->folder && root_read(files->folder, files->folder, real_name(files, name), &content))
        text = text_string(&content);
    return text ? json_loads(text, 0, NULL) : NULL;
}

static const char *text_in(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static Str blob_name(const json_t *descriptor) {
    const char *digest = text_in(descriptor, "digest");
    const char *colon = digest ? strchr(digest, ':') : NULL;
    return colon ? str_format("blobs/%s/%s", str_trimmed(digest, colon), colon + 1) : NULL;
}

static void note_if_too_large(ManifestSearch *search, const char *name) {
    if (map_has(&search->files->too_large, real_name(search->files, name)))
        search->refusal = error_new("its manifest %s has more than %d MB", name, MOST_DOCUMENT_MB);
}

/* Leaves out attestations, whose system is "unknown". */
static void consider(ManifestSearch *search, const char *config_name, Candidate candidate) {
    AUTO(document_free) json_t *config = load(search->files, config_name);
    const char *system = text_in(config, "os"), *processor = text_in(config, "architecture");
    const Architecture *named = processor ? architecture_named(processor) : NULL;
    candidate.is_native = named && str_equal(named->name, target_architecture((BuildTarget){0}));
    if (str_equal(system, "linux") && map_add(&search->seen, real_name(search->files, config_name)))
        VEC_PUSH(&search->candidates, candidate);
}

/* An index may list platforms that were not saved. */
static void search_index(ManifestSearch *search, Str name, unsigned depth) {
    if (!name || !map_add(&search->seen, name))
        return;
    if (depth > MOST_INDEX_DEPTH) {
        search->refusal = error_new("its indexes nest more than %d deep", MOST_INDEX_DEPTH);
        return;
    }
    note_if_too_large(search, name);
    AUTO(document_free) json_t *document = load(search->files, name);
    const json_t *manifests = json_object_get(document, "manifests");
    for (size_t i = 0; i < json_array_size(manifests); i++)
        search_index(search, blob_name(json_array_get(manifests, i)), depth + 1);
    if (json_object_get(document, "layers"))
        consider(search, blob_name(json_object_get(document, "config")),
                 (Candidate){.manifest = name});
}

static Error *choose(const ManifestSearch *search, Candidate *chosen) {
    size_t natives = 0;
    FOR_EACH (candidate, search->candidates) {
        if (candidate->is_native || !natives)
            *chosen = *candidate;
        natives += candidate->is_native;
    }
    size_t count = natives ? natives : search->candidates.count;
    if (!count)
        return search->refusal
                   ? search->refusal
                   : error_new("it holds no image for Linux, or its manifest is damaged");
    return count == 1 ? NULL : error_new("it holds %zu images; save only one", count);
}

static void read_variable(const char *setting, const char *start, StrVec *folders) {
    if (!setting || !starts_with(setting, start))
        return;
    folders->count = 0;
    for (const char *at = setting + strlen(start); *(at += strspn(at, ":")); at += strcspn(at, ":"))
        VEC_PUSH(folders, str_before(at, ":"));
}

static void read_environment(const ImageFiles *files, const char *name,
                             ImageEnvironment *environment) {
    static const char usual[] = "PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";
    AUTO(document_free) json_t *config = load(files, name);
    const json_t *settings = json_object_get(json_object_get(config, "config"), "Env");
    read_variable(usual, "PATH=", &environment->path);
    for (size_t i = 0; i < json_array_size(settings); i++) {
        const char *setting = json_string_value(json_array_get(settings, i));
        read_variable(setting, "PATH=", &environment->path);
        read_variable(setting, "PYTHONPATH=", &environment->python_path);
        read_variable(setting, "LD_LIBRARY_PATH=", &environment->library_path);
    }
}

Error *image_manifest_read(const ImageFiles *files, StrVec *layers, ImageEnvironment *environment) {
    AUTO(search_free) ManifestSearch search = {.files = files};
    AUTO(document_free) json_t *docker = load(files, "manifest.json");
    note_if_too_large(&search, "manifest.json");
    search_index(&search, str_intern("index.json"), 0);
    for (size_t i = 0, found = search.candidates.count; !found && i < json_array_size(docker); i++)
        consider(&search, text_in(json_array_get(docker, i), "Config"), (Candidate){.index = i});
    Candidate chosen = {0};
    TRY(choose(&search, &chosen));
    AUTO(document_free) json_t *oci = chosen.manifest ? load(files, chosen.manifest) : NULL;
    const json_t *manifest = oci ? oci : json_array_get(docker, chosen.index);
    const json_t *listed = json_object_get(manifest, oci ? "layers" : "Layers");
    for (size_t i = 0; i < json_array_size(listed); i++) {
        const json_t *layer = json_array_get(listed, i);
        VEC_PUSH(layers, real_name(files, oci ? blob_name(layer) : json_string_value(layer)));
    }
    read_environment(files,
                     oci ? blob_name(json_object_get(oci, "config")) : text_in(manifest, "Config"),
                     environment);
    return NULL;
}

void image_environment_free(ImageEnvironment *environment) {
    VEC_FREE(&environment->path);
    VEC_FREE(&environment->python_path);
    VEC_FREE(&environment->library_path);
}
