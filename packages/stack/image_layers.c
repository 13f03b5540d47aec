/* While layers are applied, links are as the image wrote them, so no path is given to the system
 * before root.h has resolved its folder. */
#include "packages/stack/image_layers.h"

#include "packages/archive/unpack.h"
#include "packages/file_kind.h"
#include "packages/stack/root.h"
#include "support/file.h"
#include "support/path.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char whiteout[] = ".wh.", opaque[] = ".wh..wh..opq";

/* What says where packages are, what they hold, and where the loader looks. */
static bool describes_system(Str name) {
    const char *file = path_basename(name);
    Str folder = path_dirname(name);
    return word_in(path_extension(name), ".egg-info .egg-link") || ends_with(folder, "-info") ||
           word_in(path_basename(folder), "conda-meta EGG-INFO") ||
           word_in(file, "pyvenv.cfg version.json os-release redhat-release") ||
           starts_with(name, "etc/ld.so.") || starts_with(name, "etc/ld-musl") ||
           (starts_with(file, "python") && ends_with(folder, "bin"));
}

/* Most programs look like shared objects, and most files without an extension are no headers. */
static bool is_of_use(Str name, const EntryWriter *writer) {
    if (describes_system(name) || is_worth_unpacking(name, EVIDENCE_ALL))
        return true;
    return (strstr(path_basename(name), ".so") || ends_with(name, ".pth") ||
            strstr(name, "-packages/")) &&
           is_worth_unpacking_by_content(name, writer->buffer, writer->length, EVIDENCE_ALL);
}

Error *layer_read(ArchiveReader *reader, EntryWriter *writer, Layer *layer) {
    reader->may_lack_end = true;
    for (ArchiveEntry entry;;) {
        TRY(archive_reader_next(reader, &entry));
        if (entry.type == ENTRY_END)
            return NULL;
        LayerEntry listed = {entry.type, path_confine(entry.name), entry.target};
        TRY(entry_writer_count(writer, &entry, listed.name));
        if (entry.type == ENTRY_FILE)
            TRY(entry_writer_peek(writer, reader));
        if (entry.type == ENTRY_FILE && is_of_use(listed.name, writer)) {
            Str stored = str_format("%llu", (unsigned long long)writer->quota.files);
            TRY(quota_check_source(listed.name, entry.size));
            TRY(entry_writer_write(writer, reader, listed.name, stored));
            listed.target = path_join(writer->root, stored);
        }
        if (*listed.name)
            VEC_PUSH(layer, listed);
    }
}

typedef struct Stacker {
    Str root;
    GapVec *gaps;
    Str folder, folder_path; /* of the last entry, since most share it with the next */
    StrVec links;            /* the paths of all that may be symbolic links */
} Stacker;

static void stacker_free(Stacker *stacker) {
    VEC_FREE(&stacker->links);
}

static bool is_whiteout(const LayerEntry *entry) {
    return starts_with(path_basename(entry->name), whiteout);
}

static void apply_whiteout(Str root, const LayerEntry *entry) {
    Str folder = root_resolve(root, path_dirname(entry->name));
    const char *file = path_basename(entry->name), *hidden = file + strlen(whiteout);
    AUTO_VEC StrVec names = {0};
    if (folder && str_equal(file, opaque))
        folder_list(folder, &names);
    else if (folder && *hidden && !word_in(hidden, ". .."))
        VEC_PUSH(&names, hidden);
    FOR_EACH (name, names)
        file_remove_tree(path_join(folder, *name));
}

static Error *enter_folder(Stacker *stacker, Str folder) {
    if (folder == stacker->folder)
        return NULL;
    stacker->folder = folder;
    stacker->folder_path = root_resolve_new(stacker->root, folder);
    if (!stacker->folder_path)
        return error_new("its folder is a loop of links, or its name is too long");
    return folder_create(stacker->folder_path) ? error_from_errno(NULL) : NULL;
}

static void add_hard_link(Stacker *stacker, const LayerEntry *entry, Str path) {
    Str target = path_confine(entry->target);
    Str folder = root_resolve(stacker->root, path_dirname(target));
    if (folder && link(path_join(folder, path_basename(target)), path) == 0)
        VEC_PUSH(&stacker->links, path);
    else if (named_like_library(path) || named_like_python(path) || named_like_header(path))
        VEC_PUSH(stacker->gaps,
                 (Gap){EVIDENCE_PYTHON, str_format("/%s", entry->name),
                       str_format("a hard link to /%s, which was not unpacked", target)});
}

static Error *apply_entry(Stacker *stacker, const LayerEntry *entry) {
    TRY(enter_folder(stacker, path_dirname(entry->name)));
    Str path = path_join(stacker->folder_path, path_basename(entry->name));
    struct stat status;
    if (lstat(path, &status) == 0) {
        if (S_ISDIR(status.st_mode) && entry->type == ENTRY_FOLDER)
            return NULL;
        file_remove_tree(path);
    }
    int failed = 0;
    if (entry->type == ENTRY_FOLDER) {
        failed = mkdir(path, 0755);
    } else if (entry->type == ENTRY_FILE && entry->target) {
        failed = link(entry->target, path);
    } else if (entry->type == ENTRY_HARD_LINK) {
        add_hard_link(stacker, entry, path);
    } else if (entry->type == ENTRY_SYMLINK && *entry->target) {
        failed = symlink(entry->target, path);
        VEC_PUSH(&stacker->links, path);
    }
    return failed ? error_from_errno(NULL) : NULL;
}

/* The way from the folder of `link_path` to `target`, both without links. */
static Str relative_target(Str link_path, Str target) {
    AUTO(text_free) Text way = {0};
    Str folder = path_dirname(link_path);
    for (; folder != target && !path_below(target, folder); folder = path_dirname(folder))
        text_add(&way, "../");
    text_add(&way, folder == target ? "." : path_below(target, folder));
    return text_intern(&way);
}

/* Points each link straight at what it means, so that this machine follows it to the same file. */
static Error *confine_links(const Stacker *stacker) {
    FOR_EACH (path, stacker->links) {
        struct stat status;
        Str folder = path_dirname(*path);
        if (root_follow(stacker->root, folder) != folder || lstat(*path, &status) != 0 ||
            !S_ISLNK(status.st_mode))
            continue;
        Str target = root_follow(stacker->root, *path);
        if (unlink(*path) != 0 || (target && symlink(relative_target(*path, target), *path) != 0))
            return error_from_errno(root_inner_path(stacker->root, *path));
    }
    return NULL;
}

Error *layers_apply(const Layer *const *layers, size_t count, Str root, GapVec *gaps) {
    AUTO(stacker_free) Stacker stacker = {.root = root, .gaps = gaps};
    for (size_t i = 0; i < count; i++) {
        /* A whiteout hides only what lower layers have, wherever it stands in its own. */
        FOR_EACH (entry, *layers[i])
            if (is_whiteout(entry))
                apply_whiteout(root, entry);
        stacker.folder = NULL;
        FOR_EACH (entry, *layers[i]) {
            const Error *error = is_whiteout(entry) ? NULL : apply_entry(&stacker, entry);
            if (error)
                return error_in(str_format("cannot unpack %s", entry->name), error);
        }
    }
    return confine_links(&stacker);
}
