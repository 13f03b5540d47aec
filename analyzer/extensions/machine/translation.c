#include "analyzer/extensions/machine/translation.h"

static Operand push(Translation *out, Operation operation) {
    operation.to = out->next_temporary;
    out->next_temporary = operation.to + 1 < REGISTER_COUNT ? operation.to + 1 : FIRST_TEMPORARY;
    VEC_PUSH(&out->operations, operation);
    return in_register(operation.to);
}

static bool is_constant(Operand operand) {
    return operand.number == REGISTER_CONSTANT;
}

/* An operation has room for one constant. */
static Operand without_constant(Translation *out, Operand operand) {
    if (!is_constant(operand))
        return operand;
    return push(out, (Operation){OP_MOVE, WORD, 0, REGISTER_CONSTANT, REGISTER_CONSTANT,
                                 .constant = operand.constant});
}

Operand emit(Translation *out, Opcode code, unsigned size, Operand left, Operand right) {
    if (is_constant(right) && left.constant != right.constant)
        left = without_constant(out, left);
    return push(out, (Operation){(uint8_t)code, (uint8_t)size, 0, left.number, right.number,
                                 .constant = is_constant(right) ? right.constant : left.constant});
}

Operand emit_with_flags(Translation *out, Opcode code, unsigned size, Operand left, Operand right) {
    Operand result = emit(out, code, size, left, right);
    VEC_LAST(out->operations).sets_flags = true;
    return result;
}

Operand emit_detailed(Translation *out, Opcode code, unsigned detail, Operand left, Operand right) {
    Operand result = emit(out, code, WORD, left, right);
    VEC_LAST(out->operations).detail = (uint8_t)detail;
    return result;
}

Operand emit_unknown(Translation *out) {
    return emit(out, OP_UNKNOWN, WORD, constant(0), constant(0));
}

void emit_move(Translation *out, unsigned to, unsigned size, Operand from) {
    emit(out, OP_MOVE, size, from, from);
    VEC_LAST(out->operations).to = (uint8_t)to;
}

static Operation access_of(Opcode code, Place place, unsigned size) {
    return (Operation){(uint8_t)code, (uint8_t)(size < WORD ? size : WORD), 0, place.base.number,
                       .constant = place.base.constant + place.offset};
}

Operand emit_load(Translation *out, Place place, unsigned size) {
    return push(out, access_of(OP_LOAD, place, size));
}

void emit_store(Translation *out, Place place, unsigned size, Operand value) {
    Operation store = access_of(OP_STORE, place, size);
    store.right = without_constant(out, value).number;
    push(out, store);
}

static uint64_t low_bits(unsigned width) {
    return width < 64 ? (UINT64_C(1) << width) - 1 : UINT64_MAX;
}

Operand emit_extract(Translation *out, Operand from, unsigned first, unsigned width) {
    if (first)
        from = emit(out, OP_SHIFT_RIGHT, WORD, from, constant(first));
    return emit(out, OP_AND, WORD, from, constant(low_bits(width)));
}

Operand emit_insert(Translation *out, Operand into, Operand field, unsigned first, unsigned width) {
    Operand kept = emit(out, OP_AND, WORD, into, constant(~(low_bits(width) << first % 64)));
    field = emit_extract(out, field, 0, width);
    if (first)
        field = emit(out, OP_SHIFT_LEFT, WORD, field, constant(first));
    return emit(out, OP_OR, WORD, kept, field);
}

Operand emit_repeat(Translation *out, Operand element, unsigned size) {
    return emit(out, OP_MULTIPLY, WORD, emit_extract(out, element, 0, 8 * size),
                constant(UINT64_MAX / size_mask(size)));
}

void emit_exit(Translation *out, Exit exit, Operand operand) {
    out->exit = exit;
    out->target = operand.constant;
    if (!out->target || exit == EXIT_BRANCH || exit == EXIT_BRANCH_IF_ZERO)
        emit_move(out, REGISTER_EXIT, WORD, operand);
}

void emit_branch(Translation *out, Condition condition, Address target) {
    emit_exit(out, EXIT_BRANCH, emit_detailed(out, OP_SELECT, condition, constant(1), constant(0)));
    out->target = target;
}
