#include "packages/stack/installed.h"

#include "packages/file_kind.h"
#include "packages/metadata.h"
#include "packages/stack/conda_record.h"
#include "packages/stack/path_files.h"
#include "packages/stack/python_record.h"
#include "packages/stack/root.h"
#include "packages/stack/toolkit.h"
#include "packages/stack/unrecorded.h"
#include "support/file.h"
#include "support/path.h"

#include <string.h>
#include <sys/stat.h>

typedef struct Incomplete {
    size_t index; /* of the package */
    RecordState state;
} Incomplete;

typedef struct InstalledReader {
    Stack *stack;
    Map conda_owned; /* the .dist-info folders that conda packages list, maybe by other names */
    Map visited;     /* sites */
    Map active;      /* a Python package's name -> its site */
    Map listed;      /* "SITE NAME VERSION" */
    PathEntries path_entries;
    VEC(Incomplete) incomplete;
} InstalledReader;

static void reader_free(InstalledReader *reader) {
    map_free(&reader->conda_owned);
    map_free(&reader->visited);
    map_free(&reader->active);
    map_free(&reader->listed);
    VEC_FREE(&reader->path_entries);
    VEC_FREE(&reader->incomplete);
}

static void skip_record(Stack *stack, Str record, const char *reason) {
    Identity named = identity_of_name(path_basename(record));
    stack_add_gap(stack, record, "%s", reason);
    if (named.package)
        VEC_PUSH(&stack->unread_packages, pypi_normal_name(named.package));
}

static void read_conda_prefix(InstalledReader *reader, Str prefix) {
    Stack *stack = reader->stack;
    AUTO_VEC StrVec records = {0};
    root_expand(stack->root, prefix, "conda-meta/*.json", &records);
    FOR_EACH (record, records) {
        Distribution found = {
            .root = prefix, .record = *record, .is_inactive = prefix != stack->prefix};
        if (!conda_record_read(stack->root, &found)) {
            skip_record(stack, *record, "it names no package and version");
            continue;
        }
        conda_record_find_python(stack->root, &found, &reader->conda_owned);
        VEC_PUSH(&stack->packages, found);
    }
}

/* Moves the package's root to its source. What was compiled for it may stay in the site. */
static void enter_source(Distribution *package, Str folder) {
    FOR_EACH (file, package->files)
        if (named_like_library(*file))
            VEC_PUSH(&package->outside_libraries, path_join(package->root, *file));
    package->files.count = 0;
    package->root = package->site = folder;
}

static void find_source(InstalledReader *reader, Distribution *package, const StrVec *path_files) {
    bool is_found = false, is_gone = false;
    FOR_EACH (entry, reader->path_entries) {
        if (!str_vec_contains(path_files, entry->file))
            continue;
        is_gone |= !entry->folder;
        if (!entry->folder || (is_found && !(entry->name && entry->folder == package->root)))
            continue;
        if (!is_found)
            enter_source(package, entry->folder);
        is_found = true;
        AUTO_VEC StrVec files = {0};
        if (entry->name)
            root_list_files(entry->source, entry->name, &files);
        else
            unrecorded_add_source(package);
        FOR_EACH (file, files)
            distribution_add_file(package, *file);
    }
    if (is_gone || !is_found)
        stack_add_gap(reader->stack, package->record, "%s is an editable install, and %s",
                      package->package,
                      is_gone ? "its source is no longer there"
                              : "only running its import hook would find its source");
    if (!is_found)
        VEC_PUSH(&reader->stack->unread_packages, package->package);
}

static void note_precedence(InstalledReader *reader, Distribution *package) {
    Str earlier = map_get(&reader->active, package->package);
    if (earlier == package->root)
        stack_add_gap(reader->stack, package->record,
                      "another version of %s is recorded beside it; reinstall the package",
                      package->package);
    else if (earlier)
        package->is_inactive = true;
    else
        map_put(&reader->active, package->package, package->root);
}

/* `like` has the site and the flags that all of its packages share. */
static void read_python_record(InstalledReader *reader, Distribution like, Str record) {
    Stack *stack = reader->stack;
    Distribution found = like;
    found.record = record;
    if (!python_record_describe(stack->root, &found)) {
        skip_record(stack, record, "its METADATA is missing, or names no package and version");
        return;
    }
    /* Building an editable install leaves an .egg-info in its source, and Debian ships some
     * packages with both kinds of record. */
    if ((like.is_editable && map_has(&reader->active, found.package)) ||
        !map_add(&reader->listed,
                 str_format("%s %s %s", like.root, found.package, found.version))) {
        distribution_free(&found);
        return;
    }
    if (!found.is_inactive)
        note_precedence(reader, &found);
    AUTO_VEC StrVec path_files = {0};
    RecordState state = python_record_list_files(stack->root, &found, &path_files);
    if (found.is_editable)
        find_source(reader, &found, &path_files);
    else if (state != RECORD_WHOLE)
        VEC_PUSH(&reader->incomplete, (Incomplete){stack->packages.count, state});
    found.is_editable |= like.is_editable && ends_with(record, ".egg-info");
    VEC_PUSH(&stack->packages, found);
}

static void read_records(InstalledReader *reader, Distribution like) {
    AUTO_VEC StrVec entries = {0};
    folder_list(like.root, &entries);
    FOR_EACH (entry, entries) {
        Str record = path_join(like.root, *entry);
        /* pip leaves "~orch-2.1.0.dist-info" behind when it is interrupted. */
        if ((word_in(path_extension(*entry), ".dist-info .egg-info") ||
             str_equal(*entry, "EGG-INFO")) &&
            **entry != '~' && !map_has(&reader->conda_owned, record))
            read_python_record(reader, like, record);
    }
}

static void read_site(InstalledReader *reader, Str site, bool is_inactive) {
    size_t first = reader->path_entries.count;
    if (!map_add(&reader->visited, site))
        return;
    if (!is_inactive)
        VEC_PUSH(&reader->stack->sites, site);
    path_files_read(reader->stack, site, &reader->path_entries);
    read_records(reader, (Distribution){.root = site, .site = site, .is_inactive = is_inactive});
    for (size_t i = first; i < reader->path_entries.count && !is_inactive; i++) {
        Str folder = reader->path_entries.items[i].folder;
        if (!folder || !map_add(&reader->visited, folder))
            continue;
        VEC_PUSH(&reader->stack->sites, folder);
        bool is_source = !ends_with(folder, "-packages");
        read_records(reader,
                     (Distribution){.root = folder, .site = folder, .is_editable = is_source});
    }
}

/* Runs once all whole records are read, so that their files are not taken for another's. */
static void complete_records(InstalledReader *reader) {
    Stack *stack = reader->stack;
    AUTO(map_free) Map claimed = {0};
    for (size_t i = 0; reader->incomplete.count && i < stack->packages.count; i++)
        FOR_EACH (file, stack->packages.items[i].files)
            map_put(&claimed, *file, stack->packages.items[i].root);
    FOR_EACH (each, reader->incomplete) {
        Distribution *package = &stack->packages.items[each->index];
        size_t added = unrecorded_add_modules(stack->root, package, &claimed);
        package->is_guessed = added || each->state != RECORD_DOUBTFUL;
        package->is_damaged = package->is_guessed && each->state != RECORD_NOT_KEPT;
        if (package->is_damaged)
            stack_add_gap(stack, path_join(package->record, "RECORD"),
                          "it is %s, so the files of %s were looked for by name; reinstall the "
                          "package",
                          each->state == RECORD_MISSING ? "missing" : "damaged or cut short",
                          package->package);
    }
}

static bool host_agrees(Str root, Str path) {
    return root_follow(NULL, path) == root_follow(root, path);
}

/* Readers open a package's files as they are, so none may lead to this machine's own. One behind
 * an absolute link is listed as the file that it means. */
static void confine_files(Str root, Distribution *package) {
    size_t kept = 0;
    AUTO_VEC StrVec outside = package->outside_libraries;
    package->outside_libraries = (StrVec){0};
    Str folder = NULL;
    bool is_plain_folder = false;
    FOR_EACH (file, package->files) {
        Str path = path_join(package->root, *file);
        if (path_dirname(path) != folder)
            is_plain_folder = host_agrees(root, folder = path_dirname(path));
        struct stat status;
        bool exists = is_plain_folder && lstat(path, &status) == 0;
        /* Of an image, programs and data are not unpacked. */
        if (is_plain_folder && !exists && !*path_extension(path))
            continue;
        bool is_plain =
            is_plain_folder && (!exists || !S_ISLNK(status.st_mode) || host_agrees(root, path));
        Str meant = is_plain ? NULL : root_follow(root, path);
        if (is_plain)
            package->files.items[kept++] = *file;
        else if (meant && path_below(meant, package->root))
            package->files.items[kept++] = str_intern(path_below(meant, package->root));
        else if (meant && named_like_library(*file))
            VEC_PUSH(&outside, meant);
    }
    package->files.count = kept;
    FOR_EACH (library, outside)
        if (root_follow(root, *library))
            VEC_PUSH(&package->outside_libraries,
                     host_agrees(root, *library) ? *library : root_follow(root, *library));
}

void installed_hash_shared_files(Stack *stack) {
    AUTO(map_free) Map owners = {0};
    FOR_EACH (package, stack->packages) {
        FOR_EACH (file, package->files) {
            MapValue *slot = map_slot(&owners, (uintptr_t)*file);
            Distribution *other = slot->pointer;
            /* Of packages with another root, an inactive one gives way. */
            if (!other || (other->root != package->root && !package->is_inactive))
                slot->pointer = package;
            if (other && other != package && other->root == package->root) {
                map_add(&other->hashes, *file);
                map_add(&package->hashes, *file);
            }
        }
    }
    FOR_EACH (package, stack->packages)
        if (package->hashes.count && package->record)
            (package->is_conda ? conda_record_read_hashes : python_record_read_hashes)(stack->root,
                                                                                       package);
}

/* "3.11" for the digits of "311". */
static Str series_of_tag(const char *digits) {
    int length = (int)strspn(digits, "0123456789");
    return length > 1 ? str_format("%c.%.*s", *digits, length - 1, digits + 1) : NULL;
}

static Str python_of_package(const Distribution *package) {
    static const char suffix[] = ".cpython-";
    const char *abi = package->build && !package->is_conda ? strstr(package->build, "-cp") : NULL;
    if (abi)
        return series_of_tag(abi + strlen("-cp"));
    FOR_EACH (file, package->files)
        if (ends_with(*file, ".so") && strstr(*file, suffix))
            return series_of_tag(strstr(*file, suffix) + strlen(suffix));
    return NULL;
}

Str installed_python(const Stack *stack, bool *is_unanimous) {
    AUTO(map_free) Map votes = {0};
    Str best = NULL;
    FOR_EACH (package, stack->packages) {
        Str python = python_of_package(package);
        size_t count = python ? ++*map_counter(&votes, python) : 0;
        if (count > (best ? map_number(&votes, best) : 0))
            best = python;
    }
    *is_unanimous = votes.count <= 1;
    return best;
}

void installed_read(const Layout *layout, Stack *stack) {
    AUTO(reader_free) InstalledReader reader = {.stack = stack};
    stack->kind = layout->root ? STACK_SYSTEM : STACK_FOLDER;
    stack->root = layout->root;
    stack->prefix = layout->prefix;
    stack->standard_library = layout->standard_library;
    FOR_EACH (prefix, layout->conda_prefixes)
        read_conda_prefix(&reader, *prefix);
    FOR_EACH (site, layout->sites)
        read_site(&reader, *site, false);
    FOR_EACH (site, layout->other_sites)
        read_site(&reader, *site, true);
    complete_records(&reader);
    FOR_EACH (folder, layout->toolkits) {
        VEC_PUSH(&stack->packages, toolkit_read(stack->root, *folder));
        VEC_LAST(stack->packages).is_inactive = folder != layout->toolkits.items;
    }
    if (stack->root)
        FOR_EACH (package, stack->packages)
            confine_files(stack->root, package);
    /* An environment's own site may be a link to another disk. */
    FOR_EACH (package, stack->packages)
        package->is_borrowed = package->root != layout->top &&
                               !path_below(package->root, layout->top) &&
                               !(layout->sites.count && package->root == layout->sites.items[0]);
    installed_hash_shared_files(stack);
    bool is_unanimous = false;
    stack->python = layout->python ? layout->python : installed_python(stack, &is_unanimous);
}
