#include "analyzer/extensions/machine/memory.h"

#include <endian.h>
#include <string.h>

enum { LARGEST_ALLOCATION = 16 << 20, LARGE_BLOCK = 64 << 10 };

void memory_free(Memory *memory) {
    FOR_EACH (block, memory->large_blocks)
        memory_release(block);
    VEC_FREE(&memory->large_blocks);
    VEC_FREE(&memory->regions);
    VEC_FREE(&memory->journal);
    arena_free(&memory->arena);
}

/* Pages of a large block cost nothing until they are touched. */
static void back_span(Memory *memory, Span *span) {
    size_t size = 2 * (size_t)span->size + 1;
    memory->allocated += size;
    if (size < LARGE_BLOCK) {
        span->writable = arena_alloc(&memory->arena, size);
    } else {
        span->writable = memory_zeroed(size, 1);
        VEC_PUSH(&memory->large_blocks, span->writable);
    }
    span->bytes = span->writable;
}

Address memory_allocate(Memory *memory, uint64_t size, Fill fill) {
    if (!memory->regions.count)
        VEC_PUSH(&memory->regions, (Region){0}); /* where null pointers and small numbers point */
    Region region = {.span.size = size <= LARGEST_ALLOCATION ? (uint32_t)size : 0};
    back_span(memory, &region.span);
    if (fill == FILL_UNKNOWN)
        memset(region.span.writable + region.span.size, 0xff, region.span.size);
    memory->allocated += sizeof region;
    VEC_PUSH(&memory->regions, region);
    return (Address)(memory->regions.count - 1) << REGION_SHIFT;
}

void memory_map(Memory *memory, Address base, Span span, uint64_t file_size, bool is_writable) {
    const unsigned char *contents = span.bytes;
    if (is_writable) {
        back_span(memory, &span);
        memcpy(span.writable, contents, file_size < span.size ? file_size : span.size);
    } else if (file_size < span.size) {
        span.size = (uint32_t)file_size;
    }
    Span *first = &memory_region(memory, base)->span;
    span.next = first->size ? arena_copy(&memory->arena, first, sizeof *first) : first->next;
    *first = span;
}

Region *memory_region(const Memory *memory, Address address) {
    size_t number = address >> REGION_SHIFT;
    return number && number < memory->regions.count ? &memory->regions.items[number] : NULL;
}

const Span *memory_span(const Memory *memory, Address address) {
    const Region *region = memory_region(memory, address);
    for (const Span *span = region ? &region->span : NULL; span; span = span->next)
        if ((uint32_t)address >= span->start && (uint32_t)address - span->start < span->size)
            return span;
    return NULL;
}

static uint32_t offset_in(const Span *span, Address address) {
    return (uint32_t)address - span->start;
}

static uint64_t room_in(const Span *span, Address address) {
    return span ? span->size - offset_in(span, address) : 0;
}

static uint64_t read_number(const unsigned char *bytes, unsigned size) {
    uint64_t number = 0;
    if (size == WORD) /* a constant size makes this one instruction */
        memcpy(&number, bytes, WORD);
    else
        memcpy(&number, bytes, size);
    return le64toh(number);
}

static void write_number(unsigned char *bytes, unsigned size, uint64_t number) {
    number = htole64(number);
    if (size == WORD)
        memcpy(bytes, &number, WORD);
    else
        memcpy(bytes, &number, size);
}

static Value load(const Span *span, uint32_t offset, unsigned size) {
    return (Value){read_number(span->bytes + offset, size),
                   span->writable ? read_number(span->writable + span->size + offset, size) : 0};
}

static void store(const Span *span, uint32_t offset, unsigned size, Value value) {
    write_number(span->writable + offset, size, value.bits);
    write_number(span->writable + span->size + offset, size, value.unknown);
}

Value memory_load(const Memory *memory, Address address, unsigned size) {
    const Span *span = memory_span(memory, address);
    if (!span || room_in(span, address) < size)
        return value_truncate(unknown(), size);
    return load(span, offset_in(span, address), size);
}

static bool is_in_reach(Reach reach, Address address) {
    if (address >> REGION_SHIFT == reach.stack >> REGION_SHIFT)
        return address >= reach.stack;
    return address >> REGION_SHIFT < reach.regions;
}

void memory_store(Memory *memory, Address address, unsigned size, Value value) {
    const Span *span = memory_span(memory, address);
    if (!span || !span->writable || room_in(span, address) < size)
        return;
    uint32_t offset = offset_in(span, address);
    if (is_in_reach(memory->reach, address))
        VEC_PUSH(&memory->journal, (Store){address, load(span, offset, size), size});
    store(span, offset, size, value);
}

static uint64_t smaller(uint64_t left, uint64_t right) {
    return left < right ? left : right;
}

uint64_t memory_copy(Memory *memory, Address to, Address from, uint64_t size) {
    size = smaller(size, room_in(memory_span(memory, to), to));
    for (uint64_t done = 0; done < size; done += WORD) {
        unsigned step = (unsigned)smaller(WORD, size - done);
        uint64_t at = to > from ? size - done - step : done; /* the two may overlap */
        memory_store(memory, to + at, step, memory_load(memory, from + at, step));
    }
    return size;
}

uint64_t memory_fill(Memory *memory, Address to, Value pattern, uint64_t size) {
    size = smaller(size, room_in(memory_span(memory, to), to));
    for (uint64_t done = 0; done < size; done += WORD)
        memory_store(memory, to + done, (unsigned)smaller(WORD, size - done), pattern);
    return size;
}

const char *memory_bytes(const Memory *memory, Address address, uint64_t size) {
    const Span *span = memory_span(memory, address);
    if (!span || room_in(span, address) < size)
        return size ? NULL : "";
    size_t offset = offset_in(span, address);
    const unsigned char *mask = span->writable ? span->writable + span->size + offset : NULL;
    if (mask && size && (*mask || memcmp(mask, mask + 1, size - 1) != 0))
        return NULL;
    return (const char *)span->bytes + offset;
}

const char *memory_string(const Memory *memory, Address address) {
    enum { LONGEST = 1 << 16 };
    const Span *span = memory_span(memory, address);
    if (!span)
        return NULL;
    const unsigned char *start = span->bytes + offset_in(span, address);
    const unsigned char *end = memchr(start, '\0', smaller(LONGEST, room_in(span, address)));
    return end ? memory_bytes(memory, address, (uint64_t)(end - start) + 1) : NULL;
}

Address memory_keep(Memory *memory, const char *bytes, size_t size) {
    Address address = memory_allocate(memory, size + 1, FILL_ZERO);
    const Span *span = memory_span(memory, address);
    if (span)
        memcpy(span->writable, bytes, size);
    return address;
}

static void exchange(Memory *memory, Store *entry) {
    const Span *span = memory_span(memory, entry->address);
    Value held = load(span, offset_in(span, entry->address), entry->size);
    store(span, offset_in(span, entry->address), entry->size, entry->value);
    entry->value = held;
}

void memory_undo(Memory *memory, size_t first, size_t end) {
    while (end > first)
        exchange(memory, &memory->journal.items[--end]);
}

void memory_redo(Memory *memory, size_t first, size_t end) {
    for (; first < end; first++)
        exchange(memory, &memory->journal.items[first]);
}
