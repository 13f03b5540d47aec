/* The few operations that instructions of both processors are translated into. */
#pragma once

#include "analyzer/extensions/machine/memory.h"

/* General registers come first, under the processor's own numbers. A vector register is a run of
 * lanes, each one word wide. */
enum {
    GENERAL_REGISTERS = 32,
    FIRST_LANE = GENERAL_REGISTERS,
    REGISTER_FLAGS = FIRST_LANE + 64,
    REGISTER_EXIT, /* what a block's last instruction tests, or where it leads */
    FIRST_TEMPORARY,
    REGISTER_COUNT = 255,
    REGISTER_CONSTANT = REGISTER_COUNT, /* the operand is the operation's constant */
};

/* Bits of REGISTER_FLAGS, in AArch64's order. After a subtraction, CARRY is x86's borrow. */
enum { STATUS_OVERFLOW = 1, STATUS_CARRY = 2, STATUS_ZERO = 4, STATUS_NEGATIVE = 8 };

/* Each is followed by its negation. */
typedef enum Condition {
    IF_EQUAL,
    IF_NOT_EQUAL,
    IF_BELOW,
    IF_NOT_BELOW,
    IF_BELOW_OR_EQUAL,
    IF_ABOVE,
    IF_LESS,
    IF_NOT_LESS,
    IF_LESS_OR_EQUAL,
    IF_GREATER,
    IF_NEGATIVE,
    IF_NOT_NEGATIVE,
    IF_OVERFLOW,
    IF_NO_OVERFLOW,
    IF_UNKNOWN,
} Condition;

typedef enum Opcode {
    OP_MOVE, /* of `right` */
    OP_UNKNOWN,
    OP_LOAD,  /* from `left` + constant */
    OP_STORE, /* `right` to `left` + constant */
    OP_COPY,  /* as many bytes as `to` holds, from the address `right` to the address `left` */
    OP_FILL,  /* the same with the word `right` */
    OP_ADD,
    OP_SUBTRACT,
    OP_AND,
    OP_OR,
    OP_XOR,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_SHIFT_SIGNED,
    OP_ROTATE_RIGHT,
    OP_SIGN_EXTEND, /* from as many bytes as `right` says */
    OP_SELECT,      /* `left` if the condition in `detail` holds, else `right` */
    OP_MULTIPLY,
    OP_MULTIPLY_HIGH,
    OP_DIVIDE,
    OP_DIVIDE_SIGNED,
    OP_LEADING_ZEROS,
    OP_TRAILING_ZEROS,
    OP_REVERSE,      /* the order of groups of `right` bits */
    OP_EACH_ADD,     /* these three work on elements of `detail` bytes */
    OP_EACH_EQUAL,   /* all ones where it holds */
    OP_EACH_GREATER, /* signed */
    OP_SIGN_BITS,    /* one from each byte */
} Opcode;

/* The result is cut to `size` bytes, and zero above them. */
typedef struct Operation {
    uint8_t code, size, to, left, right, detail;
    bool sets_flags;
    uint64_t constant;
} Operation;

typedef struct OperationList {
    const Operation *items;
    size_t count;
} OperationList;

typedef struct Registers {
    Value values[REGISTER_COUNT];
} Registers;

/* Returns how many bytes were copied or filled. */
uint64_t operations_apply(OperationList operations, Registers *registers, Memory *memory);

/* Applies one operation to the registers alone. */
void operation_preview(const Operation *operation, Registers *registers, const Memory *memory);
