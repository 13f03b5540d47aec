/* The pool behind str.h. The time goes into cache misses, so a lookup reads as few places as it
 * can: short strings are compared within their slots, and long ones by hash first. */
#include "support/chunk.h"
#include "support/str.h"

#include <stdint.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct Interned {
    uint32_t length;
    char text[];
} Interned;

/* A short text padded with zeros, and its length in the last byte. */
typedef struct Key {
    uint64_t words[3];
} Key;

enum { LONGEST_SHORT = sizeof(Key) - 1, FIRST_CAPACITY = 512 };

/* What str_work counts for a string besides its text: a slot, with the table's empty ones. */
enum { COST_OF_SLOT = 64 };

typedef struct ShortSlot {
    Key key;
    Str text;
} ShortSlot;

typedef struct LongSlot {
    uint32_t hash, length;
    Str text;
} LongSlot;

static struct {
    ShortSlot *slots;
    void *block; /* that holds the slots, which are aligned so that none spans two cache lines */
    size_t capacity, count;
} shorts;

static struct {
    LongSlot *slots;
    size_t capacity, count;
} longs;

/* Apart, so that the names in constant use lie close together. */
static Arena short_texts, long_texts;
static size_t work;

static Str keep(Arena *arena, const char *text, size_t length) {
    Interned *copy = arena_alloc(arena, sizeof *copy + length + 1);
    copy->length = (uint32_t)length;
    return length ? memcpy(copy->text, text, length) : copy->text;
}

static inline Key key_of(const char *text, size_t length) {
    Chunk chunks[2] = {{0}};
    if (length)
        chunks[0] = chunk_prefix(text, length < CHUNK_SIZE ? (unsigned)length : CHUNK_SIZE);
    if (length > CHUNK_SIZE)
        chunks[1] = chunk_prefix(text + CHUNK_SIZE, (unsigned)length - CHUNK_SIZE);
    Key key;
    memcpy(&key, chunks, sizeof key);
    key.words[2] |= htole64((uint64_t)length << 56);
    return key;
}

static inline size_t hash_of_key(Key key) {
    const uint64_t *words = key.words;
    uint64_t hash = words[0] * 0x9E3779B97F4A7C15U;
    hash = (hash ^ hash >> 32 ^ words[1]) * 0xC2B2AE3D27D4EB4FU;
    hash = (hash ^ hash >> 32 ^ words[2]) * 0x9E3779B97F4A7C15U;
    hash = (hash ^ hash >> 32) * 0xC2B2AE3D27D4EB4FU;
    return (size_t)(hash >> 32);
}

static inline ShortSlot *find_short(Key key) {
    const uint64_t *words = key.words;
    for (size_t i = hash_of_key(key);; i++) {
        ShortSlot *slot = &shorts.slots[i & (shorts.capacity - 1)];
        const uint64_t *held = slot->key.words;
        if (!((held[0] ^ words[0]) | (held[1] ^ words[1]) | (held[2] ^ words[2])) || !slot->text)
            return slot;
    }
}

static void grow_shorts(void) {
    const ShortSlot *old = shorts.slots;
    void *old_block = shorts.block;
    size_t old_capacity = shorts.capacity;
    shorts.capacity = old_capacity ? old_capacity * 2 : FIRST_CAPACITY;
    shorts.block = memory_populated(shorts.capacity + 1, sizeof *old);
    shorts.slots = (void *)((char *)shorts.block + -(uintptr_t)shorts.block % sizeof *old);
    for (size_t i = 0; old && i < old_capacity; i++)
        if (old[i].text)
            *find_short(old[i].key) = old[i];
    free(old_block);
}

__attribute__((noinline)) static Str add_short(const char *text, size_t length) {
    if (shorts.count++ * 3 >= shorts.capacity * 2)
        grow_shorts();
    Key key = key_of(text, length);
    ShortSlot *slot = find_short(key);
    *slot = (ShortSlot){key, keep(&short_texts, text, length)};
    return slot->text;
}

static uint32_t hash_of(const char *text, size_t length) {
    return (uint32_t)XXH3_64bits(text, length);
}

static LongSlot *find_long(const char *text, size_t length, uint32_t hash) {
    for (size_t i = hash;; i++) {
        LongSlot *slot = &longs.slots[i & (longs.capacity - 1)];
        if (!slot->text ||
            (slot->hash == hash && slot->length == length && memcmp(slot->text, text, length) == 0))
            return slot;
    }
}

static void grow_longs(void) {
    AUTO_FREE LongSlot *old = longs.slots;
    size_t old_capacity = longs.capacity;
    longs.capacity = old_capacity ? old_capacity * 2 : FIRST_CAPACITY;
    longs.slots = memory_populated(longs.capacity, sizeof *old);
    for (size_t i = 0; old && i < old_capacity; i++)
        if (old[i].text)
            *find_long(old[i].text, old[i].length, old[i].hash) = old[i];
}

__attribute__((noinline)) static Str intern_long(const char *text, size_t length) {
    if (longs.count * 3 >= longs.capacity * 2)
        grow_longs();
    uint32_t hash = hash_of(text, length);
    LongSlot *slot = find_long(text, length, hash);
    if (!slot->text) {
        *slot = (LongSlot){hash, (uint32_t)length, keep(&long_texts, text, length)};
        longs.count++;
    }
    return slot->text;
}

Str str_intern_n(const char *text, size_t length) {
    work += length + COST_OF_SLOT;
    if (length > LONGEST_SHORT)
        return intern_long(text, length);
    Str known = shorts.slots ? find_short(key_of(text, length))->text : NULL;
    return known ? known : add_short(text, length);
}

Str str_find(const char *text, size_t length) {
    if (length > LONGEST_SHORT)
        return longs.slots ? find_long(text, length, hash_of(text, length))->text : NULL;
    return shorts.slots ? find_short(key_of(text, length))->text : NULL;
}

void str_prefetch(const char *text, size_t length) {
    if (length > LONGEST_SHORT && longs.slots)
        __builtin_prefetch(&longs.slots[hash_of(text, length) & (longs.capacity - 1)]);
    else if (length <= LONGEST_SHORT && shorts.slots)
        __builtin_prefetch(
            &shorts.slots[hash_of_key(key_of(text, length)) & (shorts.capacity - 1)]);
}

size_t str_length(Str str) {
    return ((const Interned *)(const void *)(str - offsetof(Interned, text)))->length;
}

size_t str_work(void) {
    return work;
}
