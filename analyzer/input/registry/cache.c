/*
 * An entry is a folder with the downloaded file and a record of three lines: the file's name, its
 * version and its hash. The record is written last, so an entry is whole or absent. Readers take no
 * lock, which lets a read-only cache work; writers queue, so that a release is fetched once.
 */
#include "analyzer/input/registry/cache.h"

#include "support/console.h"
#include "support/file.h"
#include "support/path.h"
#include "support/scratch.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>
#include <xxhash.h>

/* NULL if the file cannot be read. */
static Str hash_file(const char *path) {
    AUTO(descriptor_close) int file = open(path, O_RDONLY | O_CLOEXEC);
    XXH3_state_t *state = XXH3_createState();
    XXH3_64bits_reset(state);
    char block[64 * 1024];
    ssize_t count = -1;
    while (file >= 0 && (count = read(file, block, sizeof block)) > 0)
        XXH3_64bits_update(state, block, (size_t)count);
    uint64_t hash = XXH3_64bits_digest(state);
    XXH3_freeState(state);
    return count == 0 ? str_format("%016" PRIx64, hash) : NULL;
}

static bool read_entry(Str entry, Download *download) {
    AUTO(text_free) Text record = {0};
    if (file_read(path_join(entry, "record"), &record))
        return false;
    char *rest = record.bytes;
    const char *name = strsep(&rest, "\n");
    const char *version = strsep(&rest, "\n");
    const char *hash = strsep(&rest, "\n");
    if (!hash)
        return false;
    *download = (Download){path_join(entry, name), str_intern(version)};
    return str_equal(hash, hash_file(download->path));
}

static Error *write_entry(Str entry, FetchFunction fetch, const ReleaseSpec *spec,
                          Download *download) {
    AUTO(scratch_remove) Str scratch = NULL;
    TRY(scratch_create(entry, &scratch));
    Download fetched = {0};
    TRY(fetch(spec, scratch, &fetched));
    const char *name = path_basename(fetched.path);
    *download = (Download){path_join(entry, name), fetched.version};
    Str hash = hash_file(fetched.path);
    if (!hash || rename(fetched.path, download->path) != 0)
        return error_from_errno(download->path);
    AUTO(text_free) Text record = {0};
    text_printf(&record, "%s\n%s\n%s\n", name, fetched.version, hash);
    return file_write(path_join(entry, "record"), &record);
}

static Error *lock_entry(Str entry, int *lock) {
    Str path = str_format("%s.lock", entry);
    TRY(folder_create(path_dirname(path)));
    *lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (*lock < 0)
        return error_from_errno(path);
    console_progress("waiting for another download of %s", path_basename(entry));
    /* Some network file systems have no locks; the hash still guards each use. */
    flock(*lock, LOCK_EX);
    console_progress_clear();
    return NULL;
}

Error *cache_fetch(const char *key, FetchFunction fetch, const ReleaseSpec *spec,
                   Download *download) {
    Str root = NULL;
    TRY(folder_for_cache(&root));
    Str entry = path_join(path_join(root, "downloads"), key);
    if (read_entry(entry, download))
        return NULL;
    AUTO(descriptor_close) int lock = -1;
    TRY(error_in("cannot write to the download cache (SIGTRAIL_CACHE chooses another)",
                 lock_entry(entry, &lock)));
    if (read_entry(entry, download))
        return NULL;
    file_remove_tree(entry);
    TRY(folder_create(entry));
    Error *error = write_entry(entry, fetch, spec, download);
    if (error)
        file_remove_tree(entry);
    return error;
}
