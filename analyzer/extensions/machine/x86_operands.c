#include "analyzer/extensions/machine/x86.h"

bool is_vector(const cs_x86_op *operand) {
    return operand->type == X86_OP_REG && operand->reg >= X86_REG_XMM0 &&
           operand->reg <= X86_REG_ZMM31;
}

unsigned register_number(unsigned name) {
#define NAMES(number, a, b, c, d)                                                                  \
    [X86_REG_##a] = (number) + 1, [X86_REG_##b] = (number) + 1, [X86_REG_##c] = (number) + 1,      \
    [X86_REG_##d] = (number) + 1
    static const uint8_t numbers[X86_REG_ENDING] = {
        NAMES(RAX, RAX, EAX, AX, AL),  NAMES(RCX, RCX, ECX, CX, CL),  NAMES(RDX, RDX, EDX, DX, DL),
        NAMES(RBX, RBX, EBX, BX, BL),  NAMES(RSP, RSP, ESP, SP, SPL), NAMES(RBP, RBP, EBP, BP, BPL),
        NAMES(RSI, RSI, ESI, SI, SIL), NAMES(RDI, RDI, EDI, DI, DIL), [X86_REG_AH] = RAX + 1,
        [X86_REG_CH] = RCX + 1,        [X86_REG_DH] = RDX + 1,        [X86_REG_BH] = RBX + 1};
#undef NAMES
    static const unsigned eighth[] = {X86_REG_R8, X86_REG_R8D, X86_REG_R8W, X86_REG_R8B};
    static const unsigned vectors[] = {X86_REG_XMM0, X86_REG_YMM0, X86_REG_ZMM0};
    if (name < X86_REG_ENDING && numbers[name])
        return numbers[name] - 1U;
    for (size_t i = 0; i < COUNT_OF(eighth); i++)
        if (name - eighth[i] < 8)
            return R8 + name - eighth[i];
    for (size_t i = 0; i < COUNT_OF(vectors); i++)
        if (name - vectors[i] < 16)
            return FIRST_LANE + LANES * (name - vectors[i]);
    return NO_REGISTER;
}

static bool is_high_byte(unsigned name) {
    return name == X86_REG_AH || name == X86_REG_BH || name == X86_REG_CH || name == X86_REG_DH;
}

static Operand read_register(Translation *out, unsigned name) {
    unsigned number = register_number(name);
    if (number == NO_REGISTER)
        return emit_unknown(out);
    return is_high_byte(name) ? emit_extract(out, in_register(number), 8, 8) : in_register(number);
}

Place place_of(const Instruction *at, const cs_x86_op *operand) {
    const x86_op_mem *memory = &operand->mem;
    Place place = {constant(memory->base == X86_REG_RIP ? at->next : 0), (uint64_t)memory->disp};
    if (memory->base && memory->base != X86_REG_RIP)
        place.base = read_register(at->out, memory->base);
    if (memory->index) {
        Operand scaled = emit(at->out, OP_SHIFT_LEFT, WORD, read_register(at->out, memory->index),
                              constant((unsigned)__builtin_ctz((unsigned)memory->scale | 8)));
        place.base = emit(at->out, OP_ADD, WORD, place.base, scaled);
    }
    return place;
}

Operand read_operand(const Instruction *at, const cs_x86_op *operand) {
    if (operand->type == X86_OP_IMM)
        return constant((uint64_t)operand->imm);
    if (operand->type != X86_OP_MEM)
        return read_register(at->out, operand->reg);
    if (operand->mem.segment == X86_REG_FS && !operand->mem.base && !operand->mem.index)
        return constant(0); /* the thread pointer, or the stack's canary */
    return emit_load(at->out, place_of(at, operand), operand->size);
}

void write_register(Translation *out, unsigned name, unsigned size, Operand value) {
    unsigned number = register_number(name);
    if (number == NO_REGISTER)
        return;
    if (size < 4)
        value = emit_insert(out, in_register(number), value, is_high_byte(name) ? 8 : 0, 8 * size);
    emit_move(out, number, size == 4 ? 4 : WORD, value);
}

void write_operand(const Instruction *at, const cs_x86_op *operand, Operand value) {
    if (operand->type == X86_OP_MEM)
        emit_store(at->out, place_of(at, operand), operand->size, value);
    else if (operand->type == X86_OP_REG)
        write_register(at->out, operand->reg, operand->size, value);
}

unsigned size_of(const cs_x86_op *operand) {
    return operand->size && operand->size < WORD ? operand->size : WORD;
}

Operand read_exactly(const Instruction *at, const cs_x86_op *operand) {
    Operand value = read_operand(at, operand);
    return emit(at->out, OP_MOVE, size_of(operand), value, value);
}

bool has_twin_operands(const Instruction *at) {
    const cs_x86_op *other = at->last - 1;
    return at->last > at->first && at->last->type == X86_OP_REG && other->type == X86_OP_REG &&
           at->last->reg == other->reg;
}
