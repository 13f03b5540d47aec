/* Translates x86-64's integer instructions. */
#include "analyzer/extensions/machine/x86.h"

#include "analyzer/extensions/machine/processor.h"

const Processor x86_processor = {.stack_pointer = RSP,
                                 .result = RAX,
                                 .result_address = RDI,
                                 .thread_descriptor = RAX,
                                 .argument_count = 6,
                                 .arguments = {RDI, RSI, RDX, RCX, R8, R9},
                                 .return_address_size = WORD,
                                 .scratch_mask = 1 << RAX | 1 << RCX | 1 << RDX | 1 << RSI |
                                                 1 << RDI | 0xf << R8};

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

/* Those that use the stack, write strings or end a block. */
static bool translate_flow(const Instruction *at) {
    Translation *out = at->out;
    const cs_x86_op *first = at->first;
    switch (at->id) {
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

static bool translate_bitwise(const Instruction *at) {
    Translation *out = at->out;
    const cs_x86_op *first = at->first, *second = at->second;
    switch (at->id) {
    case X86_INS_AND:
        update(at, OP_AND, read_operand(at, second));
        break;
    case X86_INS_OR:
        update(at, OP_OR, read_operand(at, second));
        break;
    case X86_INS_XOR:
        update(at, OP_XOR, read_operand(at, second));
        break;
    case X86_INS_TEST:
        combine(at, OP_AND, read_operand(at, second));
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
    default:
        return translate_flow(at);
    }
    return true;
}

static bool translate_arithmetic(const Instruction *at) {
    Translation *out = at->out;
    const cs_x86_op *first = at->first, *second = at->second;
    switch (at->id) {
    case X86_INS_ADD:
        update(at, OP_ADD, read_operand(at, second));
        break;
    case X86_INS_SUB:
        update(at, OP_SUBTRACT, read_operand(at, second));
        break;
    case X86_INS_CMP:
        combine(at, OP_SUBTRACT, read_operand(at, second));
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
    default:
        return translate_bitwise(at);
    }
    return true;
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
    case X86_INS_XCHG:
    case X86_INS_XADD:
        exchange(at);
        break;
    case X86_INS_CMPXCHG:
        compare_and_exchange(at);
        break;
    default:
        return translate_arithmetic(at);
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
    if (!(uses_vectors ? translate_vector(&at, instruction->mnemonic) : translate_integer(&at)))
        forget_results(&at);
}
