/* Translates x86-64: integer instructions, and the vector instructions that compilers use to move
 * data and that hash tables use to search. */
#include "analyzer/extensions/machine/processor.h"
#include "analyzer/extensions/machine/translation.h"

enum { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, NO_REGISTER = 255 };
enum { LANES = 4 };

const Processor x86_processor = {.stack_pointer = RSP,
                                 .result = RAX,
                                 .result_address = RDI,
                                 .thread_descriptor = RAX,
                                 .argument_count = 6,
                                 .arguments = {RDI, RSI, RDX, RCX, R8, R9},
                                 .return_address_size = WORD,
                                 .scratch_mask = 1 << RAX | 1 << RCX | 1 << RDX | 1 << RSI |
                                                 1 << RDI | 0xf << R8};

typedef struct Instruction {
    Translation *out;
    unsigned id;
    Address next;
    const cs_x86_op *first, *second, *last;
    const cs_detail *detail;
    bool is_vex;
} Instruction;

typedef struct Vector {
    Operand lanes[LANES];
} Vector;

static bool is_vector(const cs_x86_op *operand) {
    return operand->type == X86_OP_REG && operand->reg >= X86_REG_XMM0 &&
           operand->reg <= X86_REG_ZMM31;
}

static unsigned register_number(unsigned name) {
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

static Place place_of(const Instruction *at, const cs_x86_op *operand) {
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

/* May have other bits above the operand's size. */
static Operand read_operand(const Instruction *at, const cs_x86_op *operand) {
    if (operand->type == X86_OP_IMM)
        return constant((uint64_t)operand->imm);
    if (operand->type != X86_OP_MEM)
        return read_register(at->out, operand->reg);
    if (operand->mem.segment == X86_REG_FS && !operand->mem.base && !operand->mem.index)
        return constant(0); /* the thread pointer, or the stack's canary */
    return emit_load(at->out, place_of(at, operand), operand->size);
}

static void write_register(Translation *out, unsigned name, unsigned size, Operand value) {
    unsigned number = register_number(name);
    if (number == NO_REGISTER)
        return;
    if (size < 4)
        value = emit_insert(out, in_register(number), value, is_high_byte(name) ? 8 : 0, 8 * size);
    emit_move(out, number, size == 4 ? 4 : WORD, value);
}

static void write_operand(const Instruction *at, const cs_x86_op *operand, Operand value) {
    if (operand->type == X86_OP_MEM)
        emit_store(at->out, place_of(at, operand), operand->size, value);
    else if (operand->type == X86_OP_REG)
        write_register(at->out, operand->reg, operand->size, value);
}

static unsigned size_of(const cs_x86_op *operand) {
    return operand->size && operand->size < WORD ? operand->size : WORD;
}

static Operand read_exactly(const Instruction *at, const cs_x86_op *operand) {
    Operand value = read_operand(at, operand);
    return emit(at->out, OP_MOVE, size_of(operand), value, value);
}

static bool has_twin_operands(const Instruction *at) {
    const cs_x86_op *other = at->last - 1;
    return at->last > at->first && at->last->type == X86_OP_REG && other->type == X86_OP_REG &&
           at->last->reg == other->reg;
}

/* `xor eax, eax` and its like do not depend on what the register held. */
static Operand combine(const Instruction *at, Opcode code, Operand right) {
    if (has_twin_operands(at) && (code == OP_XOR || code == OP_SUBTRACT))
        return emit_with_flags(at->out, code, WORD, constant(0), constant(0));
    return emit_with_flags(at->out, code, size_of(at->first), read_operand(at, at->first), right);
}

static void update(const Instruction *at, Opcode code, Operand right) {
    write_operand(at, at->first, combine(at, code, right));
}

static void set_carry(Translation *out, Operand bit) {
    emit_move(out, REGISTER_FLAGS, WORD, emit_insert(out, in_register(REGISTER_FLAGS), bit, 1, 1));
}

static Operand carry(Translation *out) {
    return emit_extract(out, in_register(REGISTER_FLAGS), 1, 1);
}

static void update_with_carry(const Instruction *at, Opcode code) {
    Operand bit = carry(at->out);
    if (has_twin_operands(at) && code == OP_SUBTRACT)
        write_operand(at, at->first, emit_with_flags(at->out, code, WORD, constant(0), bit));
    else
        update(at, code, emit(at->out, OP_ADD, WORD, read_operand(at, at->second), bit));
}

static void shift(const Instruction *at, Opcode code) {
    Operand count = at->last == at->first ? constant(1) : read_operand(at, at->last);
    if (at->id == X86_INS_ROL)
        count = emit(at->out, OP_SUBTRACT, 1, constant(0), count);
    if (at->last - at->first == 2 || code == OP_ROTATE_RIGHT) /* these keep the flags */
        write_operand(at, at->first,
                      emit(at->out, code, size_of(at->first),
                           read_operand(at, at->last - at->first == 2 ? at->second : at->first),
                           count));
    else
        update(at, code, count);
}

static void test_bit(const Instruction *at) {
    Operand value = read_operand(at, at->first), index = read_operand(at, at->second);
    unsigned size = size_of(at->first);
    set_carry(at->out, emit(at->out, OP_SHIFT_RIGHT, size, value, index));
    Operand bit = emit(at->out, OP_SHIFT_LEFT, size, constant(1), index);
    if (at->id == X86_INS_BTR)
        bit = emit(at->out, OP_XOR, size, bit, constant(UINT64_MAX));
    if (at->id != X86_INS_BT)
        write_operand(at, at->first,
                      emit(at->out, at->id == X86_INS_BTR ? OP_AND : OP_OR, size, value, bit));
}

static void count_bits(const Instruction *at, Opcode code) {
    unsigned size = size_of(at->first);
    Operand value = read_operand(at, at->second), count = emit(at->out, code, size, value, value);
    emit_with_flags(at->out, OP_AND, size, value, value);
    if (at->id == X86_INS_BSR) /* leaves its target alone if no bit is set */
        count = emit_detailed(at->out, OP_SELECT, IF_EQUAL, read_operand(at, at->first),
                              emit(at->out, OP_XOR, size, count, constant(8 * size - 1)));
    write_operand(at, at->first, count);
}

/* Overflow counts as impossible: code that checks for it fails if it happens. */
static void multiply(const Instruction *at) {
    Translation *out = at->out;
    unsigned size = size_of(at->first);
    bool is_wide = at->last == at->first;
    Operand left = is_wide ? in_register(RAX) : read_operand(at, at->last - 1);
    Operand right = read_operand(at, at->last), low = emit(out, OP_MULTIPLY, size, left, right);
    if (is_wide && size >= 4)
        emit_move(out, RDX, size, emit(out, OP_MULTIPLY_HIGH, size, left, right));
    if (is_wide)
        emit_move(out, RAX, size, low);
    else
        write_operand(at, at->first, low);
    emit_move(out, REGISTER_FLAGS, WORD, constant(0));
}

/* Compilers only ever extend the dividend into rdx. */
static void divide(const Instruction *at, Opcode code) {
    Translation *out = at->out;
    unsigned size = size_of(at->first);
    Operand divisor = read_operand(at, at->first);
    Operand quotient = emit(out, code, size, in_register(RAX), divisor);
    Operand whole = emit(out, OP_MULTIPLY, size, quotient, divisor);
    emit_move(out, RDX, size, emit(out, OP_SUBTRACT, size, in_register(RAX), whole));
    emit_move(out, RAX, size, quotient);
}

static void exchange(const Instruction *at) {
    Operand first = read_exactly(at, at->first), second = read_exactly(at, at->second);
    if (at->id == X86_INS_XADD)
        second = combine(at, OP_ADD, second);
    bool memory_is_second = at->second->type == X86_OP_MEM; /* its address may use the other */
    write_operand(at, memory_is_second ? at->second : at->first, memory_is_second ? first : second);
    write_operand(at, memory_is_second ? at->first : at->second, memory_is_second ? second : first);
}

static void compare_and_exchange(const Instruction *at) {
    Operand held = read_exactly(at, at->first);
    emit_with_flags(at->out, OP_SUBTRACT, size_of(at->first), in_register(RAX), held);
    write_operand(at, at->first,
                  emit_detailed(at->out, OP_SELECT, IF_EQUAL, read_operand(at, at->second), held));
    write_register(at->out, X86_REG_RAX, size_of(at->first), held);
}

static void add_to(Translation *out, unsigned number, Operand amount) {
    emit_move(out, number, WORD, emit(out, OP_ADD, WORD, in_register(number), amount));
}

static void push(Translation *out, Operand value) {
    emit_store(out, (Place){in_register(RSP), -(uint64_t)WORD}, WORD, value);
    add_to(out, RSP, constant(-(uint64_t)WORD));
}

static Operand pop(Translation *out) {
    Operand value = emit_load(out, (Place){in_register(RSP), 0}, WORD);
    add_to(out, RSP, constant(WORD));
    return value;
}

/* movs and stos. */
static void write_string(const Instruction *at) {
    Translation *out = at->out;
    bool copies = at->second->type == X86_OP_MEM, repeats = at->detail->x86.prefix[0];
    unsigned size = size_of(at->first);
    Operand bytes =
        emit(out, OP_MULTIPLY, WORD, repeats ? in_register(RCX) : constant(1), constant(size));
    Operand source = copies ? in_register(RSI) : emit_repeat(out, in_register(RAX), size);
    emit(out, copies ? OP_COPY : OP_FILL, WORD, in_register(RDI), source);
    VEC_LAST(out->operations).to = bytes.number;
    out->is_costly = repeats;
    add_to(out, RDI, bytes);
    if (copies)
        add_to(out, RSI, bytes);
    if (repeats)
        emit_move(out, RCX, WORD, constant(0));
}

static Operand extend(Translation *out, Operand value, unsigned size) {
    return emit(out, OP_SIGN_EXTEND, WORD, value, constant(size));
}

static bool translate_conditional(const Instruction *at) {
#define ROW(suffix, condition)                                                                     \
    { X86_INS_J##suffix, X86_INS_SET##suffix, X86_INS_CMOV##suffix, condition }
    static const struct {
        unsigned jump, set, move;
        Condition condition;
    } rows[] = {ROW(E, IF_EQUAL),      ROW(NE, IF_NOT_EQUAL),      ROW(B, IF_BELOW),
                ROW(AE, IF_NOT_BELOW), ROW(BE, IF_BELOW_OR_EQUAL), ROW(A, IF_ABOVE),
                ROW(L, IF_LESS),       ROW(GE, IF_NOT_LESS),       ROW(LE, IF_LESS_OR_EQUAL),
                ROW(G, IF_GREATER),    ROW(S, IF_NEGATIVE),        ROW(NS, IF_NOT_NEGATIVE),
                ROW(O, IF_OVERFLOW),   ROW(NO, IF_NO_OVERFLOW),    ROW(P, IF_UNKNOWN),
                ROW(NP, IF_UNKNOWN)};
#undef ROW
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        bool moves = at->id == rows[i].move;
        if (at->id == rows[i].jump) {
            emit_branch(at->out, rows[i].condition, (Address)at->first->imm);
            return true;
        }
        if (moves || at->id == rows[i].set) {
            Operand chosen = moves ? read_operand(at, at->second) : constant(1);
            Operand other = moves ? read_operand(at, at->first) : constant(0);
            write_operand(at, at->first,
                          emit_detailed(at->out, OP_SELECT, rows[i].condition, chosen, other));
            return true;
        }
    }
    return false;
}

static bool translate_integer(const Instruction *at) {
    Translation *out = at->out;
    const cs_x86_op *first = at->first, *second = at->second;
    switch (at->id) {
    case X86_INS_MOV:
    case X86_INS_MOVABS:
        write_operand(at, first, read_operand(at, second));
        break;
    case X86_INS_MOVZX:
        write_operand(at, first, read_exactly(at, second));
        break;
    case X86_INS_MOVSX:
    case X86_INS_MOVSXD:
        write_operand(at, first, extend(out, read_operand(at, second), size_of(second)));
        break;
    case X86_INS_CDQE:
        emit_move(out, RAX, WORD, extend(out, in_register(RAX), 4));
        break;
    case X86_INS_CWDE:
        emit_move(out, RAX, 4, extend(out, in_register(RAX), 2));
        break;
    case X86_INS_CDQ:
        emit_move(out, RDX, 4, emit(out, OP_SHIFT_SIGNED, 4, in_register(RAX), constant(31)));
        break;
    case X86_INS_CQO:
        emit_move(out, RDX, WORD, emit(out, OP_SHIFT_SIGNED, WORD, in_register(RAX), constant(63)));
        break;
    case X86_INS_LEA: {
        Place place = place_of(at, second);
        write_operand(at, first,
                      place.base.number == REGISTER_CONSTANT
                          ? constant(place.base.constant + place.offset)
                          : emit(out, OP_ADD, WORD, place.base, constant(place.offset)));
        break;
    }
    case X86_INS_ADD:
        update(at, OP_ADD, read_operand(at, second));
        break;
    case X86_INS_SUB:
        update(at, OP_SUBTRACT, read_operand(at, second));
        break;
    case X86_INS_AND:
        update(at, OP_AND, read_operand(at, second));
        break;
    case X86_INS_OR:
        update(at, OP_OR, read_operand(at, second));
        break;
    case X86_INS_XOR:
        update(at, OP_XOR, read_operand(at, second));
        break;
    case X86_INS_CMP:
        combine(at, OP_SUBTRACT, read_operand(at, second));
        break;
    case X86_INS_TEST:
        combine(at, OP_AND, read_operand(at, second));
        break;
    case X86_INS_ADC:
        update_with_carry(at, OP_ADD);
        break;
    case X86_INS_SBB:
        update_with_carry(at, OP_SUBTRACT);
        break;
    case X86_INS_INC:
    case X86_INS_DEC: {
        Operand kept = carry(out);
        update(at, at->id == X86_INS_INC ? OP_ADD : OP_SUBTRACT, constant(1));
        set_carry(out, kept);
        break;
    }
    case X86_INS_NEG:
        write_operand(at, first,
                      emit_with_flags(out, OP_SUBTRACT, size_of(first), constant(0),
                                      read_operand(at, first)));
        break;
    case X86_INS_NOT:
        write_operand(at, first,
                      emit(out, OP_XOR, WORD, read_operand(at, first), constant(UINT64_MAX)));
        break;
    case X86_INS_ANDN:
        write_operand(
            at, first,
            emit_with_flags(out, OP_AND, size_of(first),
                            emit(out, OP_XOR, WORD, read_operand(at, second), constant(UINT64_MAX)),
                            read_operand(at, at->last)));
        break;
    case X86_INS_BSWAP:
        write_operand(at, first,
                      emit(out, OP_REVERSE, size_of(first), read_operand(at, first), constant(8)));
        break;
    case X86_INS_SHL:
    case X86_INS_SAL:
    case X86_INS_SHLX:
        shift(at, OP_SHIFT_LEFT);
        break;
    case X86_INS_SHR:
    case X86_INS_SHRX:
        shift(at, OP_SHIFT_RIGHT);
        break;
    case X86_INS_SAR:
    case X86_INS_SARX:
        shift(at, OP_SHIFT_SIGNED);
        break;
    case X86_INS_ROL:
    case X86_INS_ROR:
    case X86_INS_RORX:
        shift(at, OP_ROTATE_RIGHT);
        break;
    case X86_INS_BT:
    case X86_INS_BTS:
    case X86_INS_BTR:
        test_bit(at);
        break;
    case X86_INS_BSF:
    case X86_INS_TZCNT:
        count_bits(at, OP_TRAILING_ZEROS);
        break;
    case X86_INS_BSR:
    case X86_INS_LZCNT:
        count_bits(at, OP_LEADING_ZEROS);
        break;
    case X86_INS_MUL:
    case X86_INS_IMUL:
        multiply(at);
        break;
    case X86_INS_DIV:
        divide(at, OP_DIVIDE);
        break;
    case X86_INS_IDIV:
        divide(at, OP_DIVIDE_SIGNED);
        break;
    case X86_INS_XCHG:
    case X86_INS_XADD:
        exchange(at);
        break;
    case X86_INS_CMPXCHG:
        compare_and_exchange(at);
        break;
    case X86_INS_PUSH:
        push(out, read_operand(at, first));
        break;
    case X86_INS_POP:
        write_operand(at, first, pop(out));
        break;
    case X86_INS_LEAVE:
        emit_move(out, RSP, WORD, in_register(RBP));
        emit_move(out, RBP, WORD, pop(out));
        break;
    case X86_INS_MOVSB:
    case X86_INS_MOVSW:
    case X86_INS_MOVSD:
    case X86_INS_MOVSQ:
    case X86_INS_STOSB:
    case X86_INS_STOSW:
    case X86_INS_STOSD:
    case X86_INS_STOSQ:
        write_string(at);
        break;
    case X86_INS_CALL:
        emit_exit(out, EXIT_CALL, read_operand(at, first));
        break;
    case X86_INS_JMP:
        emit_exit(out, EXIT_JUMP, read_operand(at, first));
        break;
    case X86_INS_RET:
        out->exit = EXIT_RETURN;
        break;
    case X86_INS_UD2:
    case X86_INS_HLT:
    case X86_INS_INT3:
        out->exit = EXIT_TRAP;
        break;
    case X86_INS_NOP:
        break;
    default:
        return translate_conditional(at);
    }
    return true;
}

static unsigned lane_count(const cs_x86_op *operand) {
    return operand->size > 2 * WORD ? LANES : operand->size > WORD ? 2 : 1;
}

/* Lanes that the operand lacks are zero. */
static Vector read_vector(const Instruction *at, const cs_x86_op *operand) {
    Vector vector = {{constant(0), constant(0), constant(0), constant(0)}};
    Place place = operand->type == X86_OP_MEM ? place_of(at, operand) : (Place){0};
    for (unsigned i = 0; i < lane_count(operand); i++, place.offset += WORD)
        if (operand->type == X86_OP_MEM)
            vector.lanes[i] = emit_load(at->out, place, operand->size);
        else if (operand->type != X86_OP_REG || register_number(operand->reg) == NO_REGISTER)
            vector.lanes[i] = emit_unknown(at->out);
        else
            vector.lanes[i] = emit(at->out, OP_MOVE, size_of(operand), constant(0),
                                   in_register(register_number(operand->reg) + i));
    return vector;
}

static void write_vector(const Instruction *at, Vector vector) {
    const cs_x86_op *target = at->first;
    if (target->type == X86_OP_MEM) {
        Place place = place_of(at, target);
        for (unsigned i = 0; i < lane_count(target); i++, place.offset += WORD)
            emit_store(at->out, place, target->size, vector.lanes[i]);
    } else if (!is_vector(target)) {
        write_operand(at, target, vector.lanes[0]);
    } else if (register_number(target->reg) != NO_REGISTER) {
        for (unsigned i = 0; i < (at->is_vex ? LANES : 2); i++)
            emit_move(at->out, register_number(target->reg) + i, WORD,
                      i < lane_count(target) ? vector.lanes[i] : constant(0));
    }
}

static void write_pair(const Instruction *at, Operand low, Operand high) {
    write_vector(at, (Vector){{low, high, low, high}});
}

static Operand element_of(Translation *out, const Vector *vector, unsigned index, unsigned size) {
    unsigned byte = index * size % (2 * WORD);
    return emit_extract(out, vector->lanes[byte / WORD], byte % WORD * 8, 8 * size);
}

static void set_element(Translation *out, Vector *vector, unsigned index, unsigned size,
                        Operand value) {
    unsigned byte = index * size % (2 * WORD);
    Operand *lane = &vector->lanes[byte / WORD];
    *lane = emit_insert(out, *lane, value, byte % WORD * 8, 8 * size);
}

static void combine_lanes(const Instruction *at, Opcode code, unsigned element_size) {
    Vector left = read_vector(at, at->last - 1), right = read_vector(at, at->last);
    bool ignores_input = has_twin_operands(at) && (code == OP_XOR || code == OP_EACH_EQUAL);
    bool inverts_left = at->id == X86_INS_PANDN || at->id == X86_INS_VPANDN;
    for (unsigned i = 0; inverts_left && i < lane_count(at->first); i++)
        left.lanes[i] = emit(at->out, OP_XOR, WORD, left.lanes[i], constant(UINT64_MAX));
    for (unsigned i = 0; i < lane_count(at->first); i++)
        left.lanes[i] = ignores_input ? constant(code == OP_XOR ? 0 : UINT64_MAX)
                                      : emit_detailed(at->out, code, element_size, left.lanes[i],
                                                      right.lanes[i]);
    write_vector(at, left);
}

static void interleave(const Instruction *at, unsigned size) {
    Vector sources[] = {read_vector(at, at->last - 1), read_vector(at, at->last)};
    Vector result = sources[0];
    for (unsigned i = 0; i < 2 * WORD / size; i++)
        set_element(at->out, &result, i, size, element_of(at->out, &sources[i % 2], i / 2, size));
    write_vector(at, result);
}

static void shuffle(const Instruction *at, unsigned size) {
    Vector source = read_vector(at, at->second), result = source;
    for (unsigned i = 0; i < 4; i++)
        set_element(at->out, &result, i, size,
                    element_of(at->out, &source, (unsigned)at->last->imm >> 2 * i & 3, size));
    write_vector(at, result);
}

/* One lane from each of the last two operands that are not a constant. */
static void join_lanes(const Instruction *at, unsigned of_first, unsigned of_second) {
    const cs_x86_op *last = at->last - (at->last->type == X86_OP_IMM);
    Operand low = read_vector(at, last - 1).lanes[of_first];
    write_pair(at, low, read_vector(at, last).lanes[of_second]);
}

static void insert_element(const Instruction *at, unsigned size) {
    Vector result = read_vector(at, at->is_vex ? at->second : at->first);
    set_element(at->out, &result, (unsigned)at->last->imm & 15, size,
                read_operand(at, at->last - 1));
    write_vector(at, result);
}

static void insert_half(const Instruction *at) {
    Vector result = read_vector(at, at->second), half = read_vector(at, at->last - 1);
    for (unsigned i = 0; i < 2; i++)
        result.lanes[2 * (at->last->imm & 1) + i] = half.lanes[i];
    write_vector(at, result);
}

static void broadcast(const Instruction *at, unsigned size) {
    Operand word = emit_repeat(at->out, read_operand(at, at->second), size);
    write_pair(at, word, word);
}

static void move_low(const Instruction *at, unsigned size) {
    Operand value = read_operand(at, at->last);
    write_pair(at, emit(at->out, OP_MOVE, size, value, value), constant(0));
}

#define EITHER(name)                                                                               \
    case X86_INS_##name:                                                                           \
    case X86_INS_V##name

/* Those that treat the two halves of a 256-bit register apart, and are read only for 128 bits. */
static bool translate_shuffle(const Instruction *at) {
    bool stores = at->first->type == X86_OP_MEM;
    unsigned selector = (unsigned)at->last->imm;
    switch (at->id) {
        EITHER(MOVHPS)
            : EITHER(MOVHPD)
            : if (stores) write_operand(at, at->first, read_vector(at, at->last).lanes[1]);
        else join_lanes(at, 0, 0);
        break;
        EITHER(MOVLPS) : EITHER(MOVLPD) : {
            Operand low = read_operand(at, at->last);
            write_pair(at, low, stores ? low : read_vector(at, at->last - 1).lanes[1]);
            break;
        }
        EITHER(MOVHLPS) : {
            Operand low = read_vector(at, at->last).lanes[1];
            write_pair(at, low, read_vector(at, at->last - 1).lanes[1]);
            break;
        }
        EITHER(MOVLHPS) : EITHER(UNPCKLPD) : EITHER(PUNPCKLQDQ) : join_lanes(at, 0, 0);
        break;
        EITHER(UNPCKHPD) : EITHER(PUNPCKHQDQ) : join_lanes(at, 1, 1);
        break;
        EITHER(SHUFPD) : join_lanes(at, selector & 1, selector >> 1 & 1);
        break;
        EITHER(MOVDDUP) : broadcast(at, WORD);
        break;
        EITHER(PUNPCKLBW) : interleave(at, 1);
        break;
        EITHER(PUNPCKLWD) : interleave(at, 2);
        break;
        EITHER(PUNPCKLDQ) : interleave(at, 4);
        break;
        EITHER(PSHUFLW) : shuffle(at, 2);
        break;
        EITHER(PSHUFD) : shuffle(at, 4);
        break;
        EITHER(PINSRD) : insert_element(at, 4);
        break;
        EITHER(PINSRQ) : insert_element(at, WORD);
        break;
        EITHER(PEXTRQ)
            : write_operand(at, at->first, read_vector(at, at->second).lanes[selector & 1]);
        break;
        EITHER(PMOVMSKB) : {
            Vector source = read_vector(at, at->second);
            Operand low = emit(at->out, OP_SIGN_BITS, WORD, source.lanes[0], constant(0));
            Operand high = emit(at->out, OP_SIGN_BITS, WORD, source.lanes[1], constant(0));
            write_operand(at, at->first, emit_insert(at->out, low, high, 8, 8));
            break;
        }
    default:
        return false;
    }
    return true;
}

static bool translate_vector(const Instruction *at) {
    switch (at->id) {
        EITHER(MOVUPS)
            : EITHER(MOVAPS)
            : EITHER(MOVUPD)
            : EITHER(MOVAPD)
            : EITHER(MOVDQU) : EITHER(MOVDQA) : write_vector(at, read_vector(at, at->second));
        break;
        EITHER(MOVQ) : EITHER(MOVSD) : move_low(at, WORD);
        break;
        EITHER(MOVD) : move_low(at, at->first->size == WORD || at->last->size == WORD ? WORD : 4);
        break;
        EITHER(MOVSS) : move_low(at, 4);
        break;
        EITHER(PXOR) : EITHER(XORPS) : EITHER(XORPD) : combine_lanes(at, OP_XOR, 0);
        break;
        EITHER(POR) : EITHER(ORPS) : combine_lanes(at, OP_OR, 0);
        break;
        EITHER(PANDN) : EITHER(PAND) : EITHER(ANDPS) : combine_lanes(at, OP_AND, 0);
        break;
        EITHER(PADDQ) : combine_lanes(at, OP_ADD, 0);
        break;
        EITHER(PSUBQ) : combine_lanes(at, OP_SUBTRACT, 0);
        break;
        EITHER(PADDD) : combine_lanes(at, OP_EACH_ADD, 4);
        break;
        EITHER(PCMPEQB) : combine_lanes(at, OP_EACH_EQUAL, 1);
        break;
        EITHER(PCMPEQD) : combine_lanes(at, OP_EACH_EQUAL, 4);
        break;
        EITHER(PCMPGTB) : combine_lanes(at, OP_EACH_GREATER, 1);
        break;
    case X86_INS_VPBROADCASTB:
        broadcast(at, 1);
        break;
    case X86_INS_VPBROADCASTQ:
    case X86_INS_VBROADCASTSD:
        broadcast(at, WORD);
        break;
    case X86_INS_VINSERTI128:
    case X86_INS_VINSERTF128:
        insert_half(at);
        break;
    default:
        return at->first->size <= 2 * WORD && at->second->size <= 2 * WORD && translate_shuffle(at);
    }
    return true;
}

static void forget_results(const Instruction *at) {
    Operand nothing = emit_unknown(at->out);
    /* Capstone takes some stores for reads. */
    bool stores = at->first->type == X86_OP_MEM && at->last > at->first;
    if (at->detail->x86.op_count && (at->first->access & CS_AC_WRITE || stores))
        write_pair(at, nothing, nothing);
    for (unsigned i = 0; i < at->detail->regs_write_count; i++) {
        unsigned name = at->detail->regs_write[i];
        if (name == X86_REG_EFLAGS)
            emit_move(at->out, REGISTER_FLAGS, WORD, nothing);
        else
            write_register(at->out, name, WORD, nothing);
    }
}

void translate_x86(Translation *out, const cs_insn *instruction) {
    const cs_x86 *x86 = &instruction->detail->x86;
    Instruction at = {.out = out,
                      .id = instruction->id,
                      .next = instruction->address + instruction->size,
                      .first = x86->operands,
                      .second = x86->operands + 1,
                      .last = x86->operands + (x86->op_count ? x86->op_count - 1 : 0),
                      .detail = instruction->detail,
                      .is_vex = instruction->mnemonic[0] == 'v'};
    bool uses_vectors = x86->op_count >= 2 && (is_vector(at.first) || is_vector(at.second));
    if (!(uses_vectors ? translate_vector(&at) : translate_integer(&at)))
        forget_results(&at);
}
