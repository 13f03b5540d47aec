#include "analyzer/extensions/machine/operations.h"

static uint64_t sign_bit(unsigned size) {
    return (size_mask(size) >> 1) + 1;
}

/* A carry spreads doubt to all higher bits. */
static uint64_t from_lowest(uint64_t mask) {
    return mask | -mask;
}

static Value condition_value(Value flags, Condition condition) {
    static const uint8_t inputs[] = {STATUS_ZERO,
                                     STATUS_CARRY,
                                     STATUS_CARRY | STATUS_ZERO,
                                     STATUS_NEGATIVE | STATUS_OVERFLOW,
                                     STATUS_NEGATIVE | STATUS_OVERFLOW | STATUS_ZERO,
                                     STATUS_NEGATIVE,
                                     STATUS_OVERFLOW};
    if (condition >= IF_UNKNOWN)
        return (Value){0, 1};
    uint64_t used = inputs[condition / 2], set = flags.bits & used;
    if (condition >= IF_LESS && condition <= IF_GREATER)
        set = (set & STATUS_ZERO) || !(set & STATUS_NEGATIVE) != !(set & STATUS_OVERFLOW);
    return (Value){(set != 0) ^ (condition & 1U), (flags.unknown & used) != 0};
}

static Value select_value(Value test, Value left, Value right) {
    Value chosen = test.bits ? left : right;
    if (test.unknown)
        chosen.unknown = left.unknown | right.unknown | (left.bits ^ right.bits);
    return chosen;
}

static Value flags_of(const Operation *operation, Value left, Value right, Value result) {
    uint64_t sign = sign_bit(operation->size), doubt = left.unknown | right.unknown;
    bool subtracts = operation->code == OP_SUBTRACT;
    uint64_t surely_set =
        subtracts ? (left.bits ^ right.bits) & ~doubt : result.bits & ~result.unknown;
    Value flags = {(result.bits ? 0U : STATUS_ZERO) | (result.bits & sign ? STATUS_NEGATIVE : 0U),
                   (result.unknown && !surely_set ? STATUS_ZERO : 0U) |
                       (result.unknown & sign ? STATUS_NEGATIVE : 0U)};
    if (subtracts || operation->code == OP_ADD) {
        uint64_t signs_differ = left.bits ^ right.bits;
        if (subtracts ? left.bits < right.bits : result.bits < left.bits)
            flags.bits |= STATUS_CARRY;
        if ((subtracts ? signs_differ : ~signs_differ) & (left.bits ^ result.bits) & sign)
            flags.bits |= STATUS_OVERFLOW;
        flags.unknown |= doubt ? STATUS_CARRY | STATUS_OVERFLOW : 0U;
    } else if (operation->code > OP_XOR) {
        flags.unknown |= STATUS_CARRY | STATUS_OVERFLOW;
    }
    return flags;
}

static uint64_t shifted(Opcode code, uint64_t bits, uint64_t count, unsigned size) {
    count %= size == WORD ? 64 : 32;
    if (code == OP_SHIFT_LEFT)
        return bits << count;
    if (code == OP_SHIFT_RIGHT)
        return bits >> count;
    if (code == OP_SHIFT_SIGNED)
        return (uint64_t)((int64_t)sign_extend(bits, size) >> count);
    uint64_t width = UINT64_C(8) * size;
    count %= width;
    return count ? bits >> count | bits << (width - count) : bits;
}

static uint64_t reversed(uint64_t bits, unsigned group, unsigned size) {
    uint64_t result = 0;
    for (unsigned at = 0; at < 8 * size; at += group)
        result = result << group | (bits >> at & ((1U << group) - 1));
    return result;
}

static Value each_element(const Operation *operation, Value left, Value right) {
    unsigned size = operation->detail;
    uint64_t ones = size_mask(size);
    Value result = {0};
    for (unsigned at = 0; at < 64; at += 8 * size) {
        int64_t first = (int64_t)sign_extend(left.bits >> at, size);
        int64_t second = (int64_t)sign_extend(right.bits >> at, size);
        bool holds = operation->code == OP_EACH_EQUAL ? first == second : first > second;
        uint64_t sum = ((uint64_t)first + (uint64_t)second) & ones;
        result.bits |= (operation->code == OP_EACH_ADD ? sum : holds ? ones : 0) << at;
        result.unknown |= (left.unknown | right.unknown) >> at & ones ? ones << at : 0;
    }
    return result;
}

static uint64_t sign_bits(uint64_t bits) {
    uint64_t result = 0;
    for (unsigned i = 0; i < WORD; i++)
        result |= (bits >> (8 * i + 7) & 1) << i;
    return result;
}

/* Operations in which any bit may affect any other. */
static uint64_t computed(Opcode code, uint64_t left, uint64_t right, unsigned size) {
    int64_t dividend = (int64_t)sign_extend(left, size),
            divisor = (int64_t)sign_extend(right, size);
    switch (code) {
    case OP_MULTIPLY:
        return left * right;
    case OP_MULTIPLY_HIGH:
        return (uint64_t)((__extension__(unsigned __int128) left * right) >> 8 * size);
    case OP_DIVIDE:
        return right ? left / right : 0;
    case OP_DIVIDE_SIGNED:
        return divisor == -1 ? -left : divisor ? (uint64_t)(dividend / divisor) : 0;
    case OP_LEADING_ZEROS:
        return (left ? (unsigned)__builtin_clzll(left) : 64) - 8 * (WORD - size);
    default:
        return left ? (unsigned)__builtin_ctzll(left) : 8 * size;
    }
}

static Value result_of(const Operation *operation, Value left, Value right, Value flags) {
    Opcode code = operation->code;
    unsigned size = operation->size;
    uint64_t doubt = left.unknown | right.unknown;
    switch (code) {
    case OP_MOVE:
        return right;
    case OP_UNKNOWN:
        return unknown();
    case OP_ADD:
        return (Value){left.bits + right.bits, from_lowest(doubt)};
    case OP_SUBTRACT:
        return (Value){left.bits - right.bits, from_lowest(doubt)};
    case OP_AND:
        return (Value){left.bits & right.bits,
                       doubt & (left.bits | left.unknown) & (right.bits | right.unknown)};
    case OP_OR:
        return (Value){left.bits | right.bits,
                       doubt & (~left.bits | left.unknown) & (~right.bits | right.unknown)};
    case OP_XOR:
        return (Value){left.bits ^ right.bits, doubt};
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT:
    case OP_SHIFT_SIGNED:
    case OP_ROTATE_RIGHT:
        return (Value){shifted(code, left.bits, right.bits, size),
                       right.unknown & 63 ? UINT64_MAX
                                          : shifted(code, left.unknown, right.bits, size)};
    case OP_SIGN_EXTEND:
        return (Value){sign_extend(left.bits, (unsigned)right.bits),
                       sign_extend(left.unknown, (unsigned)right.bits)};
    case OP_SELECT:
        return select_value(condition_value(flags, operation->detail), left, right);
    case OP_REVERSE:
        return (Value){reversed(left.bits, (unsigned)right.bits, size),
                       reversed(left.unknown, (unsigned)right.bits, size)};
    case OP_EACH_ADD:
    case OP_EACH_EQUAL:
    case OP_EACH_GREATER:
        return each_element(operation, left, right);
    case OP_SIGN_BITS:
        return (Value){sign_bits(left.bits), sign_bits(left.unknown)};
    default:
        return (Value){computed(code, left.bits, right.bits, size), doubt ? UINT64_MAX : 0};
    }
}

static Value operand(const Operation *operation, const Registers *registers, uint8_t number) {
    return number == REGISTER_CONSTANT ? known(operation->constant) : registers->values[number];
}

static Address address_of(const Operation *operation, const Registers *registers) {
    Value base =
        operation->left == REGISTER_CONSTANT ? known(0) : registers->values[operation->left];
    return base.unknown ? 0 : base.bits + operation->constant;
}

void operation_preview(const Operation *operation, Registers *registers, const Memory *memory) {
    unsigned size = operation->size;
    if (operation->code == OP_LOAD) {
        registers->values[operation->to] =
            memory_load(memory, address_of(operation, registers), size);
    } else if (operation->code < OP_STORE || operation->code > OP_FILL) {
        Value left = value_truncate(operand(operation, registers, operation->left), size);
        Value right = value_truncate(operand(operation, registers, operation->right), size);
        Value *flags = &registers->values[REGISTER_FLAGS];
        Value result = value_truncate(result_of(operation, left, right, *flags), size);
        if (operation->sets_flags)
            *flags = flags_of(operation, left, right, result);
        registers->values[operation->to] = result;
    }
}

static uint64_t apply_to_range(const Operation *operation, const Registers *registers,
                               Memory *memory) {
    Address to = address_of(operation, registers);
    Value source = registers->values[operation->right];
    uint64_t size = value_or_zero(registers->values[operation->to]);
    return operation->code == OP_FILL ? memory_fill(memory, to, source, size)
                                      : memory_copy(memory, to, value_or_zero(source), size);
}

uint64_t operations_apply(OperationList operations, Registers *registers, Memory *memory) {
    uint64_t bytes = 0;
    FOR_EACH (operation, operations)
        if (operation->code == OP_STORE)
            memory_store(memory, address_of(operation, registers), operation->size,
                         registers->values[operation->right]);
        else if (operation->code == OP_COPY || operation->code == OP_FILL)
            bytes += apply_to_range(operation, registers, memory);
        else
            operation_preview(operation, registers, memory);
    return bytes;
}
