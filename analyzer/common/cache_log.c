/* The file is a row of records, each a header and a result. It is only ever appended to, by whole
 * records, so it needs no lock. One that is damaged or mostly outdated is removed, and the next run
 * starts another. */
#include "analyzer/common/cache_log.h"

#include "analyzer/common/analysis_cache.h"
#include "support/file.h"
#include "support/map.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

static const char suffix[] = ".log";

/* A log of more than SMALL_LOG is outdated at MOST_WASTE times what a run used of it. */
enum { SMALL_LOG = 32 << 20, MOST_WASTE = 8, LARGEST_LOG = 256 << 20 };

enum { BATCH_SIZE = 256 << 10 };

typedef struct Header {
    CacheKey key;
    uint64_t length, checksum; /* of the result */
    uint64_t own_checksum;     /* of the fields above */
} Header;

typedef struct Record {
    Header header;
    off_t offset; /* of the result */
} Record;

struct CacheLog {
    Str path;
    int file;
    VEC(Record) records;
    Map numbers; /* a part of a key -> one more than its record's index */
    Text batch;  /* records that are still to be written */
    uint64_t size, used, written;
    bool is_damaged, is_read_only;
};

static uint64_t checksum_of(const Header *header) {
    return XXH3_64bits(header, offsetof(Header, own_checksum));
}

static uintptr_t map_key(CacheKey key) {
    return (uintptr_t)key.low | 1;
}

/* A last record that is incomplete may be on its way from another process. If it is not, the next
 * record lands inside it, and the log is found damaged then. */
static void list_records(CacheLog *log) {
    Header header;
    for (off_t offset = 0; pread(log->file, &header, sizeof header, offset) == sizeof header;) {
        log->is_damaged =
            header.own_checksum != checksum_of(&header) || header.length > LARGEST_LOG;
        if (log->is_damaged)
            return;
        offset += (off_t)sizeof header;
        VEC_PUSH(&log->records, (Record){header, offset});
        map_slot(&log->numbers, map_key(header.key))->number = log->records.count;
        offset += (off_t)header.length;
    }
}

CacheLog *cache_log_open(Str name) {
    enum { FLAGS = O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK };
    Str path = analysis_cache_prepare(str_format("%s%s", name, suffix));
    int file = path ? open(path, FLAGS | O_RDWR | O_APPEND | O_CREAT, 0666) : -1;
    bool is_read_only = file < 0;
    file = path && is_read_only ? open(path, FLAGS | O_RDONLY) : file;
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0 || !S_ISREG(status.st_mode)) {
        descriptor_close(&file);
        return NULL;
    }
    futimens(file, NULL);
    CacheLog *log = memory_zeroed(1, sizeof *log);
    *log = (CacheLog){path, file, .size = (uint64_t)status.st_size, .is_read_only = is_read_only};
    list_records(log);
    return log;
}

bool cache_log_read(CacheLog *log, CacheKey key, Text *result) {
    const MapValue *number = map_find(&log->numbers, map_key(key));
    const Record *record = number ? &log->records.items[number->number - 1] : NULL;
    if (!record || record->header.key.low != key.low || record->header.key.high != key.high)
        return false;
    size_t length = (size_t)record->header.length;
    text_truncate(result, 0);
    char *bytes = text_room(result, length);
    bool is_whole = pread(log->file, bytes, length, record->offset) == (ssize_t)length;
    bool is_intact = is_whole && XXH3_64bits(bytes, length) == record->header.checksum;
    log->is_damaged |= !is_intact;
    result->length = is_intact ? length : 0;
    bytes[result->length] = '\0';
    log->used += result->length;
    return is_intact;
}

static void write_batch(CacheLog *log) {
    Text *batch = &log->batch;
    if (batch->length && !log->is_read_only && !log->is_damaged && log->size <= LARGEST_LOG) {
        /* One call, so that no other process writes in between. */
        log->is_damaged = write(log->file, batch->bytes, batch->length) != (ssize_t)batch->length;
        log->size += batch->length;
        log->written += batch->length;
    }
    text_truncate(batch, 0);
}

void cache_log_write(CacheLog *log, CacheKey key, const Text *result) {
    Header header = {key, result->length, XXH3_64bits(result->bytes, result->length), 0};
    header.own_checksum = checksum_of(&header);
    text_add_n(&log->batch, (const char *)&header, sizeof header);
    text_add_n(&log->batch, result->bytes, result->length);
    log->used += result->length;
    if (log->batch.length >= BATCH_SIZE)
        write_batch(log);
}

void cache_log_close(CacheLog **slot) {
    CacheLog *log = *slot;
    if (!log)
        return;
    write_batch(log);
    bool is_outdated = log->size > SMALL_LOG && log->size / MOST_WASTE > log->used;
    if (log->is_damaged || is_outdated || log->size > LARGEST_LOG)
        unlink(log->path);
    else if (log->written)
        analysis_cache_note_written(log->path, log->written);
    descriptor_close(&log->file);
    VEC_FREE(&log->records);
    map_free(&log->numbers);
    text_free(&log->batch);
    free(log);
    *slot = NULL;
}
