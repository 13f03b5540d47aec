/* Translates the vector instructions that compilers use to move data, and hash tables to search. */
#include "analyzer/extensions/machine/x86.h"
#include "support/word_table.h"

typedef struct Vector {
    Operand lanes[LANES];
} Vector;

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

void write_pair(const Instruction *at, Operand low, Operand high) {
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

static void insert_element(const Instruction *at, unsigned size) {
    Vector result = read_vector(at, at->is_vex ? at->second : at->first);
    set_element(at->out, &result, (unsigned)at->last->imm & 15, size,
                read_operand(at, at->last - 1));
    write_vector(at, result);
}

static void insert_half(const Instruction *at, unsigned lanes) {
    Vector result = read_vector(at, at->second), half = read_vector(at, at->last - 1);
    for (unsigned i = 0; i < lanes; i++)
        result.lanes[lanes * (size_t)(at->last->imm & 1) + i] = half.lanes[i];
    write_vector(at, result);
}

static void broadcast(const Instruction *at, unsigned size) {
    Operand word = emit_repeat(at->out, read_operand(at, at->second), size);
    write_pair(at, word, word);
}

/* Capstone 4 spells some movq as movd. */
static void move_low(const Instruction *at, unsigned size) {
    size = at->first->size == WORD || at->last->size == WORD ? WORD : size;
    Operand value = read_operand(at, at->last);
    write_pair(at, emit(at->out, OP_MOVE, size, value, value), constant(0));
}

static void move_all(const Instruction *at, unsigned unused) {
    (void)unused;
    write_vector(at, read_vector(at, at->second));
}

/* `lane` is the one that memory gives or takes. */
static void move_half(const Instruction *at, unsigned lane) {
    if (at->first->type == X86_OP_MEM) {
        write_operand(at, at->first, read_vector(at, at->last).lanes[lane]);
        return;
    }
    Vector result = read_vector(at, at->last - 1);
    result.lanes[lane] =
        read_vector(at, at->last).lanes[at->id == X86_INS_MOVHLPS || at->id == X86_INS_VMOVHLPS];
    write_vector(at, result);
}

/* One lane from each of the last two operands that are not a constant. Without a constant, the two
 * bits of `selector` say which. */
static void join_lanes(const Instruction *at, unsigned selector) {
    bool has_constant = at->last->type == X86_OP_IMM;
    const cs_x86_op *last = at->last - has_constant;
    selector = has_constant ? (unsigned)at->last->imm : selector;
    Operand low = read_vector(at, last - 1).lanes[selector & 1];
    write_pair(at, low, read_vector(at, last).lanes[selector >> 1 & 1]);
}

static void extract_element(const Instruction *at, unsigned size) {
    Vector source = read_vector(at, at->second);
    write_operand(at, at->first, element_of(at->out, &source, (unsigned)at->last->imm & 15, size));
}

static void gather_signs(const Instruction *at, unsigned per_lane) {
    Vector source = read_vector(at, at->second);
    Operand signs = constant(0);
    for (unsigned i = 0; i < lane_count(at->second); i++)
        signs = emit_insert(at->out, signs,
                            emit(at->out, OP_SIGN_BITS, WORD, source.lanes[i], constant(0)),
                            per_lane * i, per_lane);
    write_operand(at, at->first, signs);
}

typedef struct Row {
    const char *mnemonics; /* without the "v" of their VEX forms */
    void (*translate)(const Instruction *at, unsigned detail); /* NULL: `code` joins each lane */
    unsigned detail;
    Opcode code;
    bool is_narrow; /* it treats the halves of a 256-bit register apart, and is read only for 128 */
} Row;

static const Row rows[] = {
    {"movups movaps movupd movapd movdqu movdqa", move_all, 0, OP_MOVE, false},
    {"movq movsd", move_low, WORD, OP_MOVE, false},
    {"movd movss", move_low, 4, OP_MOVE, false},
    {"movlps movlpd movhlps", move_half, 0, OP_MOVE, true},
    {"movhps movhpd movlhps", move_half, 1, OP_MOVE, true},
    {"unpcklpd punpcklqdq shufpd", join_lanes, 0, OP_MOVE, true},
    {"unpckhpd punpckhqdq", join_lanes, 3, OP_MOVE, true},
    {"movddup", broadcast, WORD, OP_MOVE, true},
    {"pbroadcastq broadcastsd", broadcast, WORD, OP_MOVE, false},
    {"pbroadcastb", broadcast, 1, OP_MOVE, false},
    {"punpcklbw", interleave, 1, OP_MOVE, true},
    {"punpcklwd", interleave, 2, OP_MOVE, true},
    {"punpckldq", interleave, 4, OP_MOVE, true},
    {"pshuflw", shuffle, 2, OP_MOVE, true},
    {"pshufd", shuffle, 4, OP_MOVE, true},
    {"pinsrd", insert_element, 4, OP_MOVE, true},
    {"pinsrq", insert_element, WORD, OP_MOVE, true},
    {"pextrd", extract_element, 4, OP_MOVE, true},
    {"pextrq", extract_element, WORD, OP_MOVE, true},
    {"inserti128 insertf128", insert_half, 2, OP_MOVE, false},
    {"pmovmskb", gather_signs, WORD, OP_MOVE, false},
    {"pxor xorps xorpd", NULL, 0, OP_XOR, false},
    {"por orps", NULL, 0, OP_OR, false},
    {"pand pandn andps", NULL, 0, OP_AND, false},
    {"paddq", NULL, 0, OP_ADD, false},
    {"psubq", NULL, 0, OP_SUBTRACT, false},
    {"paddd", NULL, 4, OP_EACH_ADD, false},
    {"pcmpeqb", NULL, 1, OP_EACH_EQUAL, false},
    {"pcmpeqd", NULL, 4, OP_EACH_EQUAL, false},
    {"pcmpgtb", NULL, 1, OP_EACH_GREATER, false},
};

bool translate_vector(const Instruction *at, const char *mnemonic) {
    static Map by_mnemonic;
    for (size_t i = map_needs_filling(&by_mnemonic) ? 0 : COUNT_OF(rows); i < COUNT_OF(rows); i++)
        map_put_words(&by_mnemonic, rows[i].mnemonics, &rows[i]);
    const Row *row = map_get(&by_mnemonic, str_intern(mnemonic + at->is_vex));
    if (!row || (row->is_narrow && (lane_count(at->first) > 2 || lane_count(at->second) > 2)))
        return false;
    if (row->translate)
        row->translate(at, row->detail);
    else
        combine_lanes(at, row->code, row->detail);
    return true;
}
