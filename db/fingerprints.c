#include "db/fingerprints.h"

#include "db/columns.h"
#include "signatures/model/snapshot_format.h"

static void add_heading(const Snapshot *snapshot, Text *content) {
    Snapshot heading = {.release = snapshot->release, .gaps = snapshot->gaps};
    heading.release.origin = heading.release.date = NULL;
    snapshot_write(&heading, content);
}

static XXH128_hash_t hash_entity(const Entity *entity, Text *scratch) {
    text_truncate(scratch, 0);
    pack_string(scratch, space_names[entity->space]);
    pack_string(scratch, entity->name);
    pack_string(scratch, entity->scope);
    signature_write(entity, scratch);
    return XXH3_128bits(scratch->bytes, scratch->length);
}

/* Uses xxHash's canonical byte order, so that the digest is the same on every machine. */
static void add_entity(const Entity *entity, XXH128_hash_t hash, Text *content) {
    struct {
        XXH128_canonical_t hash;
        XXH32_canonical_t line;
    } record;
    XXH128_canonicalFromHash(&record.hash, hash);
    XXH32_canonicalFromHash(&record.line, entity->file ? entity->line : 0);
    text_add_n(content, (const char *)&record, sizeof record);
}

Fingerprints fingerprints_of(const Snapshot *snapshot) {
    Fingerprints fingerprints = {0};
    AUTO(text_free) Text content = {0};
    AUTO(text_free) Text scratch = {0};
    add_heading(snapshot, &content);
    FOR_EACH (entity, snapshot->entities) {
        XXH128_hash_t hash = hash_entity(entity, &scratch);
        add_entity(entity, hash, &content);
        VEC_PUSH(&fingerprints.entities, hash.low64 | 1);
    }
    fingerprints.release = digest_of(&content);
    return fingerprints;
}

void fingerprints_free(Fingerprints *fingerprints) {
    VEC_FREE(&fingerprints->entities);
}
