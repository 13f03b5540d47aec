/* Reads the records of pybind11 2 and 3: function_record and type_record. */
#include "analyzer/extensions/binding_tools.h"
#include "analyzer/extensions/parameters.h"
#include "analyzer/extensions/tables.h"
#include "signatures/model/python/parameter.h"

/* Offsets in a function_record. From FUNCTION_COUNTS on they depend on whether its flags take one
 * byte or two, which its size tells. */
enum {
    FUNCTION_ARGUMENTS = 24,
    FUNCTION_CODE = 48,
    FUNCTION_DATA = 56,
    FUNCTION_FLAGS = 89,
    FUNCTION_COUNTS = 92,
    FUNCTION_SCOPE = 104
};
enum { SHORT_RECORD = 128, IS_METHOD = 0x10, LAST_FLAG = 0x80 };
enum { ARGUMENT_TEXT = 8, ARGUMENT_VALUE = 16, ARGUMENT_SIZE = 32 };
enum { TYPE_NAME = 8, TYPE_INFO = 16, TYPE_SIZE = 24, TYPE_WORDS = 16 };

/* Optimisation may drop or unwrap leading parameters, so each of these is looked at. */
enum { MOST_ARGUMENTS = 3 };

static bool is_function_record(const Runtime *runtime, Address address) {
    const Machine *machine = &runtime->machine;
    return !(uint32_t)address && memory_span(&machine->memory, address) &&
           machine_is_code(machine, memory_word(&machine->memory, address + FUNCTION_CODE));
}

/* Variadic parameters have no argument_record. */
static void name_parameters(Runtime *runtime, Address record, Overload *overload) {
    const Memory *memory = memory_of(runtime);
    Address at = memory_word(memory, record + FUNCTION_ARGUMENTS),
            end = memory_word(memory, record + FUNCTION_ARGUMENTS + WORD);
    size_t position = 0;
    FOR_EACH (parameter, overload->parameters) {
        Str type = parameter->type->name;
        if (*type == '*') {
            *parameter =
                (Member){.kind = MEMBER_PARAMETER,
                         .name = str_intern(type[1] == '*' ? "kwargs" : "args"),
                         .flags = FLAGS(type[1] == '*' ? FLAG_VAR_KEYWORD : FLAG_VAR_POSITIONAL)};
            continue;
        }
        parameter->name = unnamed_parameter(position - (position && overload->has_self)).name;
        position++;
        if (at >= end)
            continue;
        Str name = text_in_word(runtime, at);
        Value value = memory_load(memory, at + ARGUMENT_VALUE, WORD);
        if (name && *name) {
            parameter->name = name;
            parameter->flags = NO_FLAGS;
        }
        if (value.bits || value.unknown)
            parameter->value = spell_default(object_at(runtime, value_or_zero(value)));
        overload->is_unclear |= !name && memory_load(memory, at, WORD).bits;
        at += ARGUMENT_SIZE;
    }
    overload->is_unclear |=
        memory_load(memory, record + FUNCTION_ARGUMENTS + WORD, WORD).unknown != 0;
}

/* Since 2.9 a field counts the positional parameters. From 2.6 to 2.8 the same field counts the
 * keyword-only ones, and the last flag says that there are some. No record tells its release, but
 * most can be right only under one reading. Before 2.6 a short record has padding there. */
static void read_kinds(Runtime *runtime, Address record, bool is_short, Overload *overload) {
    const Memory *memory = memory_of(runtime);
    Address counts = record + FUNCTION_COUNTS + (is_short ? 0 : 2);
    Value divider = memory_load(memory, counts, 2);
    MemberList parameters = {overload->parameters.items, overload->parameters.count};
    uint64_t positional_only = value_or_zero(memory_load(memory, counts + 2, 2));
    FOR_EACH (parameter, overload->parameters)
        if ((uint64_t)(parameter - overload->parameters.items) < positional_only &&
            parameter_has_position(parameter))
            flags_set(&parameter->flags, FLAG_POSITIONAL_ONLY);
    if (divider.unknown)
        return;
    overload->keyword_divider = (unsigned)divider.bits + 1;
    bool starts_positional =
        parameters.items && (overload->has_self || HAS(parameters.items, POSITIONAL_ONLY));
    bool has_last_flag = memory_load(memory, record + FUNCTION_FLAGS, 1).bits & LAST_FLAG;
    if (divider.bits && !has_last_flag)
        runtime->votes_for_old_records--;
    else if (divider.bits ? !is_short && !parameter_flagged(parameters, FLAG_VAR_KEYWORD)
                          : starts_positional)
        runtime->votes_for_old_records++;
}

void pybind11_settle(const Runtime *runtime, Overload *overload) {
    size_t named = 0, position = 0, divider = overload->keyword_divider - 1;
    if (!overload->keyword_divider)
        return;
    FOR_EACH (parameter, overload->parameters)
        named += !parameter_is_variadic(parameter);
    FOR_EACH (parameter, overload->parameters)
        if (!parameter_is_variadic(parameter) &&
            position++ >= (runtime->votes_for_old_records > 0 ? named - divider : divider))
            parameter->flags = FLAGS(FLAG_KEYWORD_ONLY);
}

static Object *read_function(Runtime *runtime, Address record, const char *descriptor,
                             Address types) {
    Memory *memory = memory_of(runtime);
    bool is_short = memory_span(memory, record)->size <= SHORT_RECORD;
    Object *scope = object_in_word(runtime, record + FUNCTION_SCOPE + (is_short ? 0 : WORD));
    Overload overload = {.code = memory_word(memory, record + FUNCTION_CODE),
                         .has_self =
                             memory_load(memory, record + FUNCTION_FLAGS, 1).bits & IS_METHOD};
    descriptor_read(runtime, descriptor, types, &overload);
    name_parameters(runtime, record, &overload);
    read_kinds(runtime, record, is_short, &overload);
    Object *function = bound_function(runtime, scope, text_in_word(runtime, record));
    function_add_overload(function, &overload);
    return function;
}

/* cpp_function::initialize_generic(record, descriptor, types, count) sets its object's one field.
 */
static bool intercept_function(Runtime *runtime) {
    Memory *memory = memory_of(runtime);
    for (unsigned i = MOST_ARGUMENTS - 1; i; i--) {
        Address text = known_argument(runtime, i), record = known_argument(runtime, i - 1);
        if (memory_load(memory, text, 1).bits != '(' || !is_descriptor(text_at(runtime, text)))
            continue;
        Address owner = is_function_record(runtime, record) ? 0 : record;
        record = owner ? memory_word(memory, owner) : record;
        if (!is_function_record(runtime, record))
            continue;
        Object *function =
            read_function(runtime, record, text_at(runtime, text), known_argument(runtime, i + 1));
        memory_set_word(memory, owner, 0);
        memory_set_word(memory, i > 1 ? known_argument(runtime, 0) : 0, function->address);
        return true;
    }
    return false;
}

static Str type_of_record(const Runtime *runtime, Address record) {
    const Machine *machine = &runtime->machine;
    return machine_is_on_stack(machine, record)
               ? cxx_type_at(runtime, memory_word(&machine->memory, record + TYPE_INFO))
               : NULL;
}

/* The list of bases has moved between releases, but it is the record's only list. */
static Object *bases_of_record(const Runtime *runtime, Address record) {
    for (size_t i = 0; i < TYPE_WORDS; i++)
        if (object_is(object_in_word(runtime, record + WORD * i), OBJECT_LIST))
            return object_in_word(runtime, record + WORD * i);
    return NULL;
}

/* type_record::add_base(type, caster). */
static void add_base(Runtime *runtime, const Object *bases) {
    Str type = cxx_type_at(runtime, known_argument(runtime, 1));
    list_append(runtime, bases,
                type ? value_of(map_get(&runtime->classes_by_type, type)) : unknown());
}

/* generic_type::initialize(record) also sets its object's one field. */
static bool intercept_class(Runtime *runtime, Address function) {
    for (unsigned i = 0; i < 2; i++) {
        Address record = known_argument(runtime, i);
        Str type = type_of_record(runtime, record);
        Object *bases = type ? bases_of_record(runtime, record) : NULL;
        if (bases && i && function_mentions(runtime, function, "cannot initialize type")) {
            Object *class = bound_class_new(runtime, object_in_word(runtime, record),
                                            text_in_word(runtime, record + TYPE_NAME), type);
            class_add_bases(runtime, class, bases);
            class->number = memory_word(memory_of(runtime), record + TYPE_SIZE);
            memory_set_word(memory_of(runtime), known_argument(runtime, 0), class->address);
            return true;
        }
        if (bases && !i && function_mentions(runtime, function, "referenced unknown base type")) {
            add_base(runtime, bases);
            return true;
        }
    }
    return false;
}

/* An enum's value is converted just before it is added, by a routine that gets its address and its
 * C++ type. pybind11 3 first tries calling a Python class instead; see python_calls.c. */
static void note_conversion(Runtime *runtime, Address function) {
    const Machine *machine = &runtime->machine;
    Address value = known_argument(runtime, 0), type = known_argument(runtime, 1);
    if (!runtime->classes_by_type.count || !machine_is_on_stack(machine, value))
        return;
    Object *class = map_get(&runtime->classes_by_type, cxx_type_at(runtime, type));
    if (!class || !class->number || class->number > WORD ||
        !function_mentions(runtime, function, "Unregistered type"))
        return;
    unsigned size = (unsigned)class->number;
    Value number = memory_load(&machine->memory, value, size);
    number.bits = size < 4 ? number.bits : sign_extend(number.bits, size);
    class->next_value = integer_new(runtime, number);
}

bool pybind11_intercept(Runtime *runtime, Address function, Value *result) {
    note_conversion(runtime, function);
    *result = unknown();
    return intercept_function(runtime) || intercept_class(runtime, function);
}
