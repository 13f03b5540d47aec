/* As with archives, links are made last and only to paths below the root, so nothing escapes. */
#include "analyzer/input/git/export.h"

#include "analyzer/input/file_kind.h"
#include "analyzer/input/narrowing.h"
#include "analyzer/input/unpack.h"
#include "support/file.h"
#include "support/path.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Bounds how much content is in memory at once. */
enum { BATCH_SIZE = 1000 };

typedef struct Blob {
    Str name, id;
    bool is_link;
    Str target; /* of a link, once it is read */
} Blob;

typedef struct Export {
    const Repository *repository;
    const InputOptions *options;
    Str root;
    GapVec *gaps;
    VEC(Blob) blobs;
    Map missing; /* ids */
} Export;

static void export_free(Export *export) {
    VEC_FREE(&export->blobs);
    map_free(&export->missing);
}

/* Asking for such an object would make a partial clone fetch it, or fail. */
static Error *find_missing(Export *export, Str commit) {
    AUTO(process_free) Process git = git_command(export->repository);
    PROCESS_ADD(&git, "rev-list", "--objects", "--no-object-names", "--no-walk", "--missing=print",
                commit, "--");
    TRY(git_run(&git));
    for (char *rest = git.output.bytes, *line; (line = strsep(&rest, "\n"));)
        if (*line == '?')
            map_add(&export->missing, str_intern(line + 1));
    return NULL;
}

/* Outside --path, only what headers include and what shows the tree's layout matters. */
static bool is_wanted(const Export *export, const char *name) {
    unsigned evidence = export->options->evidence;
    if (!narrowed_name(export->options->paths, name))
        evidence &= EVIDENCE_HEADERS;
    return is_worth_unpacking(name, evidence) || str_equal(path_basename(name), "__init__.py");
}

static void add_missing(const Export *export, Str name) {
    Evidence evidence = named_like_python(name)    ? EVIDENCE_PYTHON
                        : named_like_library(name) ? EVIDENCE_SYMBOLS
                                                   : EVIDENCE_HEADERS;
    bool is_read =
        evidence != EVIDENCE_HEADERS || named_like_header(name) || named_like_header_template(name);
    if (is_read && export->options->evidence & evidence &&
        narrowed_name(export->options->paths, name))
        VEC_PUSH(export->gaps,
                 (Gap){evidence, name, str_intern("the repository lacks its content")});
}

static Error *list_blobs(Export *export, Str commit) {
    AUTO(process_free) Process git = git_command(export->repository);
    PROCESS_ADD(&git, "ls-tree", "-r", "-z", "--full-tree", commit);
    TRY(git_run(&git));
    for (size_t offset = 0; offset < git.output.length;) {
        char *row = git.output.bytes + offset;
        offset += strlen(row) + 1;
        const char *mode = strsep(&row, " "), *type = strsep(&row, " "), *id = strsep(&row, "\t");
        bool is_link = str_equal(mode, "120000");
        if (!row || !str_equal(type, "blob") || !(is_link || is_wanted(export, row)))
            continue;
        if (!str_equal(row, path_confine(row)))
            return error_new("the entry %s lies outside the tree", row);
        Blob blob = {.name = str_intern(row), .id = str_intern(id), .is_link = is_link};
        if (map_has(&export->missing, blob.id))
            add_missing(export, blob.name);
        else
            VEC_PUSH(&export->blobs, blob);
    }
    return NULL;
}

static Error *write_blob(const Export *export, Blob *blob, const Text *content) {
    if (blob->is_link) {
        blob->target = str_intern_n(content->bytes, strnlen(content->bytes, content->length));
        return NULL;
    }
    Str path = path_join(export->root, blob->name);
    if (folder_create(path_dirname(path)))
        return error_from_errno(blob->name);
    AUTO(descriptor_close) int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
    return file < 0 ? error_from_errno(blob->name)
                    : file_write_descriptor(file, blob->name, content);
}

/* git answers each id with "ID blob SIZE\nCONTENT\n". */
static Error *write_batch(const Export *export, Blob *blobs, size_t count) {
    AUTO(text_free) Text ids = {0};
    for (size_t i = 0; i < count; i++)
        text_printf(&ids, "%s\n", blobs[i].id);
    AUTO(process_free) Process git = git_command(export->repository);
    git.input = str_format("%s.ids", export->root);
    TRY(file_write(git.input, &ids));
    PROCESS_ADD(&git, "cat-file", "--batch", "--buffer");
    TRY(git_run(&git));
    char *rest = git.output.bytes;
    for (Blob *blob = blobs; blob < blobs + count; blob++) {
        const char *head = strsep(&rest, "\n"),
                   *size = head && rest ? strstr(head, " blob ") : NULL;
        if (!size) {
            add_missing(export, blob->name);
            continue;
        }
        Text content = {.bytes = rest, .length = strtoul(size + strlen(" blob "), NULL, 10)};
        if (content.length >= git.output.length - (size_t)(rest - git.output.bytes))
            return error_new("%s: git gave only a part of it", blob->name);
        TRY(write_blob(export, blob, &content));
        rest += content.length + 1;
    }
    return NULL;
}

Error *export_commit(const Repository *repository, Str commit, Str root,
                     const InputOptions *options, GapVec *gaps) {
    AUTO(export_free)
    Export export = {.repository = repository, .options = options, .root = root, .gaps = gaps};
    TRY(folder_create(root));
    TRY(find_missing(&export, commit));
    TRY(list_blobs(&export, commit));
    for (size_t done = 0; done < export.blobs.count; done += BATCH_SIZE) {
        size_t left = export.blobs.count - done;
        TRY(write_batch(&export, export.blobs.items + done, left < BATCH_SIZE ? left : BATCH_SIZE));
    }
    FOR_EACH (blob, export.blobs)
        if (blob->target)
            unpack_symlink(root, blob->name, blob->target);
    return NULL;
}
