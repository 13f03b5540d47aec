#include "analyzer/extensions/machine/blocks.h"

#include "analyzer/extensions/machine/translation.h"
#include "support/dynlib.h"

#include <elf.h>

#define CAPSTONE_FUNCTIONS(X)                                                                      \
    X(cs_open) X(cs_option) X(cs_malloc) X(cs_disasm_iter) X(cs_free) X(cs_close)

#define SPELL(number) QUOTE(number)
#define QUOTE(text) #text

static struct { CAPSTONE_FUNCTIONS(DYNLIB_POINTER) } capstone;

enum { LONGEST_BLOCK = 256, ARM64_INSTRUCTION_SIZE = 4 };

typedef struct Decoder {
    csh handle;
    cs_insn *instruction;
    bool is_arm64;
    Translation translation;
} Decoder;

Error *blocks_open(Blocks *blocks, unsigned machine) {
    static const char *const names[] = {CAPSTONE_FUNCTIONS(DYNLIB_NAME)};
    static const char library[] = "libcapstone.so." SPELL(CS_API_MAJOR);
    if (!capstone.cs_close && dynlib_load(library, names, COUNT_OF(names), &capstone))
        return error_coded(ERROR_SYSTEM,
                           "Capstone is missing (on Debian: apt install libcapstone%d)",
                           CS_API_MAJOR);
    Decoder decoder = {.is_arm64 = machine == EM_AARCH64};
    if (capstone.cs_open(decoder.is_arm64 ? CS_ARCH_ARM64 : CS_ARCH_X86,
                         decoder.is_arm64 ? CS_MODE_ARM : CS_MODE_64, &decoder.handle))
        return error_coded(ERROR_SYSTEM, "%s was built without its processor", library);
    capstone.cs_option(decoder.handle, CS_OPT_DETAIL, CS_OPT_ON);
    decoder.instruction = capstone.cs_malloc(decoder.handle);
    blocks->decoder = arena_copy(&blocks->arena, &decoder, sizeof decoder);
    return NULL;
}

void blocks_close(Blocks *blocks) {
    if (blocks->decoder) {
        capstone.cs_free(blocks->decoder->instruction, 1);
        capstone.cs_close(&blocks->decoder->handle);
        VEC_FREE(&blocks->decoder->translation.operations);
    }
    map_free(&blocks->by_start);
    map_free(&blocks->by_end);
    arena_free(&blocks->arena);
}

/* Returns the address of the next instruction. */
static Address decode(Decoder *decoder, const Span *span, Address address) {
    Translation *out = &decoder->translation;
    size_t offset = (uint32_t)address - span->start, size = span->size - offset;
    const uint8_t *bytes = span->bytes + offset;
    out->next_temporary = FIRST_TEMPORARY;
    if (capstone.cs_disasm_iter(decoder->handle, &bytes, &size, &address, decoder->instruction))
        (decoder->is_arm64 ? translate_arm64 : translate_x86)(out, decoder->instruction);
    else if (decoder->is_arm64 && size >= ARM64_INSTRUCTION_SIZE && *bytes | bytes[3])
        address += ARM64_INSTRUCTION_SIZE; /* newer than this Capstone, such as an atomic add */
    else
        out->exit = EXIT_UNDECODED;
    return address;
}

Block *block_at(Blocks *blocks, const Memory *memory, Address address) {
    MapValue *slot = map_slot(&blocks->by_start, address | !address);
    if (slot->pointer)
        return slot->pointer;
    Block *block = slot->pointer = arena_alloc(&blocks->arena, sizeof *block);
    const Span *span = memory_span(memory, address);
    Translation *out = &blocks->decoder->translation;
    out->operations.count = out->target = 0;
    out->exit = span && span->is_code ? EXIT_NONE : EXIT_UNDECODED;
    block->start = block->end = address;
    out->is_costly = false;
    for (size_t i = 0; !out->exit && !out->is_costly && i < LONGEST_BLOCK; i++, blocks->decoded++)
        block->end = decode(blocks->decoder, span, block->end);
    block->exit = out->exit;
    block->target = out->target;
    block->operations = (OperationList){arena_copy(&blocks->arena, out->operations.items,
                                                   out->operations.count * sizeof(Operation)),
                                        out->operations.count};
    MapValue *twin = map_slot(&blocks->by_end, block->end | !block->end);
    block->first_twin = twin->pointer = twin->pointer ? twin->pointer : block;
    return block;
}

Block *block_following(Blocks *blocks, const Memory *memory, Block *block) {
    if (!block->following)
        block->following = block_at(blocks, memory, block->end);
    return block->following;
}

Block *block_taken(Blocks *blocks, const Memory *memory, Block *block) {
    if (!block->taken)
        block->taken = block_at(blocks, memory, block->target);
    return block->taken;
}
