#include "analyzer/extensions/tables.h"

#include "analyzer/extensions/parameters.h"
#include "analyzer/extensions/type_layout.h"
#include "signatures/model/python/path.h"

#include <string.h>

enum { METHOD_SIZE = 32, GETSET_SIZE = 40, MEMBER_SIZE = 40, LONGEST_TABLE = 1 << 15 };
enum { SUBTABLE_SIZE = 36 * WORD };

/* A function pointer or table of a type. */
typedef struct Slot {
    unsigned number; /* in a PyType_Slot */
    unsigned offset; /* in the type */
    int index;       /* in the table that the type points to there; -1 if there is none */
    int arity;       /* without self; -1: it has a parser of its own */
    const char *methods;
} Slot;

#define NUMBER(number, index, name)                                                                \
    { number, TP_AS_NUMBER, index, 1, "__" name "__ __r" name "__" }
#define IN_PLACE(number, index, name)                                                              \
    { number, TP_AS_NUMBER, index, 1, "__i" name "__" }
#define UNARY(number, index, name)                                                                 \
    { number, TP_AS_NUMBER, index, 0, "__" name "__" }

static const Slot slots[] = {
    {47, TP_ALLOC, -1, 0, ""},
    {48, TP_BASE, -1, 0, ""},
    {49, TP_BASES, -1, 0, ""},
    {52, TP_DEALLOC, -1, 0, ""},
    {56, TP_DOC, -1, 0, ""},
    {58, TP_GETATTRO, -1, 0, ""},
    {64, TP_METHODS, -1, 0, ""},
    {69, TP_SETATTRO, -1, 0, ""},
    {72, TP_MEMBERS, -1, 0, ""},
    {73, TP_GETSET, -1, 0, ""},
    {65, TP_NEW, -1, -1, "__new__"},
    {60, TP_INIT, -1, -1, "__init__"},
    {50, TP_CALL, -1, -1, "__call__"},
    {54, TP_DESCR_GET, -1, 2, "__get__"},
    {55, TP_DESCR_SET, -1, 2, "__set__"},
    {59, TP_HASH, -1, 0, "__hash__"},
    {62, TP_ITER, -1, 0, "__iter__"},
    {63, TP_ITERNEXT, -1, 0, "__next__"},
    {66, TP_REPR, -1, 0, "__repr__"},
    {70, TP_STR, -1, 0, "__str__"},
    {67, TP_RICHCOMPARE, -1, 1, "__eq__ __ne__ __lt__ __le__ __gt__ __ge__"},
    {77, TP_AS_ASYNC, 0, 0, "__await__"},
    {78, TP_AS_ASYNC, 1, 0, "__aiter__"},
    {79, TP_AS_ASYNC, 2, 0, "__anext__"},
    {45, TP_AS_SEQUENCE, 0, 0, "__len__"},
    {40, TP_AS_SEQUENCE, 1, 1, "__add__"},
    {46, TP_AS_SEQUENCE, 2, 1, "__mul__ __rmul__"},
    {44, TP_AS_SEQUENCE, 3, 1, "__getitem__"},
    {39, TP_AS_SEQUENCE, 5, 2, "__setitem__"},
    {39, TP_AS_SEQUENCE, 5, 1, "__delitem__"},
    {41, TP_AS_SEQUENCE, 7, 1, "__contains__"},
    {42, TP_AS_SEQUENCE, 8, 1, "__iadd__"},
    {43, TP_AS_SEQUENCE, 9, 1, "__imul__"},
    {4, TP_AS_MAPPING, 0, 0, "__len__"},
    {5, TP_AS_MAPPING, 1, 1, "__getitem__"},
    {3, TP_AS_MAPPING, 2, 2, "__setitem__"},
    {3, TP_AS_MAPPING, 2, 1, "__delitem__"},
    NUMBER(7, 0, "add"),
    NUMBER(36, 1, "sub"),
    NUMBER(29, 2, "mul"),
    NUMBER(34, 3, "mod"),
    NUMBER(10, 4, "divmod"),
    NUMBER(33, 5, "pow"),
    UNARY(30, 6, "neg"),
    UNARY(32, 7, "pos"),
    UNARY(6, 8, "abs"),
    UNARY(9, 9, "bool"),
    UNARY(27, 10, "invert"),
    NUMBER(28, 11, "lshift"),
    NUMBER(35, 12, "rshift"),
    NUMBER(8, 13, "and"),
    NUMBER(38, 14, "xor"),
    NUMBER(31, 15, "or"),
    UNARY(26, 16, "int"),
    UNARY(11, 18, "float"),
    IN_PLACE(14, 19, "add"),
    IN_PLACE(23, 20, "sub"),
    IN_PLACE(18, 21, "mul"),
    IN_PLACE(21, 22, "mod"),
    IN_PLACE(20, 23, "pow"),
    IN_PLACE(17, 24, "lshift"),
    IN_PLACE(22, 25, "rshift"),
    IN_PLACE(15, 26, "and"),
    IN_PLACE(25, 27, "xor"),
    IN_PLACE(19, 28, "or"),
    NUMBER(12, 29, "floordiv"),
    NUMBER(37, 30, "truediv"),
    IN_PLACE(16, 31, "floordiv"),
    IN_PLACE(24, 32, "truediv"),
    UNARY(13, 33, "index"),
    NUMBER(75, 34, "matmul"),
    IN_PLACE(76, 35, "matmul"),
};

static uint64_t word_at(const Runtime *runtime, Address address) {
    return memory_word(&runtime->machine.memory, address);
}

bool tables_read_method(const Runtime *runtime, Address definition, Object *function) {
    Str name = text_in_word(runtime, definition);
    if (!name || object_at(runtime, definition) || !word_at(runtime, definition + WORD))
        return false;
    Value convention = memory_load(&runtime->machine.memory, definition + WORDS(2), 4);
    function->kind = OBJECT_FUNCTION;
    function->text = name;
    function->method =
        (Method){word_at(runtime, definition + WORD), (unsigned)value_or_zero(convention),
                 text_in_word(runtime, definition + WORDS(3))};
    flags_set_if(&function->flags, FLAG_STATIC, function->method.convention & METH_STATIC);
    flags_set_if(&function->flags, FLAG_CLASS_METHOD, function->method.convention & METH_CLASS);
    return true;
}

Object *tables_read_getset(Runtime *runtime, Address definition) {
    Object *property = object_new(runtime, OBJECT_PROPERTY);
    flags_set_if(&property->flags, FLAG_WRITABLE, word_at(runtime, definition + WORDS(2)));
    return property;
}

static Object *read_method(Runtime *runtime, Address definition) {
    Object *function = object_new(runtime, OBJECT_FUNCTION);
    tables_read_method(runtime, definition, function);
    return function;
}

static Object *read_member(Runtime *runtime, Address definition) {
    enum { MEMBER_FLAGS = 24, READ_ONLY = 1 };
    bool is_read_only =
        memory_load(memory_of(runtime), definition + MEMBER_FLAGS, 4).bits & READ_ONLY;
    return object_new(runtime, is_read_only ? OBJECT_PROPERTY : OBJECT_FIELD);
}

/* A table ends at a null name. One that ends in any other way may hold more. */
static void add_table(Runtime *runtime, Object *scope, Value table, unsigned row_size,
                      Object *(*read)(Runtime *, Address)) {
    if (table.unknown)
        scope_open(runtime, scope);
    for (size_t i = 0; value_or_zero(table) && i < LONGEST_TABLE; i++) {
        Address row = table.bits + i * row_size;
        Value first = memory_load(memory_of(runtime), row, WORD);
        Str name = machine_is_spent(&runtime->machine) ? NULL : text_in_word(runtime, row);
        if ((first.bits || first.unknown) && (read == read_method || !entry_find(scope, name)))
            entry_set(runtime, scope, name, read(runtime, row));
        if (!name)
            return;
    }
}

void tables_add_methods(Runtime *runtime, Object *scope, Address table) {
    add_table(runtime, scope, known(table), METHOD_SIZE, read_method);
}

static Address slot_address(const Runtime *runtime, Address type, const Slot *slot) {
    if (slot->index < 0)
        return type + slot->offset;
    Address table = word_at(runtime, type + slot->offset);
    return table ? table + (Address)WORD * (unsigned)slot->index : 0;
}

static const Slot *slot_numbered(uint64_t number) {
    for (size_t i = 0; i < COUNT_OF(slots); i++)
        if (slots[i].number == number)
            return &slots[i];
    return NULL;
}

Value tables_slot(const Runtime *runtime, Address type, uint64_t number) {
    const Slot *slot = slot_numbered(number);
    return slot ? memory_load(&runtime->machine.memory, slot_address(runtime, type, slot), WORD)
                : unknown();
}

static Object *slot_function(Runtime *runtime, const Object *class, const Slot *slot,
                             Address code) {
    Object *function = object_new(runtime, OBJECT_FUNCTION);
    bool constructs = slot->offset == TP_INIT || slot->offset == TP_NEW;
    function->method =
        (Method){code, METH_VARARGS | METH_KEYWORDS, constructs ? class->method.doc : NULL};
    function->is_slot = true;
    if (slot->arity < 0)
        return function;
    Overload overload = {0};
    for (int i = 0; i < slot->arity; i++)
        VEC_PUSH(&overload.parameters, unnamed_parameter((size_t)i));
    function_add_overload(function, &overload);
    return function;
}

/* Beside __init__, __new__ only allocates, and would hide the parameters that matter. */
static void add_slots(Runtime *runtime, Object *class) {
    const Machine *machine = &runtime->machine;
    for (const Slot *slot = slots; slot < slots + COUNT_OF(slots); slot++) {
        Address code = word_at(runtime, slot_address(runtime, class->address, slot));
        bool is_own = machine_is_code(machine, code);
        bool is_generic = slot->offset == TP_ITER && code; /* PyObject_SelfIter */
        if ((!is_own && !is_generic) ||
            (slot->offset == TP_NEW &&
             machine_is_code(machine, word_at(runtime, class->address + TP_INIT))))
            continue;
        if (slot->offset == TP_GETATTRO)
            flags_set(&class->flags, FLAG_OPEN);
        for (const char *at = slot->methods; *at; at += strcspn(at, " "), at += *at == ' ')
            entry_set(runtime, class, str_before(at, " "),
                      slot_function(runtime, class, slot, code));
    }
}

void class_add_bases(Runtime *runtime, Object *class, Object *bases) {
    for (size_t i = 0; i < (is_sequence(bases) ? sequence_length(runtime, bases) : 1); i++) {
        Object *base = is_sequence(bases) ? sequence_item(runtime, bases, i) : bases;
        if (object_is(base, OBJECT_CLASS) || (base && base->path))
            VEC_PUSH(&class->bases, base);
        else
            flags_set(&class->flags, FLAG_OPEN);
        runtime->machine.chores++;
    }
}

static void add_bases_of_type(Runtime *runtime, Object *class, unsigned depth);

static Object *ready_type(Runtime *runtime, Address type, unsigned depth) {
    enum { DEEPEST_BASE = 64 };
    Memory *memory = memory_of(runtime);
    const Span *span = memory_span(memory, type);
    Object *class = object_at(runtime, type);
    if (!span || !span->writable || depth > DEEPEST_BASE || is_scope(class) ||
        memory_region(memory, type)->symbol || !text_in_word(runtime, type + TP_NAME))
        return class;
    Object *given_dict = object_in_word(runtime, type + TP_DICT);
    if (class)
        VEC_PUSH(&runtime->scopes, class);
    else
        class = object_adopt(runtime, OBJECT_CLASS, type, word_at(runtime, type + OB_TYPE));
    class->kind = OBJECT_CLASS;
    class->class = NULL;
    class->text = str_intern(python_leaf(text_in_word(runtime, type + TP_NAME)));
    class->method.doc = text_in_word(runtime, type + TP_DOC);
    add_bases_of_type(runtime, class, depth);
    add_slots(runtime, class);
    add_table(runtime, class, memory_load(memory, type + TP_METHODS, WORD), METHOD_SIZE,
              read_method);
    add_table(runtime, class, memory_load(memory, type + TP_MEMBERS, WORD), MEMBER_SIZE,
              read_member);
    add_table(runtime, class, memory_load(memory, type + TP_GETSET, WORD), GETSET_SIZE,
              tables_read_getset);
    for (size_t i = 0; given_dict && i < given_dict->entries.count; i++, runtime->machine.chores++)
        entry_set(runtime, class, given_dict->entries.items[i].name,
                  given_dict->entries.items[i].value);
    memory_set_word(memory, type + TP_DICT, object_dict(runtime, class)->address);
    type_fill_slots(runtime, type);
    return class;
}

static void add_bases_of_type(Runtime *runtime, Object *class, unsigned depth) {
    Object *bases = object_in_word(runtime, class->address + TP_BASES);
    Value base = memory_load(memory_of(runtime), class->address + TP_BASE, WORD);
    if (sequence_length(runtime, bases))
        class_add_bases(runtime, class, bases);
    else if (base.bits || base.unknown)
        class_add_bases(runtime, class, ready_type(runtime, value_or_zero(base), depth + 1));
}

Object *tables_ready_type(Runtime *runtime, Address type) {
    return ready_type(runtime, type, 0);
}

/* False if the array of PyType_Slot could not be read to its end. */
static bool copy_slots(Runtime *runtime, Address type, Address row) {
    enum { MOST_SLOTS = 256 };
    Memory *memory = memory_of(runtime);
    Value number = unknown();
    for (size_t i = 0; i < MOST_SLOTS && value_or_zero(number = memory_load(memory, row, 4));
         i++, row += WORDS(2)) {
        const Slot *slot = slot_numbered(number.bits);
        if (slot && !slot_address(runtime, type, slot))
            memory_set_word(memory, type + slot->offset,
                            memory_allocate(memory, SUBTABLE_SIZE, FILL_ZERO));
        if (slot)
            memory_copy(memory, slot_address(runtime, type, slot), row + WORD, WORD);
    }
    return !number.unknown;
}

static Object *type_from_slots(Runtime *runtime, Address name, Address rows, const Object *bases) {
    enum { IS_HEAP_TYPE = 1 << 9 };
    Memory *memory = memory_of(runtime);
    Address type = memory_allocate(memory, HEAP_TYPE_ROOM, FILL_ZERO);
    memory_set_word(memory, type + TP_NAME,
                    text_at(runtime, name) ? name : memory_keep(memory, "", 0));
    memory_set_word(memory, type + TP_BASICSIZE, HEAP_TYPE_SIZE);
    memory_set_word(memory, type + TP_FLAGS, IS_HEAP_TYPE);
    bool is_whole = copy_slots(runtime, type, rows);
    if (bases)
        memory_set_word(memory, type + (is_sequence(bases) ? TP_BASES : TP_BASE), bases->address);
    Object *class = tables_ready_type(runtime, type);
    if (!is_whole)
        scope_open(runtime, class);
    return class;
}

Object *tables_type_from_spec(Runtime *runtime, Address spec, const Object *bases) {
    enum { SPEC_SLOTS = 24 };
    return type_from_slots(runtime, word_at(runtime, spec), word_at(runtime, spec + SPEC_SLOTS),
                           bases);
}

void tables_add_slots(Runtime *runtime, Object *class, Address rows) {
    const Object *type = type_from_slots(runtime, 0, rows, NULL);
    flags_add(&class->flags, type->flags);
    FOR_EACH (entry, type->entries)
        entry_set(runtime, class, entry->name, entry->value);
}
