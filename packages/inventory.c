#include "packages/inventory.h"

#include "packages/archive/unpack.h"
#include "packages/credentials.h"
#include "packages/file_kind.h"
#include "packages/git/git_input.h"
#include "packages/metadata.h"
#include "packages/quota.h"
#include "packages/registry/registry.h"
#include "packages/walk.h"
#include "support/file.h"
#include "support/path.h"
#include "support/path_pattern.h"
#include "support/scratch.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool has_unlinked_role(FileKind kind, FileRole *role) {
    static const struct {
        FileKind kind;
        FileRole role;
    } roles[] = {{KIND_STATIC_LIBRARY, FILE_STATIC_LIBRARY},
                 {KIND_OBJECT, FILE_OBJECT},
                 {KIND_GPU_MODULE, FILE_GPU_MODULE},
                 {KIND_FOREIGN_CODE, FILE_FOREIGN_CODE}};
    for (size_t i = 0; i < COUNT_OF(roles); i++) {
        if (roles[i].kind == kind) {
            *role = roles[i].role;
            return true;
        }
    }
    return false;
}

static const char *why_unusable(FileKind kind, const char *path) {
    Str foreign = why_foreign(path);
    if (foreign)
        return foreign;
    switch (kind) {
    case KIND_EMPTY:
        return "the file is empty";
    case KIND_OTHER_ELF:
        return "an ELF file, but not a library, an object file or a dynamically linked program";
    case KIND_EMPTY_STATIC_LIBRARY:
        return "a static library without object files";
    case KIND_LINKER_SCRIPT:
        return "a linker script, not a library; give the library that it names";
    default:
        return named_like_library(path)
                   ? "not an ELF file"
                   : "not a shared library, header, Python file, archive or snapshot";
    }
}

/* Resolves symlinks in the folder part only: users may know a file by the name of a symlink. */
static Error *absolute_path(const char *path, bool is_folder, Str *absolute) {
    AUTO_FREE char *folder = realpath(is_folder ? path : path_dirname(path), NULL);
    if (!folder)
        return error_from_errno(path);
    *absolute = is_folder ? str_intern(folder) : path_join(folder, path_basename(path));
    return NULL;
}

static void adopt_identity(Inventory *inventory, Identity identity) {
    if (inventory->package)
        return;
    inventory->package = identity.package;
    inventory->version = identity.version;
}

/* "1.2" and "1.2-1" are one version in two packagings, but "1.2.1" and "1.2-rc1" are others. */
static bool is_same_version(Str left, Str right) {
    size_t shared = shared_prefix_length(left, right);
    const char *rest = left[shared] ? left + shared : right + shared;
    return left == right || (!(left[shared] && right[shared]) && *rest == '-' && is_digit(rest[1]));
}

/* Inputs are merged, so an older version would hide what a newer one lacks. */
static Error *claim_identity(Inventory *inventory, Identity identity, Str origin) {
    adopt_identity(inventory, identity);
    if (!identity.package)
        return NULL;
    Str version = map_get(&inventory->versions, identity.package);
    Str rival = map_get(&inventory->origins, identity.package);
    if (version && rival != origin && !is_same_version(version, identity.version))
        return error_about(origin,
                           "it is %s %s, but %s on the same side is %s; leave one of them out",
                           identity.package, identity.version, rival, version);
    if (!version) {
        map_put(&inventory->versions, identity.package, identity.version);
        map_put(&inventory->origins, identity.package, origin);
    }
    return NULL;
}

static Error *add_folder(Inventory *inventory, Str path, Str origin, unsigned evidence) {
    Identity identity = identity_of_folder(path);
    TRY(claim_identity(inventory, identity, origin));
    if (identity.package && identity.package == inventory->package && !inventory->described_in)
        inventory->described_in = path;
    TRY(walk_folder(inventory, path, origin, evidence));
    /* An empty result is an error only if all evidence was sought and no earlier input added
     * files. */
    bool sought_all =
        evidence & EVIDENCE_SYMBOLS && evidence & EVIDENCE_HEADERS && evidence & EVIDENCE_PYTHON;
    if (sought_all && !inventory->paths.count && !inventory->files.count &&
        !inventory->unlinked_files.count && !inventory->binding_files.count &&
        !inventory->debug_files.count && !inventory->gaps.count)
        return error_coded(
            ERROR_EMPTY,
            "%s: nothing to analyse: it holds no shared library, header or Python file", origin);
    return NULL;
}

/* Strips a single top folder such as "zlib-1.3.1", so that file names match across releases. */
static Str release_root(Str unpacked) {
    AUTO_VEC StrVec entries = {0};
    if (!folder_list(unpacked, &entries) || entries.count != 1)
        return unpacked;
    Str top = path_join(unpacked, entries.items[0]);
    bool is_named = identity_of_name(entries.items[0]).package || identity_of_folder(top).package;
    return is_named && !ends_with(top, ".dist-info") && file_is_folder(top) ? top : unpacked;
}

static Error *add_archive(Inventory *inventory, Str path, Str origin, const InputOptions *options) {
    Str unpacked = options->unpacked ? map_get(options->unpacked, origin) : NULL;
    if (!unpacked) {
        TRY(scratch_create(NULL, &unpacked));
        VEC_PUSH(&inventory->scratch, unpacked);
        TRY(error_in(origin, unpack_archive(path, unpacked, options->evidence)));
    }
    Str root = release_root(unpacked);
    Identity identity = identity_of_rpm(path);
    identity = identity.package ? identity : identity_of_folder(root);
    identity = identity.package ? identity : identity_of_name(path_basename(path));
    if (!identity.package && root != unpacked)
        identity = identity_of_name(path_basename(root));
    TRY(claim_identity(inventory, identity, origin));
    return add_folder(inventory, root, origin, options->evidence);
}

static Error *add_file(Inventory *inventory, Str path, Str origin, const InputOptions *options) {
    FileKind kind = KIND_FOREIGN;
    TRY(error_in(origin, file_kind_of(path, &kind)));
    if (kind == KIND_ARCHIVE)
        return add_archive(inventory, path, origin, options);
    if (kind == KIND_HEADER)
        TRY(quota_check_header(origin, path));
    if (kind == KIND_DEBUG_INFO) {
        VEC_PUSH(&inventory->debug_files, path);
        return NULL;
    }
    InputFile file = {
        .path = path, .name = str_intern(path_basename(path)), .origin = origin, .explicit = true};
    if (is_binding_file(path, file.name)) {
        VEC_PUSH(&inventory->binding_files, file);
        if (kind != KIND_HEADER)
            return NULL;
    }
    if (kind != KIND_FOREIGN_CODE && has_unlinked_role(kind, &file.role)) {
        if (map_add(&inventory->libraries, file_identity(path)))
            VEC_PUSH(&inventory->unlinked_files, file);
        return NULL;
    }
    if (kind == KIND_SHARED_OBJECT || kind == KIND_EXECUTABLE)
        file.role = FILE_LIBRARY;
    else if (kind == KIND_HEADER)
        file.role = FILE_HEADER;
    else if (kind == KIND_SNAPSHOT)
        file.role = FILE_SNAPSHOT;
    else if (named_like_python(path))
        file.role = FILE_PYTHON;
    else
        return error_about(origin, "%s", why_unusable(kind, path));
    if (file.role != FILE_LIBRARY || map_add(&inventory->libraries, file_identity(path)))
        VEC_PUSH(&inventory->files, file);
    return NULL;
}

static Error *add_from_registry(Inventory *inventory, Str origin, const InputOptions *options) {
    Str package = NULL;
    Download download = {0};
    TRY(error_in(origin, registry_fetch(origin, options->target, &package, &download)));
    adopt_identity(inventory, (Identity){package, download.version});
    if (!inventory->origin)
        inventory->origin = str_intern(path_basename(download.path));
    return add_archive(inventory, download.path, origin, options);
}

static Error *add_path(Inventory *inventory, const char *input, Str origin,
                       const InputOptions *options) {
    struct stat status;
    Str path = NULL;
    if (stat(input, &status) != 0)
        return error_from_errno(origin);
    if (!S_ISDIR(status.st_mode) && !S_ISREG(status.st_mode))
        return error_about(origin, "a pipe, socket or device; save its content to a file first");
    TRY(absolute_path(input, S_ISDIR(status.st_mode), &path));
    if (S_ISDIR(status.st_mode) && options->listed_files.count)
        return walk_listed(inventory, path, origin, options->evidence, options->listed_files);
    /* Unlike an input, a part of a commit may be empty. */
    if (S_ISDIR(status.st_mode) && inventory->commit.root &&
        path_below(input, path_dirname(inventory->commit.root)))
        return walk_folder(inventory, path, origin, options->evidence);
    if (S_ISDIR(status.st_mode))
        return add_folder(inventory, path, origin, options->evidence);
    TRY(quota_check_source(origin, (uint64_t)status.st_size));
    return add_file(inventory, path, origin, options);
}

static bool is_ignored(const Inventory *inventory, Str match) {
    Str path = NULL;
    if (!inventory->ignored || absolute_path(match, false, &path))
        return false;
    while (!map_has(inventory->ignored, path) && !str_equal(path, "/"))
        path = path_dirname(path);
    return map_has(inventory->ignored, path);
}

/* A pattern of which git ignores every match is meant for what the build makes. */
static void drop_ignored(const Inventory *inventory, StrVec *matches) {
    size_t kept = 0;
    FOR_EACH (match, *matches)
        if (!is_ignored(inventory, *match))
            matches->items[kept++] = *match;
    matches->count = kept ? kept : matches->count;
}

/* Source that "**" finds keeps its folders in its name. Any other match is an input of its own.
 * The matches lead from `root`; `prefix` and a match make its name in errors. */
static Error *add_matches(Inventory *inventory, const char *root, Str pattern, const char *prefix,
                          const InputOptions *options) {
    AUTO_VEC StrVec matches = pattern_expand(root, pattern), names = {0};
    AUTO(map_free) Map folders = {0};
    drop_ignored(inventory, &matches);
    Str base = pattern_base(pattern), folder = NULL;
    FOR_EACH (match, matches) {
        Str path = path_join(root, *match);
        const char *name = *base ? path_below(*match, base) : *match;
        if (file_is_folder(path))
            map_add(&folders, *match);
        if (map_has(&folders, path_dirname(*match)) && strstr(pattern, "**"))
            continue;
        bool is_source = named_like_includable(path) || named_like_python(path) ||
                         named_like_binding_file(path) || ends_with(pattern, "*");
        if (name && strstr(pattern, "**") && is_source)
            VEC_PUSH(&names, str_intern(name));
        else
            TRY(add_path(inventory, path, str_format("%s%s", prefix, *match), options));
    }
    if (!names.count)
        return NULL;
    TRY(absolute_path(path_normalize(path_join(root, base)), true, &folder));
    return walk_matches(inventory, folder, str_format("%s%s", prefix, pattern), options->evidence,
                        LIST_OF(names));
}

static Error *add_from_git(Inventory *inventory, const char *input, const InputOptions *options) {
    Str scratch = NULL, label = git_input_label(input);
    GitTree tree = {0};
    TRY(scratch_create(NULL, &scratch));
    VEC_PUSH(&inventory->scratch, scratch);
    TRY(error_in(label, git_input_export(input, scratch, options, &tree, inventory)));
    adopt_identity(inventory, (Identity){tree.package, tree.revision.version});
    if (!inventory->origin) {
        inventory->origin = tree.revision.commit;
        inventory->date = tree.revision.date;
    }
    inventory->ignored = NULL;
    if (!options->checkout || !options->checkout->parts.count)
        return add_folder(inventory, tree.root, label, options->evidence);
    FOR_EACH (part, options->checkout->parts)
        TRY(add_matches(inventory, tree.root, *part, str_format("%s:", label), options));
    if (!inventory->files.count && !inventory->binding_files.count &&
        !inventory->unlinked_files.count)
        return error_about(label,
                           "it holds none of the inputs, such as %s; a commit is not built, so "
                           "use a snapshot as the baseline of a build",
                           options->checkout->parts.items[0]);
    return NULL;
}

Str input_label(const char *input) {
    return is_git_input(input) ? git_input_label(input) : credentials_drop(input);
}

bool is_pattern(const char *input) {
    return has_wildcard(input) && !file_exists(input);
}

static Error *add_input(Inventory *inventory, const char *input, const InputOptions *options) {
    Str origin = str_intern(input);
    if (is_registry_input(input))
        return add_from_registry(inventory, origin, options);
    if (is_git_input(input))
        return add_from_git(inventory, input, options);
    if (!is_pattern(input))
        return add_path(inventory, input, origin, options);
    AUTO_VEC StrVec matches = pattern_expand("", input);
    if (!matches.count)
        return error_about(input_label(input), "no file fits this pattern; is the project built?");
    Str pattern = str_format("%s%s", path_normalize(input), ends_with(input, "/") ? "/" : "");
    return add_matches(inventory, "", pattern, "", options);
}

Error *inventory_add(Inventory *inventory, const char *input, const InputOptions *options) {
    inventory->paths = options->paths;
    inventory->ignored = options->checkout ? &options->checkout->ignored : NULL;
    Inventory before = *inventory;
    TRY(add_input(inventory, input, options));
    /* A package with only debug info must not supply the release's name and version. */
    if (inventory->files.count == before.files.count &&
        inventory->unlinked_files.count == before.unlinked_files.count &&
        inventory->debug_files.count > before.debug_files.count) {
        inventory->package = before.package;
        inventory->version = before.version;
        inventory->described_in = before.described_in;
    }
    return NULL;
}

void inventory_free(Inventory *inventory) {
    VEC_FREE(&inventory->files);
    VEC_FREE(&inventory->binding_files);
    VEC_FREE(&inventory->cxx_files);
    VEC_FREE(&inventory->unlinked_files);
    VEC_FREE(&inventory->skipped_files);
    VEC_FREE(&inventory->debug_files);
    VEC_FREE(&inventory->package_files);
    VEC_FREE(&inventory->gaps);
    FOR_EACH (folder, inventory->scratch)
        scratch_remove(folder);
    VEC_FREE(&inventory->scratch);
    map_free(&inventory->libraries);
    map_free(&inventory->found_paths);
    map_free(&inventory->versions);
    map_free(&inventory->origins);
    map_free(&inventory->commit.left_out);
    VEC_FREE(&inventory->submodules);
}

const char *narrowed_name(StrList paths, const char *name) {
    const char *shortest = paths.count ? NULL : name;
    FOR_EACH (path, paths) {
        Str folder = path_confine(*path);
        const char *rest = !*folder                  ? name
                           : str_equal(folder, name) ? path_basename(name)
                                                     : path_below(name, folder);
        if (rest && (!shortest || rest > shortest))
            shortest = rest;
    }
    return shortest;
}
