/* What the translators of x86-64's integer and vector instructions share. Internal to this folder.
 */
#pragma once

#include "analyzer/extensions/machine/translation.h"

enum { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, NO_REGISTER = 255 };
enum { LANES = 4 };

typedef struct Instruction {
    Translation *out;
    unsigned id;
    Address next;
    const cs_x86_op *first, *second, *last;
    const cs_detail *detail;
    bool is_vex;
} Instruction;

/* x86_operands.c */
bool is_vector(const cs_x86_op *operand);
unsigned size_of(const cs_x86_op *operand); /* at most a word */
unsigned register_number(unsigned name);
Place place_of(const Instruction *at, const cs_x86_op *operand);

/* The first may leave other bits above the operand's size. */
Operand read_operand(const Instruction *at, const cs_x86_op *operand);
Operand read_exactly(const Instruction *at, const cs_x86_op *operand);

void write_register(Translation *out, unsigned name, unsigned size, Operand value);
void write_operand(const Instruction *at, const cs_x86_op *operand, Operand value);

/* Whether the last two operands are one register. */
bool has_twin_operands(const Instruction *at);

/* x86_vectors.c: false for an instruction that it does not know. */
bool translate_vector(const Instruction *at, const char *mnemonic);

/* Writes the first operand, of any size, with these two words in turn. */
void write_pair(const Instruction *at, Operand low, Operand high);
