#include "analyzer/gpu/fatbin.h"

#include "analyzer/elf/decompress.h"
#include "analyzer/elf/elf_file.h"
#include "support/limits.h"

#include <unistd.h>

static const uint64_t container_magic = 0xBA55ED50;

enum { CONTAINER_HEADER_SIZE = 16, CONTAINER_ALIGNMENT = 8 };
enum { SHORT_ENTRY_HEADER_SIZE = 48, ENTRY_HEADER_SIZE = 64 };
enum { ENTRY_PTX = 1, ENTRY_SASS = 2 };
enum { WITH_LZ4 = 1 << 13, WITH_ZSTD = 1 << 15, ONE_ARCHITECTURE = 1 << 20, ONE_FAMILY = 1 << 21 };

static Error *damaged(void) {
    return error_new("damaged or in an unknown format");
}

/* Reads the first `size` bytes of the range. */
static Error *fetch(FileRange range, void *bytes, size_t size) {
    bool is_read = range.end - range.start >= size &&
                   pread(range.descriptor, bytes, size, (off_t)range.start) == (ssize_t)size;
    return is_read ? NULL : damaged();
}

/* Moves `rest` past a header and the payload after it. */
static Error *take(FileRange *rest, uint64_t header_size, uint64_t size, FileRange *payload) {
    uint64_t room = rest->end - rest->start;
    if (header_size > room || size > room - header_size)
        return damaged();
    uint64_t start = rest->start + header_size;
    *payload = (FileRange){rest->descriptor, start, start + size};
    rest->start = payload->end;
    return NULL;
}

static Error *next_entry(FileRange *rest, FatbinEntries *entries) {
    unsigned char header[ENTRY_HEADER_SIZE] = {0};
    uint64_t room = rest->end - rest->start;
    TRY(fetch(*rest, header, room < sizeof header ? SHORT_ENTRY_HEADER_SIZE : sizeof header));
    uint64_t kind = little_endian(header, 2), header_size = little_endian(header + 4, 4);
    FatbinEntry entry = {.size = little_endian(header + 8, 8),
                         .flags = little_endian(header + 40, 8)};
    if (header_size < SHORT_ENTRY_HEADER_SIZE)
        return damaged();
    TRY(take(rest, header_size, entry.size, &entry.stored));
    if (kind != ENTRY_PTX && kind != ENTRY_SASS)
        return NULL;
    entry.target = (GpuTarget){.is_ptx = kind == ENTRY_PTX,
                               .capability = (unsigned)little_endian(header + 28, 4),
                               .reach = entry.flags & ONE_ARCHITECTURE ? GPU_ONE_ARCHITECTURE
                                        : entry.flags & ONE_FAMILY     ? GPU_ONE_FAMILY
                                                                       : GPU_PORTABLE};
    uint64_t packed_size = little_endian(header + 16, 4); /* without the payload's padding */
    if (entry.flags & (WITH_LZ4 | WITH_ZSTD) && packed_size <= entry.size) {
        entry.stored.end = entry.stored.start + packed_size;
        entry.size = little_endian(header + 56, 8);
    }
    VEC_PUSH(entries, entry);
    return NULL;
}

Error *fatbin_next_container(FileRange *rest, FatbinEntries *entries) {
    unsigned char header[CONTAINER_HEADER_SIZE] = {0};
    entries->count = 0;
    if (rest->end - rest->start < sizeof header) {
        rest->start = rest->end;
        return NULL;
    }
    TRY(fetch(*rest, header, sizeof header));
    uint64_t magic = little_endian(header, 4), header_size = little_endian(header + 6, 2);
    if (!magic) { /* the linker's padding */
        rest->start += CONTAINER_ALIGNMENT;
        return NULL;
    }
    if (magic != container_magic || header_size < sizeof header)
        return damaged();
    FileRange body = {0};
    TRY(take(rest, header_size, little_endian(header + 8, 8), &body));
    while (body.start < body.end)
        TRY(next_entry(&body, entries));
    return NULL;
}

Error *fatbin_unpack(const FatbinEntry *entry, Text *code) {
    size_t stored_size = entry->stored.end - entry->stored.start;
    TRY(limit_check(LIMIT_FILE_MB, entry->size > stored_size ? entry->size : stored_size));
    code->bytes = vec_reserve(code->bytes, &code->capacity, entry->size + 1, 1);
    code->length = entry->size;
    code->bytes[code->length] = '\0';
    if (!(entry->flags & (WITH_LZ4 | WITH_ZSTD)))
        return fetch(entry->stored, code->bytes, code->length);
    AUTO_FREE char *packed = memory_resize(NULL, stored_size + 1, 1);
    TRY(fetch(entry->stored, packed, stored_size));
    return decompress(entry->flags & WITH_LZ4 ? COMPRESSION_LZ4 : COMPRESSION_ZSTD, packed,
                      stored_size, code->bytes, code->length);
}
