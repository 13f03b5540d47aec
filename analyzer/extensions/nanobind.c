/* Reads the records of nanobind 1, 2 and 3, which it passes to nb_func_new and nb_type_new. */
#include "analyzer/extensions/binding_tools.h"
#include "analyzer/extensions/models/models.h"
#include "analyzer/extensions/parameters.h"
#include "analyzer/extensions/tables.h"

#include <string.h>

enum {
    FUNCTION_CODE = 32,
    FUNCTION_DESCRIPTOR = 40,
    FUNCTION_TYPES = 48,
    FUNCTION_FLAGS = 56,
    FUNCTION_POSITIONAL = 62,
    FUNCTION_NAME = 64,
    FUNCTION_SCOPE = 80,
    FUNCTION_ARGUMENTS = 88
};

/* As in nanobind 3. Earlier releases keep four other bits below them. */
enum {
    HAS_NAME = 1,
    HAS_SCOPE = 2,
    HAS_ARGUMENTS = 8,
    HAS_VAR_POSITIONAL = 16,
    HAS_VAR_KEYWORD = 32,
    IS_METHOD = 64
};

enum { TYPE_FLAGS = 4, TYPE_NAME = 8, TYPE_INFO = 16 };
enum { HAS_BASE = 1 << 21, HAS_PYTHON_BASE = 1 << 22, HAS_SLOTS = 1 << 23 };

typedef struct Layout {
    unsigned flag_shift, argument_size, argument_value, type_flag_shift, first_scope_word;
    bool counts_positional;
} Layout;

/* nanobind 3 passes its state as a first argument. Its ABI's number tells 1 from 2. */
static Layout layout_of(const Runtime *runtime, unsigned record_index) {
    enum { FIRST_ABI_OF_2 = 14 };
    if (record_index)
        return (Layout){0, 32, 16, 0, 8, true};
    bool is_first = runtime->nanobind_abi && runtime->nanobind_abi < FIRST_ABI_OF_2;
    return is_first ? (Layout){4, 32, 16, 8, 10, false} : (Layout){4, 40, 24, 8, 11, true};
}

/* A name may be given as a whole signature, "def name(...)" or "class Name[T]". */
static Str name_in(Str text, const char *keyword) {
    const char *line = text ? strrchr(text, '\n') : NULL;
    line = line ? line + 1 : text;
    return line && starts_with(line, keyword) ? str_before(line + strlen(keyword), "([") : text;
}

static void name_parameters(const Runtime *runtime, Address record, Layout layout, uint64_t flags,
                            Overload *overload) {
    const Memory *memory = &runtime->machine.memory;
    size_t count = overload->parameters.count, named = count - !!(flags & HAS_VAR_KEYWORD);
    size_t positional = layout.counts_positional
                            ? memory_load(memory, record + FUNCTION_POSITIONAL, 2).bits
                            : named - !!(flags & HAS_VAR_POSITIONAL);
    for (size_t i = overload->has_self; i < count; i++) {
        Member *parameter = &overload->parameters.items[i];
        Address at = flags & HAS_ARGUMENTS ? record + FUNCTION_ARGUMENTS +
                                                 layout.argument_size * (i - overload->has_self)
                                           : 0;
        Str name = text_in_word(runtime, at);
        Value value = at ? memory_load(memory, at + layout.argument_value, WORD) : known(0);
        overload->is_unclear |= at && !name && memory_load(memory, at, WORD).bits;
        if (i == named || (i == positional && flags & HAS_VAR_POSITIONAL)) {
            *parameter =
                (Member){.kind = MEMBER_PARAMETER,
                         .name = name ? name : str_intern(i == named ? "kwargs" : "args"),
                         .flags = FLAGS(i == named ? FLAG_VAR_KEYWORD : FLAG_VAR_POSITIONAL)};
            continue;
        }
        parameter->name = name ? name : unnamed_parameter(i - overload->has_self).name;
        parameter->flags = name ? flag_if(FLAG_KEYWORD_ONLY, i >= positional) : parameter->flags;
        parameter->value = value.bits || value.unknown
                               ? spell_default(object_at(runtime, value_or_zero(value)))
                               : NULL;
    }
}

static Object *read_function(Runtime *runtime, Address record, Layout layout) {
    const Memory *memory = memory_of(runtime);
    uint64_t flags = memory_load(memory, record + FUNCTION_FLAGS, 4).bits >> layout.flag_shift;
    Overload overload = {.code = memory_word(memory, record + FUNCTION_CODE),
                         .has_self = flags & IS_METHOD};
    descriptor_read(runtime, text_in_word(runtime, record + FUNCTION_DESCRIPTOR),
                    memory_word(memory, record + FUNCTION_TYPES), &overload);
    name_parameters(runtime, record, layout, flags, &overload);
    Object *scope = flags & HAS_SCOPE ? object_in_word(runtime, record + FUNCTION_SCOPE) : NULL;
    Str name =
        flags & HAS_NAME ? name_in(text_in_word(runtime, record + FUNCTION_NAME), "def ") : NULL;
    Object *function = bound_function(runtime, scope, name);
    flags_set_if(&function->flags, FLAG_STATIC,
                 object_is(scope, OBJECT_CLASS) && !overload.has_self);
    function_add_overload(function, &overload);
    if (flags & HAS_SCOPE && flags & HAS_NAME)
        entry_set(runtime, scope, name, function);
    memory_store(memory_of(runtime), record + FUNCTION_SCOPE, WORD, unknown()); /* see find_scope */
    return function;
}

/* The scope's place differs between releases, and other words may hold a scope that was left on the
 * stack. The right one holds a scope in every record. */
static Address find_scope(Runtime *runtime, Address record, Layout layout) {
    enum { LAST_WORD = 18 };
    uint32_t impossible = runtime->impossible_scopes;
    Address found = 0;
    for (size_t i = LAST_WORD; i >= layout.first_scope_word; i--) {
        const Object *scope = object_in_word(runtime, record + WORD * i);
        if (!is_scope(scope) && !(scope && scope->path))
            impossible |= 1U << i;
        found = impossible >> i & 1 ? found : record + WORD * i;
    }
    runtime->impossible_scopes = found ? impossible : runtime->impossible_scopes;
    return found;
}

/* After the scope come the C++ base, the Python base, a docstring and the slots. */
static Object *read_class(Runtime *runtime, Address record, Layout layout) {
    const Memory *memory = memory_of(runtime);
    uint64_t flags = memory_load(memory, record + TYPE_FLAGS, 4).bits >> layout.type_flag_shift;
    Address scope = find_scope(runtime, record, layout);
    Object *class = bound_class_new(runtime, object_in_word(runtime, scope),
                                    name_in(text_in_word(runtime, record + TYPE_NAME), "class "),
                                    cxx_type_at(runtime, memory_word(memory, record + TYPE_INFO)));
    if (flags & HAS_PYTHON_BASE)
        class_add_bases(runtime, class, object_in_word(runtime, scope + WORDS(2)));
    else if (flags & HAS_BASE)
        bound_class_add_base(runtime, class,
                             cxx_type_at(runtime, memory_word(memory, scope + WORD)));
    if (flags & HAS_SLOTS)
        tables_add_slots(runtime, class, memory_word(memory, scope + WORDS(4)));
    return class;
}

/* From nanobind 2 on, enum_create gets the C++ type, the scope and the name. */
static Object *read_enum(Runtime *runtime, Address record) {
    Object *scope = object_in_word(runtime, record + WORD);
    Object *class = bound_class_new(runtime, scope, text_in_word(runtime, record + WORDS(2)),
                                    cxx_type_at(runtime, memory_word(memory_of(runtime), record)));
    /* In early releases, whether it is arithmetic was a byte of its own. */
    enum { ENUM_FLAGS = 32, IS_ARITHMETIC = 0x102, IS_FLAG = 0x8 };
    uint64_t flags = memory_load(memory_of(runtime), record + ENUM_FLAGS, 2).bits;
    class_add_bases(runtime, class,
                    foreign_new(runtime, str_format("enum.%s%s", flags & IS_ARITHMETIC ? "Int" : "",
                                                    flags & IS_FLAG ? "Flag" : "Enum")));
    class->is_enum = true;
    class->owner = object_or_other(runtime, scope);
    return class;
}

/* enum_append(class, name, value) and enum_export(class) both look up nanobind's own attribute. */
static bool intercept_enum_member(Runtime *runtime, Address function) {
    Object *class = object_argument(runtime, 0);
    if (!class || !class->is_enum || !class->owner)
        return false;
    if (function_mentions(runtime, function, "_member_names_")) {
        Value value = argument(runtime, 2);
        entry_set(runtime, class, text_argument(runtime, 1), integer_new(runtime, value));
        return true;
    }
    if (!function_mentions(runtime, function, "__nb_enum__"))
        return false;
    entries_add_all(runtime, class->owner, class);
    return true;
}

bool nanobind_intercept(Runtime *runtime, Address function, Value *result) {
    const Machine *machine = &runtime->machine;
    if (intercept_enum_member(runtime, function))
        return true;
    for (unsigned i = 0; i < 2; i++) {
        Address record = known_argument(runtime, i);
        if (!machine_is_on_stack(machine, record))
            continue;
        if (machine_is_code(machine, memory_word(&machine->memory, record + FUNCTION_CODE)) &&
            is_descriptor(text_in_word(runtime, record + FUNCTION_DESCRIPTOR)) &&
            function_mentions(runtime, function, "__setstate__")) {
            *result = value_of(read_function(runtime, record, layout_of(runtime, i)));
            return true;
        }
        if (cxx_type_at(runtime, memory_word(&machine->memory, record + TYPE_INFO)) &&
            function_mentions(runtime, function, "was already registered") &&
            !function_mentions(runtime, function, "IntEnum")) {
            *result = value_of(read_class(runtime, record, layout_of(runtime, i)));
            return true;
        }
        if (cxx_type_at(runtime, memory_word(&machine->memory, record)) &&
            function_mentions(runtime, function, "IntEnum")) {
            *result = value_of(read_enum(runtime, record));
            return true;
        }
    }
    return false;
}
