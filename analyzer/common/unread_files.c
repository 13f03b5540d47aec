#include "analyzer/common/unread_files.h"

#include "analyzer/common/c_lexer.h"
#include "support/file.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

bool file_hash(const char *path, uint64_t *hash) {
    enum { BLOCK_SIZE = 1 << 20 };
    AUTO(descriptor_close) int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    AUTO_FREE char *block = memory_resize(NULL, BLOCK_SIZE, 1);
    ssize_t length = -1;
    while (descriptor >= 0 && (length = read(descriptor, block, BLOCK_SIZE)) > 0)
        *hash = XXH3_64bits_withSeed(block, (size_t)length, *hash);
    return length == 0;
}

static bool hash_tokens(const char *path, uint64_t *hash) {
    AUTO(text_free) Text source = {0};
    /* The lexer would stop at a NUL. */
    if (file_read_text(path, &source) || strlen(text_string(&source)) != source.length)
        return file_hash(path, hash);
    *hash = c_text_hash(text_string(&source));
    return true;
}

bool unread_file_add(const char *path, Unread part, Snapshot *snapshot) {
    /* The seed gives each evidence a part of its own, and keeps an empty file's hash from being
     * UNREAD_DEPENDENCY. */
    uint64_t hash = part.evidence;
    bool is_cxx = part.evidence == EVIDENCE_PYTHON && named_like_binding_file(part.file) &&
                  !named_like_operator_table(part.file);
    if (!(is_cxx ? hash_tokens(path, &hash) : file_hash(path, &hash)))
        return false;
    snapshot_add_unread(snapshot, part, hash);
    return true;
}

static Str key_of(Evidence evidence, Str file) {
    return str_format("%u %s", evidence, file);
}

static Str reason_key_of(Evidence evidence, Str file, Str reason) {
    return str_format("%u %s\n%s", evidence, file, reason);
}

/* Maps the key of each subject that lacks a hash to the reason of its first gap. */
static Map find_unhashed(const Snapshot *snapshot) {
    AUTO(map_free) Map recorded = {0};
    FOR_EACH (entity, snapshot->entities)
        if (entity->space == SPACE_UNREAD && !entity->line)
            map_add(&recorded, reason_key_of(entity_evidence(entity), entity->name, entity->note));
    Map reasons = {0};
    FOR_EACH (gap, snapshot->gaps)
        if (gap->subject && !map_has(&reasons, key_of(gap->evidence, gap->subject)) &&
            !map_has(&recorded, reason_key_of(gap->evidence, gap->subject, gap->reason)))
            map_put(&reasons, key_of(gap->evidence, gap->subject), gap->reason);
    return reasons;
}

static void add_for_gaps(const InputFile *file, const Map *reasons, Snapshot *snapshot) {
    static const Evidence kinds[] = {EVIDENCE_SYMBOLS, EVIDENCE_DWARF, EVIDENCE_PYTHON};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        Str reason = map_get(reasons, key_of(kinds[i], file->name));
        if (reason)
            unread_file_add(file->path, (Unread){kinds[i], file->name, .reason = reason}, snapshot);
    }
}

void unread_files_add_for_gaps(const Inventory *inventory, Snapshot *snapshot) {
    AUTO(map_free) Map reasons = find_unhashed(snapshot);
    if (!reasons.count)
        return;
    FOR_EACH (file, inventory->files)
        if (file->role == FILE_LIBRARY)
            add_for_gaps(file, &reasons, snapshot);
    FOR_EACH (file, inventory->binding_files)
        add_for_gaps(file, &reasons, snapshot);
    FOR_EACH (file, inventory->unlinked_files)
        add_for_gaps(file, &reasons, snapshot);
    FOR_EACH (file, inventory->skipped_files)
        add_for_gaps(file, &reasons, snapshot);
}
