/* Machine code as basic blocks of operations. A block is decoded when it is first asked for. */
#pragma once

#include "analyzer/extensions/machine/operations.h"
#include "support/error.h"
#include "support/map.h"

typedef enum Exit {
    EXIT_NONE, /* it was cut for its length or cost, and goes on at its end */
    EXIT_JUMP,
    EXIT_BRANCH,         /* to the target if REGISTER_EXIT is not zero */
    EXIT_BRANCH_IF_ZERO, /* the opposite */
    EXIT_CALL,
    EXIT_RETURN,
    EXIT_TRAP,
    EXIT_UNDECODED,
} Exit;

/* Where the code from a block on leads; see lookahead.h. */
typedef enum Outlook {
    OUTLOOK_UNEXAMINED,
    OUTLOOK_PENDING,
    OUTLOOK_RETURNS,
    OUTLOOK_RAISES, /* it sets a Python exception, and may then return */
    OUTLOOK_ABORTS, /* it throws or ends the process */
} Outlook;

typedef struct Block {
    Address start, end;
    Address target;       /* 0: it is in REGISTER_EXIT */
    Address function_end; /* plus one; 0 until it is needed */
    OperationList operations;
    struct Block *following, *taken; /* the blocks at `end` and at `target`, once they are needed */
    struct Block *first_twin; /* the first block with this end. It holds the marks for them all */
    Exit exit;
    Outlook outlook;
    uint32_t path;         /* the last one that came here */
    uint32_t forked_in;    /* the last call that left this branch's other side for later */
    uint8_t barren_visits; /* as the other side of a branch, without a result */
    uint8_t overruns;      /* as the start of a call that took too long */
} Block;

typedef struct Blocks {
    struct Decoder *decoder;
    Map by_start, by_end;
    size_t decoded; /* instructions */
    Arena arena;
} Blocks;

/* `machine` is an ELF machine. Fails if Capstone is not installed. */
MUST_CHECK Error *blocks_open(Blocks *blocks, unsigned machine);
void blocks_close(Blocks *blocks);

/* Where there is no code, the block is empty and its exit EXIT_UNDECODED. */
Block *block_at(Blocks *blocks, const Memory *memory, Address address);

Block *block_following(Blocks *blocks, const Memory *memory, Block *block);
Block *block_taken(Blocks *blocks, const Memory *memory, Block *block);

static inline bool block_branches(const Block *block) {
    return block->exit == EXIT_BRANCH || block->exit == EXIT_BRANCH_IF_ZERO;
}
