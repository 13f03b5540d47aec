/* The parts are the documents below, and then layers. Each line of a layer is a letter for the kind
 * of entry, its name and its target: "l a/b ../c". */
#include "packages/stack/image_layers.h"
#include "packages/stack/image_manifest.h"
#include "packages/stack/root.h"
#include "support/file.h"
#include "support/path.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

enum { LAYER_COUNT = 3 };

static void read_documents(Parts *parts) {
    static const char *const names[] = {"index.json", "manifest.json", "blobs/sha256/1",
                                        "blobs/sha256/2"};
    AUTO(image_files_free) ImageFiles files = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        AUTO(text_free) Text text = parts_next(parts);
        map_put(&files.documents, str_intern(names[i]), text_intern(&text));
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

void fuzz(const char *bytes, size_t size) {
    Parts parts = {bytes, bytes + size};
    read_documents(&parts);
    Str file = fuzz_file(&(Text){0}, FILE_HEADER, "stored").path;
    Str root = path_join(root_follow(NULL, fuzz_folder()), "root");
    Layer layers[LAYER_COUNT] = {0};
    const Layer *order[LAYER_COUNT];
    for (size_t i = 0; i < LAYER_COUNT; i++) {
        read_layer(&parts, file, &layers[i]);
        order[i] = &layers[i];
    }
    AUTO_VEC GapVec gaps = {0};
    AUTO_VEC StrVec names = {0};
    require_success(folder_create(root));
    if (!layers_apply(order, LAYER_COUNT, root, &gaps))
        root_list_files(root, root, &names);
    FOR_EACH (name, names) {
        Str real = root_follow(NULL, *name);
        REQUIRE(real == root_follow(root, *name));
    }
    file_remove_tree(root);
    for (size_t i = 0; i < LAYER_COUNT; i++)
        VEC_FREE(&layers[i]);
}
