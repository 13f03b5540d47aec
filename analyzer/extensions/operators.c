#include "analyzer/extensions/operators.h"

#include "analyzer/bindings/operators.h"
#include "analyzer/extensions/models/models.h"

enum { KIND_IMPLEMENTATION = 1 };

static void open_library(Runtime *runtime, Operators *operators) {
    bool implements = (uint32_t)known_argument(runtime, 1) == KIND_IMPLEMENTATION;
    operators->implementations = implements ? known_argument(runtime, 0) : 0;
    operators->namespace = cxx_string_at(runtime, known_argument(runtime, 2));
}

static void open_stable_library(Runtime *runtime, Operators *operators) {
    operators->namespace = text_argument(runtime, 0);
}

/* The result's address is the first argument, where the convention has no register for it. */
static void parse_schema(Runtime *runtime, Operators *operators) {
    const Processor *processor = runtime->machine.processor;
    operators->schema = cxx_string_at(
        runtime, known_argument(runtime, processor->result_address == processor->arguments[0]));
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
                                       {"_ZN5torch3jit11parseSchemaE", parse_schema},
                                       {"_ZN5torch3jit17parseSchemaOrNameE", parse_schema},
                                       {"_ZNR5torch7Library4_defE", define},
                                       {"_ZNR5torch7Library5_implE", ignore},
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
    runtime->machine.findings += routine->apply != ignore;
    note_progress(runtime);
    bool returns_library = starts_with(symbol, "_ZNR");
    *result = returns_library ? argument(runtime, 0) : known(0);
    return true;
}

bool operators_intercept(const Runtime *runtime) {
    Address library = runtime->operators->implementations;
    return library && known_argument(runtime, 0) == library;
}
