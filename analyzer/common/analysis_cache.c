#include "analyzer/common/analysis_cache.h"

#include "support/file.h"
#include "support/path.h"

#include <sys/stat.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

enum { WEEK = 7 * 24 * 60 * 60, MOST_BYTES = 1000 << 20, PRUNING_INTERVAL = 50 << 20 /* bytes */ };

Str analysis_cache_key(const Text *facts) {
    /* The package databases reveal upgrades that do not change an include folder's own mtime. */
    static const char *const sentinels[] = {"/proc/self/exe", "/usr/include", "/usr/local/include",
                                            "/var/lib/dpkg/status", "/var/lib/rpm/rpmdb.sqlite"};
    XXH128_hash_t hash = XXH3_128bits(text_string(facts), facts->length);
    for (size_t i = 0; i < COUNT_OF(sentinels); i++) {
        struct stat status;
        if (stat(sentinels[i], &status) == 0)
            hash.low64 = XXH3_64bits_withSeed(&status.st_mtim, sizeof status.st_mtim, hash.low64);
    }
    return str_format("%016llx%016llx", (unsigned long long)hash.high64,
                      (unsigned long long)hash.low64);
}

static Str path_of(Str key) {
    Str root = NULL;
    return !key || folder_for_cache(&root) ? NULL : path_join(path_join(root, "analysis"), key);
}

bool analysis_cache_read(Str key, Text *entry) {
    Str path = path_of(key);
    if (!path || file_read(path, entry))
        return false;
    utimes(path, NULL);
    return true;
}

typedef struct Entry {
    Str path;
    time_t used;
    size_t size;
} Entry;

static int latest_first(const void *left, const void *right) {
    return ORDER_OF(((const Entry *)right)->used, ((const Entry *)left)->used);
}

/* Removes entries unused for a week, and the least recently used beyond MOST_BYTES. Each rebuild of
 * the program orphans all earlier entries. */
static void prune(const char *folder) {
    AUTO_VEC StrVec names = {0};
    AUTO_VEC VEC(Entry) entries = {0};
    folder_list(folder, &names);
    FOR_EACH (name, names) {
        Str path = path_join(folder, *name);
        struct stat status;
        if (stat(path, &status) == 0)
            VEC_PUSH(&entries, (Entry){path, status.st_mtime, (size_t)status.st_size});
    }
    VEC_SORT(&entries, latest_first);
    size_t kept = 0;
    FOR_EACH (entry, entries) {
        if (entry->used + WEEK < time(NULL) || entry->size > MOST_BYTES - kept)
            unlink(entry->path);
        else
            kept += entry->size;
    }
}

void analysis_cache_note_written(Str path, size_t bytes) {
    static size_t unpruned = PRUNING_INTERVAL;
    unpruned += bytes;
    if (unpruned < PRUNING_INTERVAL)
        return;
    prune(path_dirname(path));
    unpruned = 0;
}

Str analysis_cache_prepare(Str key) {
    Str path = path_of(key);
    return path && !folder_create(path_dirname(path)) ? path : NULL;
}

void analysis_cache_write(Str key, const Text *entry) {
    Str path = analysis_cache_prepare(key);
    if (path && !file_write(path, entry))
        analysis_cache_note_written(path, entry->length);
}
