/* Translates AArch64. Instructions go by their mnemonics, since Capstone's numbers for aliases
 * differ between its releases. */
#include "analyzer/extensions/machine/processor.h"
#include "analyzer/extensions/machine/translation.h"
#include "support/word_table.h"

#include <string.h>

enum { FRAME_POINTER = 29, LINK = 30, STACK_POINTER = 31, ZERO = 255 };

const Processor arm64_processor = {.stack_pointer = STACK_POINTER,
                                   .result_address = 8,
                                   .argument_count = 8,
                                   .arguments = {0, 1, 2, 3, 4, 5, 6, 7},
                                   .scratch_mask = (1 << 18) - 1};

typedef struct Register {
    unsigned number, size;
} Register;

typedef struct Instruction {
    Translation *out;
    const char *mnemonic, *operand_text;
    const cs_arm64 *detail;
    const cs_arm64_op *operands, *last;
    unsigned size; /* of the first operand, in bytes */
    Opcode code;
} Instruction;

static Register register_of(unsigned name) {
    static const struct {
        unsigned first, count, size;
        bool is_vector;
    } banks[] = {{ARM64_REG_X0, 29, WORD, false}, {ARM64_REG_W0, 31, 4, false},
                 {ARM64_REG_V0, 32, 16, true},    {ARM64_REG_Q0, 32, 16, true},
                 {ARM64_REG_D0, 32, WORD, true},  {ARM64_REG_S0, 32, 4, true},
                 {ARM64_REG_H0, 32, 2, true},     {ARM64_REG_B0, 32, 1, true}};
    for (size_t i = 0; i < COUNT_OF(banks); i++) {
        unsigned index = name - banks[i].first;
        if (index < banks[i].count)
            return (Register){banks[i].is_vector ? FIRST_LANE + 2 * index : index, banks[i].size};
    }
    unsigned number = name == ARM64_REG_X29   ? FRAME_POINTER
                      : name == ARM64_REG_X30 ? LINK
                      : name == ARM64_REG_SP  ? STACK_POINTER
                                              : ZERO;
    return (Register){number, name == ARM64_REG_WZR ? 4 : WORD};
}

static bool is_vector(const cs_arm64_op *operand) {
    unsigned number = operand->type == ARM64_OP_REG ? register_of(operand->reg).number : ZERO;
    return number >= FIRST_LANE && number != ZERO;
}

static unsigned size_of_letter(char letter) {
    return letter == 'b' ? 1 : letter == 'h' ? 2 : letter == 's' || letter == 'w' ? 4 : WORD;
}

/* 2 for "v0.8h" and for "v0.h[1]". */
static unsigned element_size(const Instruction *at) {
    const char *dot = strchr(at->operand_text, '.');
    return dot ? size_of_letter(dot[1 + strspn(dot + 1, "0123456789")]) : WORD;
}

static Operand lane_of(unsigned name, unsigned lane) {
    unsigned number = register_of(name).number;
    return number == ZERO ? constant(0) : in_register(number + (number >= FIRST_LANE ? lane : 0));
}

static Operand extend(Translation *out, Operand value, unsigned size, bool is_signed) {
    return is_signed ? emit(out, OP_SIGN_EXTEND, WORD, value, constant(size))
                     : emit(out, OP_MOVE, size, value, value);
}

static Operand modified(const Instruction *at, const cs_arm64_op *operand, Operand value) {
    static const Opcode shifts[] = {[ARM64_SFT_LSL] = OP_SHIFT_LEFT,
                                    [ARM64_SFT_MSL] = OP_UNKNOWN,
                                    [ARM64_SFT_LSR] = OP_SHIFT_RIGHT,
                                    [ARM64_SFT_ASR] = OP_SHIFT_SIGNED,
                                    [ARM64_SFT_ROR] = OP_ROTATE_RIGHT};
    if (operand->ext)
        value = extend(at->out, value, 1U << (operand->ext - ARM64_EXT_UXTB) % 4,
                       operand->ext >= ARM64_EXT_SXTB);
    if (!operand->shift.type || operand->shift.type >= COUNT_OF(shifts))
        return value;
    unsigned size = operand->type == ARM64_OP_REG && at->size == 4 ? 4 : WORD;
    return emit(at->out, shifts[operand->shift.type], size, value, constant(operand->shift.value));
}

static Operand read_operand(const Instruction *at, const cs_arm64_op *operand) {
    if (operand->type == ARM64_OP_IMM)
        return modified(at, operand, constant((uint64_t)operand->imm));
    if (operand->type != ARM64_OP_REG)
        return emit_unknown(at->out);
    if (operand->vector_index < 0)
        return modified(at, operand, lane_of(operand->reg, 0));
    unsigned size = element_size(at), byte = (unsigned)operand->vector_index * size % 16;
    return emit_extract(at->out, lane_of(operand->reg, byte / WORD), byte % WORD * 8, 8 * size);
}

static Operand source(const Instruction *at, int index) {
    return read_operand(at, &at->operands[index]);
}

static unsigned size_of(const cs_arm64_op *operand) {
    bool is_half = operand->vas == ARM64_VAS_8B || operand->vas == ARM64_VAS_4H ||
                   operand->vas == ARM64_VAS_2S || operand->vas == ARM64_VAS_1D;
    return is_half || operand->type != ARM64_OP_REG ? WORD : register_of(operand->reg).size;
}

static void write_pair(const Instruction *at, const cs_arm64_op *operand, Operand low,
                       Operand high) {
    unsigned number = operand->type == ARM64_OP_REG ? register_of(operand->reg).number : ZERO;
    unsigned size = size_of(operand);
    if (number == ZERO)
        return;
    if (is_vector(operand) && operand->vector_index >= 0) {
        unsigned element = element_size(at), byte = (unsigned)operand->vector_index * element % 16;
        number += byte / WORD;
        emit_move(at->out, number, WORD,
                  emit_insert(at->out, in_register(number), low, byte % WORD * 8, 8 * element));
    } else if (is_vector(operand)) {
        high = size > WORD ? extend(at->out, high, WORD, false)
                           : constant(0); /* may be the low lane */
        emit_move(at->out, number, size < WORD ? size : WORD, low);
        emit_move(at->out, number + 1, WORD, high);
    } else {
        emit_move(at->out, number, size, low);
    }
}

static void write_result(const Instruction *at, Operand value) {
    write_pair(at, at->operands, value, value);
}

static unsigned word_size(const Instruction *at) {
    return at->size == 4 ? 4 : WORD;
}

static Operand inverted(Translation *out, Operand value) {
    return emit(out, OP_XOR, WORD, value, constant(UINT64_MAX));
}

static Condition condition_of(const Instruction *at) {
    static const Condition conditions[] = {
        [ARM64_CC_EQ] = IF_EQUAL,     [ARM64_CC_NE] = IF_NOT_EQUAL,
        [ARM64_CC_HS] = IF_NOT_BELOW, [ARM64_CC_LO] = IF_BELOW,
        [ARM64_CC_MI] = IF_NEGATIVE,  [ARM64_CC_PL] = IF_NOT_NEGATIVE,
        [ARM64_CC_VS] = IF_OVERFLOW,  [ARM64_CC_VC] = IF_NO_OVERFLOW,
        [ARM64_CC_HI] = IF_ABOVE,     [ARM64_CC_LS] = IF_BELOW_OR_EQUAL,
        [ARM64_CC_GE] = IF_NOT_LESS,  [ARM64_CC_LT] = IF_LESS,
        [ARM64_CC_GT] = IF_GREATER,   [ARM64_CC_LE] = IF_LESS_OR_EQUAL};
    return at->detail->cc && at->detail->cc < COUNT_OF(conditions) ? conditions[at->detail->cc]
                                                                   : IF_UNKNOWN;
}

static Operand compute(const Instruction *at, Operand left, Operand right) {
    if (!at->detail->update_flags)
        return emit(at->out, at->code, word_size(at), left, right);
    Operand result = emit_with_flags(at->out, at->code, word_size(at), left, right);
    if (at->code == OP_ADD) /* conditions take the carry for the absence of a borrow */
        emit_move(at->out, REGISTER_FLAGS, WORD,
                  emit(at->out, OP_XOR, WORD, in_register(REGISTER_FLAGS), constant(STATUS_CARRY)));
    return result;
}

static void forget_results(const Instruction *at) {
    Operand nothing = emit_unknown(at->out);
    if (starts_with(at->mnemonic, "fc") && at->detail->update_flags)
        emit_move(at->out, REGISTER_FLAGS, WORD, nothing);
    else if (at->detail->op_count && !starts_with(at->mnemonic, "st"))
        write_result(at, nothing);
}

static Operand vector_lane(const Instruction *at, const cs_arm64_op *operand, unsigned lane) {
    return operand->type == ARM64_OP_REG
               ? lane_of(operand->reg, lane)
               : emit_repeat(at->out, read_operand(at, operand), element_size(at));
}

static void combine_lanes(const Instruction *at) {
    Opcode code = at->code == OP_ADD ? OP_EACH_ADD : at->code;
    bool swaps = word_in(at->mnemonic, "cmlt cmge"), negates = word_in(at->mnemonic, "cmge cmle");
    bool is_bitwise = code >= OP_AND && code <= OP_XOR;
    if (!is_bitwise && code < OP_EACH_ADD && (code != OP_SUBTRACT || element_size(at) != WORD)) {
        forget_results(at);
        return;
    }
    Operand lanes[2];
    for (unsigned i = 0; i < 2; i++) {
        Operand left = vector_lane(at, at->last - 1, i), right = vector_lane(at, at->last, i);
        right = word_in(at->mnemonic, "bic orn") ? inverted(at->out, right) : right;
        lanes[i] = emit_detailed(at->out, code, element_size(at), swaps ? right : left,
                                 swaps ? left : right);
        lanes[i] = negates ? inverted(at->out, lanes[i]) : lanes[i];
    }
    write_pair(at, at->operands, lanes[0], lanes[1]);
}

static void binary(const Instruction *at) {
    if (is_vector(at->operands)) {
        combine_lanes(at);
        return;
    }
    Operand right = source(at, 2);
    right = word_in(at->mnemonic, "bic bics orn eon") ? inverted(at->out, right) : right;
    write_result(at, compute(at, source(at, 1), right));
}

static void unary(const Instruction *at) {
    Operand value = source(at, 1);
    if (is_vector(at->operands))
        forget_results(at);
    else if (at->code == OP_SUBTRACT)
        write_result(at, compute(at, constant(0), value));
    else
        write_result(at, compute(at, value, constant(str_equal(at->mnemonic, "rbit") ? 1 : 8)));
}

static void compare(const Instruction *at) {
    compute(at, source(at, 0), source(at, 1));
}

static void compare_if(const Instruction *at) {
    Operand holds =
        emit_detailed(at->out, OP_SELECT, condition_of(at), constant(UINT64_MAX), constant(0));
    Operand otherwise = constant((uint64_t)at->last->imm ^ STATUS_CARRY);
    compare(at);
    Operand compared = emit(at->out, OP_AND, WORD, in_register(REGISTER_FLAGS), holds);
    Operand given = emit(at->out, OP_AND, WORD, inverted(at->out, holds), otherwise);
    emit_move(at->out, REGISTER_FLAGS, WORD, emit(at->out, OP_OR, WORD, compared, given));
}

static void move(const Instruction *at) {
    const cs_arm64_op *from = at->operands + 1;
    bool is_whole = is_vector(from) && from->vector_index < 0;
    Operand low = source(at, 1), high = is_whole ? lane_of(from->reg, 1) : low;
    if (word_in(at->mnemonic, "movi mvni dup") && strchr(at->operand_text, '.'))
        low = high = emit_repeat(at->out, low, element_size(at));
    if (at->code == OP_XOR) {
        low = inverted(at->out, low);
        high = inverted(at->out, high);
    }
    write_pair(at, at->operands, low, high);
}

static void move_and_keep(const Instruction *at) {
    write_result(at, emit_insert(at->out, source(at, 0), constant((uint64_t)at->last->imm),
                                 at->last->shift.value, 16));
}

static void swap_lanes(const Instruction *at) {
    if (at->size == 16 && at->last->imm == WORD)
        write_pair(at, at->operands, vector_lane(at, at->operands + 1, 1),
                   vector_lane(at, at->operands + 2, 0));
    else
        forget_results(at);
}

static void join_lanes(const Instruction *at) {
    unsigned lane = ends_with(at->mnemonic, "2");
    if (element_size(at) == WORD)
        write_pair(at, at->operands, vector_lane(at, at->operands + 1, lane),
                   vector_lane(at, at->last, lane));
    else
        forget_results(at);
}

static void widen(const Instruction *at) {
    write_result(
        at, extend(at->out, source(at, 1), size_of_letter(at->mnemonic[3]), *at->mnemonic == 's'));
}

static void bit_field(const Instruction *at) {
    Translation *out = at->out;
    unsigned first = (unsigned)at->last[-1].imm % 64, width = (unsigned)at->last->imm;
    bool extracts = strchr(at->mnemonic, 'x');
    Operand field = emit_extract(out, source(at, 1), extracts ? first : 0, width);
    if (*at->mnemonic == 's')
        field =
            emit(out, OP_SHIFT_SIGNED, WORD,
                 emit(out, OP_SHIFT_LEFT, WORD, field, constant(64 - width)), constant(64 - width));
    first = extracts ? 0 : first;
    write_result(at, *at->mnemonic == 'b' ? emit_insert(out, source(at, 0), field, first, width)
                                          : emit(out, OP_SHIFT_LEFT, WORD, field, constant(first)));
}

/* madd, msub, and their kin that widen 32-bit factors. */
static void multiply_and_add(const Instruction *at) {
    bool is_signed = *at->mnemonic == 's';
    unsigned size = *at->mnemonic == 'm' ? WORD : 4;
    Operand left = extend(at->out, source(at, 1), size, is_signed);
    Operand product =
        emit(at->out, OP_MULTIPLY, WORD, left, extend(at->out, source(at, 2), size, is_signed));
    write_result(at, compute(at, at->detail->op_count > 3 ? source(at, 3) : constant(0), product));
}

/* The short forms, such as cset and cinc, change their one source if the condition holds. */
static void choose(const Instruction *at) {
    Translation *out = at->out;
    bool is_short = at->detail->op_count < 3;
    Operand plain = at->detail->op_count > 1 ? source(at, 1) : constant(0);
    Operand other = is_short ? plain : source(at, 2);
    if (at->code == OP_ADD)
        other = emit(out, OP_ADD, WORD, other, constant(1));
    else if (at->code == OP_SUBTRACT)
        other = emit(out, OP_SUBTRACT, WORD, constant(0), other);
    else if (at->code == OP_XOR)
        other = inverted(out, other);
    write_result(at, emit_detailed(out, OP_SELECT, condition_of(at) ^ is_short, plain, other));
}

static const cs_arm64_op *memory_operand(const Instruction *at) {
    return at->last > at->operands && at->last[-1].type == ARM64_OP_MEM ? at->last - 1 : at->last;
}

static Place place_of(const Instruction *at) {
    const cs_arm64_op *operand = memory_operand(at);
    if (operand->type != ARM64_OP_MEM)
        return (Place){constant((uint64_t)operand->imm), 0};
    Place place = {lane_of(operand->mem.base, 0), (uint64_t)(int64_t)operand->mem.disp};
    if (operand->mem.index)
        place.base = emit(at->out, OP_ADD, WORD, place.base,
                          modified(at, operand, lane_of(operand->mem.index, 0)));
    return place;
}

static void write_back(const Instruction *at) {
    const cs_arm64_op *operand = memory_operand(at);
    bool is_after = operand != at->last;
    if (operand->type != ARM64_OP_MEM || !(is_after || at->detail->writeback) ||
        register_of(operand->mem.base).number == ZERO)
        return;
    Operand step =
        is_after ? read_operand(at, at->last) : constant((uint64_t)(int64_t)operand->mem.disp);
    emit_move(at->out, register_of(operand->mem.base).number, WORD,
              emit(at->out, OP_ADD, WORD, lane_of(operand->mem.base, 0), step));
}

static unsigned transfer_size(const Instruction *at, const cs_arm64_op *operand) {
    char suffix = at->mnemonic[strlen(at->mnemonic) - 1];
    if (strchr("bhw", suffix))
        return size_of_letter(suffix);
    return operand->vector_index >= 0 || str_equal(at->mnemonic, "ld1r") ? element_size(at)
                                                                         : size_of(operand);
}

static void load(const Instruction *at) {
    enum { MOST_REGISTERS = 4 };
    Place place = place_of(at);
    Operand lanes[MOST_REGISTERS][2];
    ptrdiff_t count = memory_operand(at) - at->operands;
    count = count < MOST_REGISTERS ? count : MOST_REGISTERS;
    for (ptrdiff_t i = 0; i < count; i++) {
        unsigned size = transfer_size(at, at->operands + i);
        Operand low = emit_load(at->out, place, size);
        if (strchr(at->mnemonic, 's'))
            low = extend(at->out, low, size, true);
        if (str_equal(at->mnemonic, "ld1r"))
            low = emit_repeat(at->out, low, size);
        lanes[i][0] = low;
        lanes[i][1] =
            size > WORD ? emit_load(at->out, (Place){place.base, place.offset + WORD}, WORD) : low;
        place.offset += size;
    }
    write_back(at);
    for (ptrdiff_t i = 0; i < count; i++)
        write_pair(at, at->operands + i, lanes[i][0], lanes[i][1]);
}

/* An exclusive store has a status operand first, and succeeds. */
static void store(const Instruction *at) {
    bool is_exclusive = strchr(at->mnemonic, 'x');
    Place place = place_of(at);
    for (const cs_arm64_op *operand = at->operands + is_exclusive; operand < memory_operand(at);
         operand++) {
        unsigned size = transfer_size(at, operand);
        emit_store(at->out, place, size, read_operand(at, operand));
        if (size > WORD)
            emit_store(at->out, (Place){place.base, place.offset + WORD}, WORD,
                       lane_of(operand->reg, 1));
        place.offset += size;
    }
    write_back(at);
    if (is_exclusive)
        write_result(at, constant(0));
}

/* The thread pointer counts as zero. */
static void read_system_register(const Instruction *at) {
    write_result(at, strstr(at->operand_text, "tpidr_el0") ? constant(0) : emit_unknown(at->out));
}

static void jump(const Instruction *at) {
    if (condition_of(at) != IF_UNKNOWN)
        emit_branch(at->out, condition_of(at), (Address)at->last->imm);
    else
        emit_exit(at->out, starts_with(at->mnemonic, "bl") ? EXIT_CALL : EXIT_JUMP, source(at, 0));
}

static void test_and_jump(const Instruction *at) {
    Operand tested = *at->mnemonic == 't'
                         ? emit_extract(at->out, source(at, 0), (unsigned)at->last[-1].imm, 1)
                         : extend(at->out, source(at, 0), word_size(at), false);
    emit_exit(at->out, strchr(at->mnemonic, 'n') ? EXIT_BRANCH : EXIT_BRANCH_IF_ZERO, tested);
    at->out->target = (Address)at->last->imm;
}

static void stop(const Instruction *at) {
    at->out->exit = starts_with(at->mnemonic, "ret") ? EXIT_RETURN : EXIT_TRAP;
}

typedef struct Row {
    const char *mnemonics;
    void (*translate)(const Instruction *at);
    Opcode code;
    unsigned least_operands;
} Row;

static const Row rows[] = {
    {"mov movz movi fmov adr adrp dup ins umov", move, OP_MOVE, 2},
    {"movn mvn mvni not", move, OP_XOR, 2},
    {"movk", move_and_keep, OP_MOVE, 2},
    {"add adds", binary, OP_ADD, 3},
    {"sub subs", binary, OP_SUBTRACT, 3},
    {"and ands bic bics", binary, OP_AND, 3},
    {"orr orn", binary, OP_OR, 3},
    {"eor eon", binary, OP_XOR, 3},
    {"lsl", binary, OP_SHIFT_LEFT, 3},
    {"lsr", binary, OP_SHIFT_RIGHT, 3},
    {"asr", binary, OP_SHIFT_SIGNED, 3},
    {"ror", binary, OP_ROTATE_RIGHT, 3},
    {"mul", binary, OP_MULTIPLY, 3},
    {"umulh", binary, OP_MULTIPLY_HIGH, 3},
    {"udiv", binary, OP_DIVIDE, 3},
    {"sdiv", binary, OP_DIVIDE_SIGNED, 3},
    {"cmeq", binary, OP_EACH_EQUAL, 3},
    {"cmgt cmge cmlt cmle", binary, OP_EACH_GREATER, 3},
    {"neg negs", unary, OP_SUBTRACT, 2},
    {"clz", unary, OP_LEADING_ZEROS, 2},
    {"rev rbit", unary, OP_REVERSE, 2},
    {"cmp", compare, OP_SUBTRACT, 2},
    {"cmn", compare, OP_ADD, 2},
    {"tst", compare, OP_AND, 2},
    {"ccmp", compare_if, OP_SUBTRACT, 3},
    {"ccmn", compare_if, OP_ADD, 3},
    {"csel", choose, OP_MOVE, 3},
    {"csinc cinc cset", choose, OP_ADD, 1},
    {"csinv cinv csetm", choose, OP_XOR, 1},
    {"csneg cneg", choose, OP_SUBTRACT, 2},
    {"sxtb sxth sxtw uxtb uxth uxtw", widen, OP_MOVE, 2},
    {"ubfx sbfx ubfiz sbfiz bfi bfxil", bit_field, OP_MOVE, 4},
    {"madd umaddl smaddl umull smull", multiply_and_add, OP_ADD, 3},
    {"msub umsubl smsubl mneg", multiply_and_add, OP_SUBTRACT, 3},
    {"ext", swap_lanes, OP_MOVE, 4},
    {"zip1 zip2 uzp1 uzp2 trn1 trn2", join_lanes, OP_MOVE, 3},
    {"ldr ldrb ldrh ldrsb ldrsh ldrsw ldur ldurb ldurh ldursb ldursh ldursw ldp ldnp ldpsw ldar "
     "ldarb ldarh ldxr ldxrb ldxrh ldaxr ldaxrb ldaxrh ld1 ld1r",
     load, OP_LOAD, 2},
    {"str strb strh stur sturb sturh stp stnp stlr stlrb stlrh stxr stxrb stxrh stlxr stlxrb "
     "stlxrh st1",
     store, OP_STORE, 2},
    {"mrs", read_system_register, OP_MOVE, 2},
    {"b br bl blr", jump, OP_MOVE, 1},
    {"cbz cbnz tbz tbnz", test_and_jump, OP_MOVE, 2},
    {"ret retaa retab brk hlt udf", stop, OP_MOVE, 0},
};

static const Row *row_of(const char *mnemonic) {
    static Map by_mnemonic;
    for (size_t i = map_needs_filling(&by_mnemonic) ? 0 : COUNT_OF(rows); i < COUNT_OF(rows); i++)
        map_put_words(&by_mnemonic, rows[i].mnemonics, &rows[i]);
    return map_get(&by_mnemonic, str_before(mnemonic, "."));
}

void translate_arm64(Translation *out, const cs_insn *instruction) {
    const cs_arm64 *detail = &instruction->detail->arm64;
    const Row *row = row_of(instruction->mnemonic);
    Instruction at = {.out = out,
                      .mnemonic = instruction->mnemonic,
                      .operand_text = instruction->op_str,
                      .detail = detail,
                      .operands = detail->operands,
                      .last = detail->operands + (detail->op_count ? detail->op_count - 1 : 0),
                      .size = size_of(detail->operands),
                      .code = row ? row->code : OP_UNKNOWN};
    if (row && detail->op_count >= row->least_operands)
        row->translate(&at);
    else
        forget_results(&at);
}
