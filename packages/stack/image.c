/* An archive is read twice and never copied: once for its documents, which may come last, and once
 * for the layers that they name. */
#include "packages/stack/image.h"

#include "packages/file_kind.h"
#include "packages/stack/image_layers.h"
#include "packages/stack/image_manifest.h"
#include "packages/stack/root.h"
#include "support/file.h"
#include "support/limits.h"
#include "support/path.h"

#include <string.h>

enum { DIGEST_LENGTH = 64, MOST_DOCUMENT_SIZE = MOST_DOCUMENT_MB << 20, MOST_LEADING_ENTRIES = 32 };

typedef struct ImageReader {
    ImageFiles files;
    EntryWriter writer;
    StrVec layer_names;
    Map layers; /* a name -> its Layer, or NULL until that is read */
} ImageReader;

static void reader_free(ImageReader *reader) {
    FOR_EACH (name, reader->layer_names) {
        Layer *layer = map_get(&reader->layers, *name);
        if (layer)
            VEC_FREE(layer);
        memory_release(&layer);
        map_put(&reader->layers, *name, NULL);
    }
    image_files_free(&reader->files);
    entry_writer_free(&reader->writer);
    VEC_FREE(&reader->layer_names);
    map_free(&reader->layers);
}

static bool named_like_blob(const char *name) {
    const char *digest = path_below(name, "blobs/sha256");
    name = digest ? digest : name;
    return strspn(name, "0123456789abcdef") == DIGEST_LENGTH &&
           (digest ||
            word_in(name + DIGEST_LENGTH, ".json .tar .tar.gz /layer.tar /json /VERSION"));
}

bool names_image(const char *input) {
    FileKind kind = KIND_FOREIGN;
    if (!file_is_regular(input))
        return file_exists(path_join(input, "oci-layout"));
    AUTO(archive_reader_close) ArchiveReader reader = {0};
    if (ends_with(input, ".whl") || file_kind_of(input, &kind) || kind != KIND_ARCHIVE ||
        archive_reader_open(&reader, input))
        return false;
    for (int i = 0; i < MOST_LEADING_ENTRIES; i++) {
        ArchiveEntry entry;
        if (archive_reader_next(&reader, &entry) || entry.type == ENTRY_END)
            return false;
        Str name = path_confine(entry.name);
        if (named_like_blob(name) || str_equal(name, "oci-layout"))
            return true;
        if (entry.type != ENTRY_FOLDER && !word_in(name, "manifest.json index.json repositories"))
            return false;
    }
    return false;
}

static Error *read_document(ImageFiles *files, ArchiveReader *archive, Str name, size_t *total) {
    char block[4096];
    AUTO(text_free) Text content = {0};
    for (size_t length = sizeof block; length && content.length <= MOST_DOCUMENT_SIZE;) {
        TRY(archive_reader_read(archive, block, sizeof block, &length));
        text_add_n(&content, block, length);
        const char *text = text_string(&content);
        if (strlen(text) != content.length || !strchr("{[", text[strspn(text, " \t\r\n")]))
            return NULL;
    }
    map_put(&files->documents, name, text_intern(&content));
    return limit_check(LIMIT_FILE_MB, *total += content.length);
}

static Error *read_documents(const char *input, ImageFiles *files) {
    AUTO(archive_reader_close) ArchiveReader archive = {0};
    TRY(archive_reader_open(&archive, input));
    Quota quota = {0};
    size_t total = 0;
    for (ArchiveEntry entry;;) {
        TRY(archive_reader_next(&archive, &entry));
        if (entry.type == ENTRY_END)
            return NULL;
        Str name = path_confine(entry.name);
        TRY(quota_count_file(&quota, name));
        TRY(quota_count_bytes(&quota, entry.size));
        Str base = entry.type == ENTRY_SYMLINK ? path_dirname(name) : "";
        if (entry.target)
            map_put(&files->links, name, path_confine(path_from(base, entry.target)));
        else if (entry.type == ENTRY_FILE && entry.size <= MOST_DOCUMENT_SIZE)
            TRY(read_document(files, &archive, name, &total));
        else if (entry.type == ENTRY_FILE)
            map_add(&files->too_large, name);
    }
}

static bool is_awaited(const ImageReader *reader, Str name) {
    return map_has(&reader->layers, name) && !map_get(&reader->layers, name);
}

/* From the current entry of `outer`, or else from the file at `path`. */
static Error *read_layer(ImageReader *reader, Str name, const ArchiveReader *outer, Str path) {
    AUTO(archive_reader_close) ArchiveReader archive = {0};
    Layer *layer = memory_zeroed(1, sizeof *layer);
    map_put(&reader->layers, name, layer);
    const Error *error =
        outer ? archive_reader_open_nested(&archive, outer) : archive_reader_open(&archive, path);
    return error_in(str_format("layer %s", name),
                    error ? error : layer_read(&archive, &reader->writer, layer));
}

static Error *read_archived_layers(const char *input, ImageReader *reader) {
    AUTO(archive_reader_close) ArchiveReader archive = {0};
    TRY(archive_reader_open(&archive, input));
    for (ArchiveEntry entry;;) {
        TRY(archive_reader_next(&archive, &entry));
        if (entry.type == ENTRY_END)
            return NULL;
        if (entry.type == ENTRY_FILE && is_awaited(reader, path_confine(entry.name)))
            TRY(read_layer(reader, path_confine(entry.name), &archive, NULL));
    }
}

static Error *read_layers(const char *input, ImageReader *reader) {
    FOR_EACH (name, reader->layer_names)
        map_add(&reader->layers, *name);
    if (!reader->files.folder)
        return read_archived_layers(input, reader);
    FOR_EACH (name, reader->layer_names) {
        Str path = root_resolve(reader->files.folder, *name);
        if (is_awaited(reader, *name) && path && file_is_regular(path))
            TRY(read_layer(reader, *name, NULL, path));
    }
    return NULL;
}

Error *image_unpack(const char *input, Str root, ImageEnvironment *environment, GapVec *gaps) {
    Str store = str_format("%s-files", root);
    AUTO(reader_free) ImageReader reader = {.writer = entry_writer_new(store, input)};
    if (file_is_folder(input))
        reader.files.folder = root_follow(NULL, input);
    else
        TRY(read_documents(input, &reader.files));
    TRY(image_manifest_read(&reader.files, &reader.layer_names, environment));
    TRY(read_layers(input, &reader));
    AUTO_VEC VEC(const Layer *) layers = {0};
    size_t entries = 0;
    FOR_EACH (name, reader.layer_names) {
        const Layer *layer = map_get(&reader.layers, *name);
        if (!layer)
            return error_new("its layer %s is missing; save the image again", *name);
        /* A manifest may list one layer many times. */
        TRY(limit_check(LIMIT_FILES, entries += layer->count));
        VEC_PUSH(&layers, layer);
    }
    TRY(folder_create(root));
    TRY(layers_apply(layers.items, layers.count, root, gaps));
    file_remove_tree(store);
    return NULL;
}
