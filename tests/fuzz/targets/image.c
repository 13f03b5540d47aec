/* The parts are the documents below, and then layers. Each line of a layer is a letter for the kind
 * of entry, its name and its target: "l a/b ../c". */
#include "packages/stack/image.h"
#include "packages/stack/image_layers.h"
#include "packages/stack/image_manifest.h"
#include "packages/stack/root.h"
#include "support/file.h"
#include "support/path.h"
#include "tests/fuzz/fuzz.h"

#include <stdio.h>
#include <string.h>

enum { LAYER_COUNT = 3, BLOCK = 512 };

static const char *const documents[] = {"index.json", "manifest.json", "blobs/sha256/1",
                                        "blobs/sha256/2"};

static void read_documents(Parts *parts) {
    AUTO(image_files_free) ImageFiles files = {0};
    for (size_t i = 0; i < COUNT_OF(documents); i++) {
        AUTO(text_free) Text text = parts_next(parts);
        map_put(&files.documents, str_intern(documents[i]), text_intern(&text));
    }
    AUTO(image_environment_free) ImageEnvironment environment = {0};
    AUTO_VEC StrVec layers = {0};
    if (!image_manifest_read(&files, &layers, &environment))
        FOR_EACH (name, layers)
            REQUIRE(path_confine(*name) == *name);
}

/* With so few letters, an entry that did escape could harm nothing. */
static Str take_path(const char **line) {
    *line += strspn(*line, " ");
    Str path = str_intern_n(*line, strspn(*line, "abc./"));
    *line += str_length(path);
    return path;
}

static void read_layer(Parts *parts, Str file, Layer *layer) {
    AUTO(text_free) Text text = parts_next(parts);
    for (char *rest = text.bytes, *kind; (kind = strsep(&rest, "\n")) && *kind;) {
        const char *line = kind + 1;
        Str name = path_confine(take_path(&line)), target = take_path(&line);
        if (*kind == 'w')
            name = path_join(path_dirname(name), str_format(".wh.%s", path_basename(name)));
        EntryType type = *kind == 'l'   ? ENTRY_SYMLINK
                         : *kind == 'h' ? ENTRY_HARD_LINK
                         : *kind == 'd' ? ENTRY_FOLDER
                                        : ENTRY_FILE;
        if (*name)
            VEC_PUSH(layer, (LayerEntry){type, name, type == ENTRY_FILE ? file : target});
    }
}

static void require_confined(Str root) {
    AUTO_VEC StrVec names = {0};
    root_list_files(root, root, &names);
    FOR_EACH (name, names)
        REQUIRE(root_follow(NULL, *name) == root_follow(root, *name));
}

static void apply_layers(Parts *parts, Str root) {
    Str file = fuzz_file(&(Text){0}, FILE_HEADER, "stored").path;
    Layer layers[LAYER_COUNT] = {0};
    const Layer *order[LAYER_COUNT];
    for (size_t i = 0; i < LAYER_COUNT; i++) {
        read_layer(parts, file, &layers[i]);
        order[i] = &layers[i];
    }
    AUTO_VEC GapVec gaps = {0};
    require_success(folder_create(root));
    if (!layers_apply(order, LAYER_COUNT, root, &gaps))
        require_confined(root);
    for (size_t i = 0; i < LAYER_COUNT; i++)
        VEC_FREE(&layers[i]);
}

static void tar_add(Text *tar, const LayerEntry *entry, const Text *content) {
    enum { NAME_SIZE = 100, SIZE = 124, SUM = 148, TYPE = 156, TARGET = 157, MAGIC = 257 };
    static const char types[] = {
        [ENTRY_FILE] = '0', [ENTRY_HARD_LINK] = '1', [ENTRY_SYMLINK] = '2', [ENTRY_FOLDER] = '5'};
    char header[BLOCK] = "";
    snprintf(header, NAME_SIZE, "%s", entry->name);
    snprintf(header + SIZE, SUM - SIZE, "%011zo", content->length);
    memset(header + SUM, ' ', TYPE - SUM);
    header[TYPE] = types[entry->type];
    snprintf(header + TARGET, NAME_SIZE, "%s", entry->target ? entry->target : "");
    snprintf(header + MAGIC, BLOCK - MAGIC, "ustar  ");
    unsigned sum = 0;
    for (size_t i = 0; i < BLOCK; i++)
        sum += (unsigned char)header[i];
    snprintf(header + SUM, TYPE - SUM, "%06o", sum);
    text_add_n(tar, header, BLOCK);
    text_add_n(tar, text_string(content), content->length);
    text_add_n(tar, (char[BLOCK]){0}, -content->length % BLOCK);
}

/* The same input as a saved image, whose layers are the blobs that follow the documents. */
static void unpack(Parts *parts, Str root) {
    AUTO(text_free) Text image = {0};
    for (size_t i = 0; i < COUNT_OF(documents); i++) {
        AUTO(text_free) Text text = parts_next(parts);
        tar_add(&image, &(LayerEntry){ENTRY_FILE, documents[i], NULL}, &text);
    }
    for (size_t i = 0; i < LAYER_COUNT; i++) {
        AUTO_VEC Layer layer = {0};
        AUTO(text_free) Text tar = {0};
        read_layer(parts, NULL, &layer);
        FOR_EACH (entry, layer) {
            /* Only files of some use are unpacked. */
            entry->name = entry->type == ENTRY_FILE && ends_with(entry->name, ".")
                              ? str_format("%spy", entry->name)
                              : entry->name;
            tar_add(&tar, entry, &(Text){0});
        }
        tar_add(&image, &(LayerEntry){ENTRY_FILE, str_format("blobs/sha256/%zu", i + 3), NULL},
                &tar);
    }
    tar_add(&image, &(LayerEntry){ENTRY_SYMLINK, "a/layer.tar", "../blobs/sha256/3"}, &(Text){0});
    static const char end[2 * BLOCK];
    text_add_n(&image, end, sizeof end);
    Str path = fuzz_file(&image, FILE_HEADER, "image.tar").path;
    AUTO(image_environment_free) ImageEnvironment environment = {0};
    AUTO_VEC GapVec gaps = {0};
    names_image(path);
    if (!image_unpack(path, root, &environment, &gaps))
        require_confined(root);
}

void fuzz(const char *bytes, size_t size) {
    Parts parts = {bytes, bytes + size};
    Str folder = path_join(root_follow(NULL, fuzz_folder()), "unpacked");
    read_documents(&parts);
    apply_layers(&parts, path_join(folder, "listed"));
    unpack(&(Parts){bytes, bytes + size}, path_join(folder, "saved"));
    file_remove_tree(folder);
}
