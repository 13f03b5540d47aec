/* Builds the operations that stand for decoded instructions. Internal to this folder. */
#pragma once

#include "analyzer/extensions/machine/blocks.h"

#include <capstone/capstone.h>

typedef struct Operand {
    uint8_t number; /* of a register, or REGISTER_CONSTANT */
    uint64_t constant;
} Operand;

/* Where a load or store goes. */
typedef struct Place {
    Operand base;
    uint64_t offset;
} Place;

typedef struct Translation {
    VEC(Operation) operations;
    uint8_t next_temporary; /* starts anew for each instruction */
    bool is_costly;         /* the block ends here, since budgets are checked between blocks */
    Exit exit;
    Address target; /* 0: it is in REGISTER_EXIT */
} Translation;

static inline Operand constant(uint64_t bits) {
    return (Operand){REGISTER_CONSTANT, bits};
}

static inline Operand in_register(unsigned number) {
    return (Operand){(uint8_t)number, 0};
}

/* Appends an operation, and returns the temporary that holds its result. */
Operand emit(Translation *out, Opcode code, unsigned size, Operand left, Operand right);
Operand emit_with_flags(Translation *out, Opcode code, unsigned size, Operand left, Operand right);
Operand emit_detailed(Translation *out, Opcode code, unsigned detail, Operand left, Operand right);

Operand emit_unknown(Translation *out);
void emit_move(Translation *out, unsigned to, unsigned size, Operand from);
Operand emit_load(Translation *out, Place place, unsigned size);
void emit_store(Translation *out, Place place, unsigned size, Operand value);

/* `width` bits of `from`, starting at bit `first`. */
Operand emit_extract(Translation *out, Operand from, unsigned first, unsigned width);

/* `into` with those bits replaced by the lowest of `field`. */
Operand emit_insert(Translation *out, Operand into, Operand field, unsigned first, unsigned width);

/* A word filled with copies of the lowest `size` bytes. */
Operand emit_repeat(Translation *out, Operand element, unsigned size);

/* Ends the block. `operand` is the target, or for a branch what it tests. */
void emit_exit(Translation *out, Exit exit, Operand operand);
void emit_branch(Translation *out, Condition condition, Address target);

/* Each translates one instruction. What it does not know makes its results unknown. */
void translate_x86(Translation *out, const cs_insn *instruction);
void translate_arm64(Translation *out, const cs_insn *instruction);
