#include "analyzer/extensions/operators.h"

#include "analyzer/bindings/operators.h"
#include "analyzer/extensions/models/models.h"
#include "signatures/model/operator.h"

enum { KIND_IMPLEMENTATION = 1 };

static void open_library(Runtime *runtime, Operators *operators) {
    operators->library = known_argument(runtime, 0);
    operators->only_implements = (uint32_t)argument(runtime, 1).bits == KIND_IMPLEMENTATION;
    operators->namespace = cxx_string_at(runtime, known_argument(runtime, 2));
}

static void open_stable_library(Runtime *runtime, Operators *operators) {
    operators->namespace = text_argument(runtime, 0);
}

/* The result's address is the first argument, where the convention has no register for it. The
 * result starts with two strings and two vectors, which must be fit to be destroyed. */
static void parse_schema(Runtime *runtime, Operators *operators) {
    enum { OLD_STRING = 8, NEW_STRING = 32, VECTOR = 24 };
    Machine *machine = &runtime->machine;
    Address text = known_argument(runtime, machine->processor->result_address ==
                                               machine->processor->arguments[0]);
    operators->schema = cxx_string_at(runtime, text);
    bool is_new = operators->schema &&
                  memory_word(&machine->memory, text + WORD) == str_length(operators->schema);
    memory_fill(&machine->memory,
                value_or_zero(machine->registers.values[machine->processor->result_address]),
                known(0), 2 * (uint64_t)((is_new ? NEW_STRING : OLD_STRING) + VECTOR));
}

static void define(Runtime *runtime, Operators *operators) {
    memory_of(runtime)->allocated += 3 * sizeof(Entity); /* it, and up to two namespaces */
    operators_add_registered(operators->file, operators->namespace, operators->schema,
                             operators->found);
    operators->schema = NULL;
}

static void define_stable(Runtime *runtime, Operators *operators) {
    operators->schema = text_argument(runtime, 1);
    define(runtime, operators);
}

/* The old interface has no library object, and each schema states its namespace. */
static void define_alone(Runtime *runtime, Operators *operators) {
    operators->library = 0;
    operators->namespace =
        operators->schema ? operator_namespace(str_before(operators->schema, "(")) : NULL;
    define(runtime, operators);
}

static void ignore(Runtime *runtime, Operators *operators) {
    (void)runtime;
    (void)operators;
}

typedef struct Routine {
    const char *prefix;
    void (*apply)(Runtime *runtime, Operators *operators);
} Routine;

static const Routine *routine_of(const char *symbol) {
    static const Routine routines[] = {{TORCH_LIBRARY_SYMBOL, open_library},
                                       {OLD_REGISTRATION_SYMBOL, define_alone},
                                       {"_ZN5torch3jit11parseSchemaE", parse_schema},
                                       {"_ZN5torch3jit17parseSchemaOrNameE", parse_schema},
                                       {"_ZNR5torch7Library4_defE", define},
                                       {"_ZNR5torch7Library5_implE", ignore},
                                       {"_ZN5torch7LibraryD", ignore},
                                       {STABLE_LIBRARY_SYMBOL, open_stable_library},
                                       {"aoti_torch_library_def", define_stable},
                                       {"torch_library_def", define_stable},
                                       {"aoti_torch_library_impl", ignore},
                                       {"torch_library_impl", ignore}};
    for (size_t i = 0; i < COUNT_OF(routines); i++)
        if (starts_with(symbol, routines[i].prefix))
            return &routines[i];
    return NULL;
}

bool operators_know(const char *symbol) {
    return routine_of(symbol) != NULL;
}

bool operators_call(Runtime *runtime, Str symbol, Value *result) {
    const Routine *routine = runtime->operators ? routine_of(symbol) : NULL;
    if (!routine)
        return false;
    routine->apply(runtime, runtime->operators);
    runtime->machine.findings += routine->apply == define || routine->apply == define_alone ||
                                 routine->apply == define_stable;
    note_progress(runtime);
    bool returns_library = starts_with(symbol, "_ZNR");
    *result = returns_library ? argument(runtime, 0) : known(0);
    return true;
}

bool operators_get_library(const Runtime *runtime) {
    return runtime->operators->library && known_argument(runtime, 0) == runtime->operators->library;
}

bool operators_intercept(const Runtime *runtime) {
    return runtime->operators->only_implements && operators_get_library(runtime);
}

void operators_note_unfollowed(const Runtime *runtime, uint64_t findings_before) {
    const Operators *operators = runtime->operators;
    if (!operators->only_implements &&
        (operators_get_library(runtime) || findings_before != runtime->machine.findings))
        operators_add_registered(operators->file, operators->namespace, NULL, operators->found);
}
