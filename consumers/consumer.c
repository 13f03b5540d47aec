#include "consumers/consumer.h"

#include "consumers/python/installation.h"
#include "packages/file_kind.h"
#include "packages/quota.h"
#include "packages/requirement_files.h"
#include "support/file.h"
#include "support/path.h"
#include "support/path_pattern.h"
#include "support/word_table.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool named_like_cmake(const char *path) {
    return str_equal(path_basename(path), "CMakeLists.txt") || ends_with(path, ".cmake");
}

static bool is_build_script(const char *path) {
    const char *file = path_basename(path);
    return named_like_cmake(path) || word_in(path_extension(path), ".sh .mk") ||
           word_in(file, "Makefile makefile GNUmakefile pyproject.toml") ||
           str_equal(str_before(file, "."), "Dockerfile");
}

static bool is_python_script(const char *path) {
    char start[128] = {0};
    AUTO(descriptor_close) int descriptor =
        *path_extension(path) ? -1 : open(path, O_RDONLY | O_CLOEXEC);
    return descriptor >= 0 && read(descriptor, start, sizeof start - 1) > 0 &&
           starts_with(start, "#!") &&
           (strstr(str_before(start, "\n"), "python") || strstr(str_before(start, "\n"), "uv run"));
}

static void add_as(Consumer *consumer, ConsumerFileKind kind, Str path, Str name) {
    VEC_PUSH(&consumer->files, (ConsumerFile){.kind = kind, .path = path, .name = name});
}

/* Returns false if the file is of no kind that is checked. */
static bool add_file(Consumer *consumer, Str path, Str name, bool is_named) {
    size_t before = consumer->files.count;
    FileKind kind = KIND_FOREIGN;
    if (named_like_requirements(path))
        add_as(consumer, CONSUMER_REQUIREMENTS, path, name);
    if (ends_with(path, ".py") || is_python_script(path))
        add_as(consumer, CONSUMER_PYTHON, path, name);
    else if (ends_with(path, ".ipynb"))
        add_as(consumer, CONSUMER_NOTEBOOK, path, name);
    else if (word_in(path_extension(path), ".pyx .pxi"))
        add_as(consumer, CONSUMER_CYTHON, path, name);
    else if (is_build_script(path))
        add_as(consumer, CONSUMER_SCRIPT, path, name);
    else if (named_like_header(path) ||
             word_in(path_extension(path), ".c .cc .cpp .cxx .cu .inl .ipp"))
        add_as(consumer, CONSUMER_C, path, name);
    else if ((is_named || named_like_library(path)) && !file_kind_of(path, &kind) &&
             (kind == KIND_SHARED_OBJECT || kind == KIND_EXECUTABLE))
        VEC_PUSH(&consumer->files,
                 (ConsumerFile){CONSUMER_BINARY, path, name, kind == KIND_EXECUTABLE, false});
    return consumer->files.count > before;
}

/* Folders with third-party code, or with built copies of the consumer's. */
static bool is_skipped(Str folder) {
    return *path_basename(folder) == '.' || file_exists(path_join(folder, "pyvenv.cfg")) ||
           word_in(path_basename(folder),
                   "__pycache__ node_modules CMakeFiles conda-meta third_party "
                   "3rdparty third-party");
}

/* A folder that is being read. */
typedef struct Folder {
    Str path, name;
    Str below; /* its path from the folder that was given */
    bool is_optional;
} Folder;

/* A pattern may fit the path as it is shown, the path below what was given, or the bare name. */
static bool is_excluded(const Consumer *consumer, Folder entry) {
    FOR_EACH (written, consumer->excluded) {
        Str pattern = path_normalize(*written);
        if (pattern_matches(pattern, entry.name) || pattern_matches(pattern, entry.below) ||
            pattern_matches(pattern, path_basename(entry.below)))
            return true;
    }
    return false;
}

/* Inside a package, a folder such as `tools` is as much a part of it as any other. */
static bool is_optional(Folder folder, const char *entry, bool is_folder) {
    const char *row = !is_folder                                           ? "optional-files"
                      : file_exists(path_join(folder.path, "__init__.py")) ? "optional-subpackages"
                                                                           : "optional-folders";
    return folder.is_optional || word_row_matches(word_table_row("projects.txt", row), entry);
}

static Error *add_folder(Consumer *consumer, Folder folder, Map *seen) {
    AUTO_VEC StrVec entries = {0};
    folder_list(folder.path, &entries);
    FOR_EACH (leaf, entries) {
        Folder entry = {path_join(folder.path, *leaf), path_join(folder.name, *leaf),
                        path_join(folder.below, *leaf), false};
        struct stat status;
        if (lstat(entry.path, &status) != 0 || is_excluded(consumer, entry) ||
            (S_ISLNK(status.st_mode) &&
             (stat(entry.path, &status) != 0 || S_ISDIR(status.st_mode))))
            continue;
        entry.is_optional = is_optional(folder, *leaf, S_ISDIR(status.st_mode));
        size_t first = consumer->files.count;
        if (S_ISDIR(status.st_mode) && !is_skipped(entry.path)) {
            TRY(add_folder(consumer, entry, seen));
        } else if (S_ISREG(status.st_mode) && map_add(seen, file_identity(entry.path)) &&
                   add_file(consumer, entry.path, entry.name, false)) {
            for (; first < consumer->files.count; first++)
                consumer->files.items[first].is_optional = entry.is_optional;
            TRY(quota_check_source(entry.name, (uint64_t)status.st_size));
        }
    }
    return NULL;
}

Error *consumer_add(Consumer *consumer, const char *path) {
    AUTO(map_free) Map seen = {0};
    size_t files = consumer->files.count, unpacked = consumer->archives.scratch.count;
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists)
        TRY(quota_check_source(path, (uint64_t)status.st_size));
    if (exists && S_ISDIR(status.st_mode))
        TRY(add_folder(consumer, (Folder){str_intern(path), path_normalize(path), "", false},
                       &seen));
    else if (!exists || !S_ISREG(status.st_mode) ||
             !add_file(consumer, str_intern(path), path_normalize(path), true))
        TRY(inventory_add(&consumer->archives, path, &(InputOptions){.evidence = EVIDENCE_ALL}));
    for (; unpacked < consumer->archives.scratch.count; unpacked++)
        TRY(add_folder(consumer,
                       (Folder){consumer->archives.scratch.items[unpacked], "", "", false}, &seen));
    if (consumer->files.count == files)
        return error_coded(
            ERROR_EMPTY,
            "%s: nothing to check: it has no Python, C, C++ or CUDA source, build script or binary",
            input_label(path));
    return NULL;
}

void consumer_add_installed(Consumer *consumer, Str root, StrList names) {
    FOR_EACH (name, names) {
        Str path = path_join(root, *name);
        if (!is_optional_file(*name) && file_exists(path) && !file_is_folder(path))
            add_file(consumer, path, *name, false);
    }
}

void consumer_free(Consumer *consumer) {
    VEC_FREE(&consumer->files);
    inventory_free(&consumer->archives);
}
