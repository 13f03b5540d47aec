/* As with archives, links are made last and only to paths below the root, so nothing escapes. */
#include "packages/git/export.h"

#include "packages/archive/unpack.h"
#include "packages/file_kind.h"
#include "packages/inventory.h"
#include "packages/quota.h"
#include "support/file.h"
#include "support/limits.h"
#include "support/path.h"
#include "support/path_pattern.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Bounds how much content is in memory at once. */
enum { BATCH_BYTES = 32 << 20 };

/* A generous size for one line of ls-tree, used to cap its output: a few trees that refer to each
 * other can list billions of files. */
enum { ROW_BYTES = 256 };

typedef struct Blob {
    Str name, id;
    size_t size;
    bool is_link;
    Str target; /* of a link, once it is read */
} Blob;

typedef VEC(Blob) Blobs;

typedef struct Export {
    const Repository *repository;
    const InputOptions *options;
    Inventory *inventory;
    Str root;
    Str prefix; /* the submodule's name, or "" */
    Submodules submodules;
    Blobs blobs;
    Blobs spare; /* see is_spare */
    Map missing; /* the ids of objects that the repository lacks */
    Quota *quota;
    Blobs *links;
} Export;

static void export_free(Export *export) {
    VEC_FREE(&export->submodules);
    VEC_FREE(&export->blobs);
    VEC_FREE(&export->spare);
    map_free(&export->missing);
}

/* Lists missing objects first: asking for one would make a partial clone fetch it, or fail. */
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

/* --path leads from each input, so it cannot be applied here to the parts of a commit. */
static bool is_in_paths(const Export *export, const char *name) {
    const Checkout *checkout = export->options->checkout;
    return (checkout && checkout->parts.count) || narrowed_name(export->options->paths, name);
}

/* Outside --path, keeps only includable files and files that show the tree's layout. */
static bool is_wanted(const Export *export, const char *name) {
    unsigned evidence = export->options->evidence;
    if (!is_in_paths(export, name))
        evidence &= EVIDENCE_HEADERS;
    return is_worth_unpacking(name, evidence) || str_equal(path_basename(name), "__init__.py");
}

static void add_missing(const Export *export, Str name) {
    Evidence evidence = named_like_python(name)    ? EVIDENCE_PYTHON
                        : named_like_library(name) ? EVIDENCE_SYMBOLS
                                                   : EVIDENCE_HEADERS;
    bool is_read =
        evidence != EVIDENCE_HEADERS || named_like_header(name) || named_like_header_template(name);
    if (is_read && export->options->evidence & evidence && is_in_paths(export, name))
        VEC_PUSH(&export->inventory->gaps,
                 (Gap){evidence, name, str_intern("the repository lacks its content")});
}

static Error *list_blobs(Export *export, Str commit) {
    AUTO(process_free) Process git = git_command(export->repository);
    PROCESS_ADD(&git, "ls-tree", "-r", "-z", "--full-tree", commit);
    git.most_output = ((size_t)limit_of(LIMIT_FILES) + 1000) * ROW_BYTES;
    Error *error = git_run(&git);
    TRY(git.output.length > git.most_output ? error_new("%s", limit_refusal(LIMIT_FILES)) : error);
    for (size_t offset = 0; offset < git.output.length;) {
        char *row = git.output.bytes + offset;
        offset += strlen(row) + 1;
        const char *mode = strsep(&row, " "), *type = strsep(&row, " "), *id = strsep(&row, "\t");
        bool is_link = str_equal(mode, "120000");
        if (!row)
            continue;
        Str name = path_join(export->prefix, row);
        bool is_submodule = str_equal(type, "commit");
        if (!is_submodule && !is_link && !is_wanted(export, name)) {
            if (export->options->checkout && !*export->prefix)
                map_add(&export->inventory->commit.left_out, name);
            continue;
        }
        if (!str_equal(row, path_confine(row)))
            return error_new("the entry %s lies outside the tree", row);
        TRY(quota_count_file(export->quota, name));
        if (is_submodule) {
            VEC_PUSH(&export->submodules, (Submodule){name, str_intern(id)});
            continue;
        }
        Blob blob = {.name = name, .id = str_intern(id), .is_link = is_link};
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

static Error *ask_about(const Export *export, const Blob *blobs, size_t count, const char *question,
                        Process *git) {
    AUTO(text_free) Text ids = {0};
    for (size_t i = 0; i < count; i++)
        text_printf(&ids, "%s\n", blobs[i].id);
    git->input = str_format("%s.ids", export->root);
    TRY(file_write(git->input, &ids));
    PROCESS_ADD(git, "cat-file", question, "--buffer");
    return git_run(git);
}

static Error *check_sizes(Export *export) {
    AUTO(process_free) Process git = git_command(export->repository);
    TRY(ask_about(export, export->blobs.items, export->blobs.count, "--batch-check", &git));
    char *rest = git.output.bytes;
    FOR_EACH (blob, export->blobs) {
        const char *row = strsep(&rest, "\n"), *size = row ? strstr(row, " blob ") : NULL;
        blob->size = size ? strtoul(size + strlen(" blob "), NULL, 10) : 0;
        TRY(quota_check_source(blob->name, blob->size));
        TRY(quota_count_bytes(export->quota, blob->size));
    }
    return NULL;
}

/* git answers each id with "ID blob SIZE\nCONTENT\n". */
static Error *write_batch(const Export *export, Blob *blobs, size_t count) {
    AUTO(process_free) Process git = git_command(export->repository);
    TRY(ask_about(export, blobs, count, "--batch", &git));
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
            return error_about(blob->name, "git gave only a part of it");
        TRY(write_blob(export, blob, &content));
        rest += content.length + 1;
    }
    return NULL;
}

static bool is_read_from(const Export *export, Str folder) {
    const Checkout *checkout = export->options->checkout;
    if (checkout && checkout->parts.count) {
        FOR_EACH (part, checkout->parts)
            if (lies_in_part(*part, folder) || pattern_leads_into(*part, folder))
                return true;
        return false;
    }
    FOR_EACH (path, export->options->paths)
        if (path_below(path_confine(*path), folder))
            return true;
    return is_in_paths(export, folder);
}

/* The folder in which git may find a submodule; NULL if the work tree has it but never filled it.
 * git keeps the objects of one that was removed. */
static Str home_of(const Checkout *checkout, Str name) {
    Str folder = path_join(checkout->top, name);
    AUTO_VEC StrVec entries = {0};
    if (file_exists(path_join(folder, ".git")))
        return folder;
    if (folder_list(folder, &entries) && !entries.count)
        return NULL;
    Str kept = GIT_ANSWER(&(Repository){.folder = checkout->top}, "rev-parse", "--git-path",
                          path_join("modules", name));
    return kept ? path_from(checkout->top, kept) : NULL;
}

static Error *export_tree(Export *export, Str commit);

static Error *export_submodule(const Export *parent, const Submodule *submodule) {
    const Checkout *checkout = parent->options->checkout;
    bool is_compared = checkout && checkout->is_compared;
    Repository repository = {.folder = is_compared ? home_of(checkout, submodule->name) : NULL,
                             .needs_no_work_tree = true};
    if (repository.folder && repository_find_commit(&repository, submodule->commit)) {
        AUTO(export_free)
        Export export = {&repository,           parent->options, parent->inventory,
                         parent->root,          submodule->name, .quota = parent->quota,
                         .links = parent->links};
        return export_tree(&export, submodule->commit);
    }
    /* One that neither side has, at the same commit, hides nothing. */
    if (is_compared && !repository.folder) {
        Repository outer = {.folder = path_join(checkout->top, parent->prefix)};
        const char *name =
            *parent->prefix ? path_below(submodule->name, parent->prefix) : submodule->name;
        if (GIT_ANSWER(&outer, "rev-parse", str_format(":0:%s", name)) == submodule->commit)
            return NULL;
    }
    if (is_read_from(parent, submodule->name))
        VEC_PUSH(&parent->inventory->submodules, *submodule);
    return NULL;
}

/* Python away from the inputs, such as a project's tests, is read only if a link leads to it. */
static bool is_spare(const Export *export, Str name) {
    const Checkout *checkout = export->options->checkout;
    return checkout && checkout->parts.count && !*export->prefix && strchr(name, '/') &&
           ends_with(name, ".py") && !is_read_from(export, path_dirname(name));
}

/* Their folders are still made, since -I may name one. */
static Error *set_spare_aside(Export *export) {
    size_t kept = 0;
    FOR_EACH (blob, export->blobs) {
        if (blob->is_link || !is_spare(export, blob->name)) {
            export->blobs.items[kept++] = *blob;
            continue;
        }
        if (folder_create(path_dirname(path_join(export->root, blob->name))))
            return error_from_errno(blob->name);
        VEC_PUSH(&export->spare, *blob);
    }
    export->blobs.count = kept;
    return NULL;
}

static Error *write_blobs(const Export *export, const Blobs *blobs) {
    for (size_t first = 0, end = 0; first < blobs->count; first = end) {
        for (size_t bytes = 0; end < blobs->count && bytes < BATCH_BYTES; end++)
            bytes += blobs->items[end].size;
        TRY(write_batch(export, blobs->items + first, end - first));
    }
    return NULL;
}

static Error *export_tree(Export *export, Str commit) {
    TRY(find_missing(export, commit));
    TRY(list_blobs(export, commit));
    TRY(check_sizes(export));
    TRY(set_spare_aside(export));
    TRY(write_blobs(export, &export->blobs));
    FOR_EACH (blob, export->blobs)
        if (blob->target)
            VEC_PUSH(export->links, *blob);
    FOR_EACH (submodule, export->submodules)
        TRY(export_submodule(export, submodule));
    return NULL;
}

Error *export_commit(const Repository *repository, const InputOptions *options,
                     Inventory *inventory) {
    Quota quota = {0};
    AUTO_VEC Blobs links = {0};
    AUTO(export_free)
    Export export = {repository,     options,         inventory,      inventory->commit.root,
                     str_intern(""), .quota = &quota, .links = &links};
    TRY(folder_create(export.root));
    TRY(export_tree(&export, inventory->commit.id));
    if (links.count)
        TRY(write_blobs(&export, &export.spare));
    FOR_EACH (link, links)
        unpack_symlink(export.root, link->name, link->target);
    return NULL;
}
