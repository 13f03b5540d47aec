#include "consumers/consumer.h"

#include "packages/file_kind.h"
#include "packages/quota.h"
#include "support/file.h"
#include "support/path.h"

#include <sys/stat.h>

static bool states_requirements(const char *name) {
    const char *file = path_basename(name);
    return word_in(file, "pyproject.toml setup.py") || ends_with(name, ".dist-info/METADATA") ||
           (starts_with(file, "requirements") && ends_with(file, ".txt"));
}

bool named_like_cmake(const char *path) {
    return str_equal(path_basename(path), "CMakeLists.txt") || ends_with(path, ".cmake");
}

static bool is_build_script(const char *path) {
    const char *file = path_basename(path);
    return named_like_cmake(path) || word_in(path_extension(path), ".sh .mk") ||
           word_in(file, "Makefile makefile GNUmakefile pyproject.toml") ||
           str_equal(str_before(file, "."), "Dockerfile");
}

static void add_as(Consumer *consumer, ConsumerFileKind kind, Str path, Str name) {
    VEC_PUSH(&consumer->files, (ConsumerFile){.kind = kind, .path = path, .name = name});
}

/* Returns false if the file is of no kind that is checked. */
static bool add_file(Consumer *consumer, Str path, Str name, bool is_named) {
    size_t before = consumer->files.count;
    FileKind kind = KIND_FOREIGN;
    if (states_requirements(path))
        add_as(consumer, CONSUMER_REQUIREMENTS, path, name);
    if (ends_with(path, ".py"))
        add_as(consumer, CONSUMER_PYTHON, path, name);
    else if (is_build_script(path))
        add_as(consumer, CONSUMER_SCRIPT, path, name);
    else if (named_like_header(path) ||
             word_in(path_extension(path), ".c .cc .cpp .cxx .cu .inl .ipp"))
        add_as(consumer, CONSUMER_C, path, name);
    else if ((is_named || named_like_library(path)) && !file_kind_of(path, &kind) &&
             (kind == KIND_SHARED_OBJECT || kind == KIND_EXECUTABLE))
        VEC_PUSH(&consumer->files,
                 (ConsumerFile){CONSUMER_BINARY, path, name, kind == KIND_EXECUTABLE});
    return consumer->files.count > before;
}

/* Folders with third-party code, or with built copies of the consumer's. */
static bool is_skipped(Str folder) {
    return *path_basename(folder) == '.' || file_exists(path_join(folder, "pyvenv.cfg")) ||
           word_in(path_basename(folder),
                   "__pycache__ node_modules CMakeFiles conda-meta third_party "
                   "3rdparty third-party");
}

static Error *add_folder(Consumer *consumer, Str folder, const char *name, Map *seen) {
    AUTO_VEC StrVec entries = {0};
    folder_list(folder, &entries);
    FOR_EACH (entry, entries) {
        Str path = path_join(folder, *entry);
        struct stat status;
        if (lstat(path, &status) != 0 ||
            (S_ISLNK(status.st_mode) && (stat(path, &status) != 0 || S_ISDIR(status.st_mode))))
            continue;
        if (S_ISDIR(status.st_mode) && !is_skipped(path))
            TRY(add_folder(consumer, path, path_join(name, *entry), seen));
        else if (S_ISREG(status.st_mode) && map_add(seen, file_identity(path)) &&
                 add_file(consumer, path, path_join(name, *entry), false))
            TRY(quota_check_source(path_join(name, *entry), (uint64_t)status.st_size));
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
        TRY(add_folder(consumer, str_intern(path), path_normalize(path), &seen));
    else if (!exists || !S_ISREG(status.st_mode) ||
             !add_file(consumer, str_intern(path), path_normalize(path), true))
        TRY(inventory_add(&consumer->archives, path, &(InputOptions){.evidence = EVIDENCE_ALL}));
    for (; unpacked < consumer->archives.scratch.count; unpacked++)
        TRY(add_folder(consumer, consumer->archives.scratch.items[unpacked], "", &seen));
    if (consumer->files.count == files)
        return error_new(
            "%s: nothing to check: it has no Python, C, C++ or CUDA source, build script or binary",
            input_label(path));
    return NULL;
}

void consumer_free(Consumer *consumer) {
    VEC_FREE(&consumer->files);
    inventory_free(&consumer->archives);
}
