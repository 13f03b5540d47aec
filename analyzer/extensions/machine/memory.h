/* The memory that a module would see. Each image, allocation and imported symbol is a region of its
 * own, so a stray pointer reaches nothing. A journal lets a path's stores be taken back. */
#pragma once

#include "analyzer/extensions/machine/value.h"
#include "support/str.h"

typedef struct Span {
    uint32_t start, size;
    const unsigned char *bytes;
    unsigned char *writable; /* `size` bytes of value, then as many of mask; NULL if read-only */
    bool is_code;
    struct Span *next;
} Span;

typedef struct Region {
    Span span;
    Str symbol; /* set if it stands for something that another library defines */
} Region;

typedef struct Store {
    Address address;
    Value value; /* what memory does not hold at present */
    unsigned size;
} Store;

/* Memory that a suspended path can reach. Only stores to it are journaled. */
typedef struct Reach {
    size_t regions;
    Address stack; /* the lowest address in use */
} Reach;

typedef struct Memory {
    VEC(Region) regions;
    VEC(Store) journal;
    Reach reach;
    size_t allocated;
    VEC(void *) large_blocks;
    Arena arena;
} Memory;

typedef enum Fill { FILL_ZERO, FILL_UNKNOWN } Fill;

void memory_free(Memory *memory);

/* A new region, which is empty if the size is absurd. The lower half of its address is zero. */
Address memory_allocate(Memory *memory, uint64_t size, Fill fill);

/* Adds a span to the region at `base`: `size` bytes that start with `file_size` of `bytes`. */
void memory_map(Memory *memory, Address base, Span span, uint64_t file_size, bool is_writable);

/* NULL if there is none. Valid until the next allocation. */
Region *memory_region(const Memory *memory, Address address);

/* The span that holds `address`, or NULL. */
const Span *memory_span(const Memory *memory, Address address);

/* `size` is at most WORD. What lies outside all regions is unknown, and takes no stores. */
Value memory_load(const Memory *memory, Address address, unsigned size);
void memory_store(Memory *memory, Address address, unsigned size, Value value);

/* The word at `address`; 0 unless it is known. */
static inline uint64_t memory_word(const Memory *memory, Address address) {
    return value_or_zero(memory_load(memory, address, WORD));
}

static inline void memory_set_word(Memory *memory, Address address, uint64_t bits) {
    memory_store(memory, address, WORD, known(bits));
}

/* These stop at the end of the target's span, and return how many bytes they wrote. */
uint64_t memory_copy(Memory *memory, Address to, Address from, uint64_t size);
uint64_t memory_fill(Memory *memory, Address to, Value pattern, uint64_t size);

/* The `size` bytes at `address`; NULL unless all are known. Valid until the next store. */
const char *memory_bytes(const Memory *memory, Address address, uint64_t size);

/* The same for a C string. */
const char *memory_string(const Memory *memory, Address address);

/* A new region that holds the bytes and a NUL. */
Address memory_keep(Memory *memory, const char *bytes, size_t size);

/* Take back, or make again, the journal's stores from `first` up to `end`. */
void memory_undo(Memory *memory, size_t first, size_t end);
void memory_redo(Memory *memory, size_t first, size_t end);
