#include "analyzer/extensions/initialization.h"

#include "analyzer/bindings/operators.h"
#include "analyzer/extensions/binding_tools.h"
#include "analyzer/extensions/cython.h"
#include "analyzer/extensions/emit.h"
#include "analyzer/extensions/models/models.h"
#include "analyzer/extensions/operators.h"
#include "analyzer/extensions/probe.h"
#include "signatures/model/python/path.h"
#include "support/path.h"
#include "support/word_table.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_FILES = 8 };

typedef struct Initialization {
    Runtime runtime;
    ElfFile files[MOST_FILES];
} Initialization;

static void initialization_free(Initialization *initialization) {
    Runtime *runtime = &initialization->runtime;
    objects_free(runtime);
    map_free(&runtime->classes_by_type);
    map_free(&runtime->verdicts);
    arena_free(&runtime->arena);
    machine_close(&runtime->machine);
    for (size_t i = 0; i < MOST_FILES; i++)
        elf_file_close(&initialization->files[i]);
}

static bool intercept(Machine *machine, Address function, Value *result) {
    Runtime *runtime = runtime_of(machine);
    if (runtime->probe)
        return probe_intercept(runtime);
    if (runtime->operators)
        return operators_intercept(runtime);
    if (!cython_intercept(runtime, function, result) &&
        !pybind11_intercept(runtime, function, result) &&
        !nanobind_intercept(runtime, function, result))
        return false;
    note_progress(runtime);
    return true;
}

enum { LIKELY_ARGUMENTS = 2 };

/* A module or class that is passed as a pointer or in a handle, or its __dict__; else NULL. */
static Object *scope_argument(const Runtime *runtime, unsigned index) {
    Address address = known_argument(runtime, index);
    Object *object = machine_is_on_stack(&runtime->machine, address)
                         ? object_in_word(runtime, address)
                         : object_at(runtime, address);
    return is_scope(entry_holder(object)) ? object : NULL;
}

static Allowance allowance_for(Machine *machine, Allowance usual) {
    enum { SHARE = 50000 };
    const Runtime *runtime = runtime_of(machine);
    bool is_promising = runtime->operators && operators_get_library(runtime);
    for (unsigned i = 0; i < LIKELY_ARGUMENTS && !runtime->probe; i++)
        is_promising |= object_is(scope_argument(runtime, i), OBJECT_MODULE);
    return is_promising ? (Allowance){USUAL_ALLOWANCE.own,
                                      usual.of_callees > SHARE ? usual.of_callees : SHARE}
                        : usual;
}

/* The callee may have added names to a scope that it was given, and to one that it had begun with.
 * It may also have written a result through its first argument. */
static void note_unfollowed(Machine *machine, uint64_t findings_before) {
    Runtime *runtime = runtime_of(machine);
    if (runtime->operators)
        operators_note_unfollowed(runtime, findings_before);
    for (unsigned i = 0; i < LIKELY_ARGUMENTS; i++)
        scope_open(runtime, scope_argument(runtime, i));
    for (size_t i = 0; findings_before != machine->findings && i < runtime->scopes.count;
         i++, machine->effort++)
        if (runtime->scopes.items[i]->last_finding > findings_before)
            scope_open(runtime, runtime->scopes.items[i]);
    Address out = value_or_zero(machine->registers.values[machine->processor->result_address]);
    if (machine_is_on_stack(machine, out) && !object_in_word(runtime, out))
        memory_store(&machine->memory, out, WORD,
                     likely(memory_load(&machine->memory, out, WORD).bits));
}

static const Client client = {models_call_import, intercept, allowance_for, note_unfollowed,
                              models_outlook};

static Error *add_image(Runtime *runtime, Str path, ElfFile *file) {
    Machine *machine = &runtime->machine;
    AUTO(dynamic_free) Dynamic dynamic = {0};
    TRY(elf_file_open(path, file));
    if (!image_is_supported(file) ||
        (machine->images.all.count &&
         machine->images.all.items->file->header.e_machine != file->header.e_machine))
        return error_new("its code is for %s, and only x86_64 and aarch64 are read",
                         elf_file_architecture(file));
    if (!machine->client)
        TRY(machine_open(machine, &client, file));
    TRY(dynamic_read(file, &dynamic));
    FOR_EACH (symbol, dynamic.symbols)
        if (runtime->operators && operators_know(symbol->name))
            images_symbol(&machine->images, &machine->memory, symbol->name);
    images_add(&machine->images, &machine->memory, file, &dynamic);
    return NULL;
}

static Error *load(Initialization *initialization, StrList paths) {
    Runtime *runtime = &initialization->runtime;
    Machine *machine = &runtime->machine;
    for (size_t i = 0; i < paths.count && i < MOST_FILES; i++)
        TRY(add_image(runtime, paths.items[i], &initialization->files[i]));
    if (!images_relocate(&machine->images, &machine->memory))
        return error_new("damaged relocations");
    for (size_t i = 0; i < machine->images.imports.count; i++)
        python_symbol(runtime, machine->images.imports.items[i]);
    runtime->modules = object_new(runtime, OBJECT_DICT);
    return NULL;
}

/* A library with thousands, as one that embeds LLVM has, gets `later` for most. */
static void follow_static_initializers(Machine *machine, Allowance later) {
    enum { GENEROUS_EFFORT = 200000 };
    AUTO_VEC Addresses functions = {0};
    for (size_t i = machine->images.all.count; i--;)
        image_list_initializers(&machine->images.all.items[i], &machine->memory, &functions);
    Value ignored;
    FOR_EACH (function, functions)
        machine_call(machine, *function, (ValueList){0},
                     machine->effort < (uint64_t)GENEROUS_EFFORT << machine->patience
                         ? STATIC_ALLOWANCE
                         : later,
                     FOR_EFFECT, &ignored);
}

/* Some packages finish their module by calling functions of it. Those may add more such. */
static void follow_late_initializers(Runtime *runtime, const Object *module) {
    const WordRow *names = word_table_row(EXTENSION_WORDS, "late-initializers");
    for (size_t i = 0; i < module->entries.count; i++) {
        Entry entry = module->entries.items[i];
        Value ignored, given = value_of(object_new(runtime, OBJECT_OTHER));
        if (object_is(entry.value, OBJECT_FUNCTION) && !entry.value->is_cython &&
            word_row_matches(names, entry.name))
            machine_call(&runtime->machine, entry.value->method.code,
                         ARGUMENTS(value_of(module), given), USUAL_ALLOWANCE, FOR_OBJECT, &ignored);
    }
}

/* PyInit_ returns the module, or the definition from which the interpreter makes it. */
static Object *follow_import(Runtime *runtime, Str name) {
    Machine *machine = &runtime->machine;
    runtime->fruitful_effort = machine->effort;
    runtime->module_name = name;
    runtime->definition = 0;
    Address entry = map_number(&machine->images.symbols,
                               str_format("PyInit_%s", python_leaf(runtime->module_name)));
    Value result;
    machine_call(machine, entry, (ValueList){0}, USUAL_ALLOWANCE, FOR_OBJECT, &result);
    Object *module = object_at(runtime, value_or_zero(result));
    if (object_is(module, OBJECT_MODULE))
        return module;
    module = entry_find(runtime->modules, runtime->module_name);
    if (object_is(module, OBJECT_MODULE)) {
        runtime->has_lost_names = true;
        return module;
    }
    return runtime->definition
               ? module_from_definition(runtime, runtime->definition, runtime->module_name)
               : NULL;
}

/* A free-threaded build, tagged as "cpython-313t", lays out every object differently. */
static Error *read_python_version(Str path, Runtime *runtime) {
    static const char tag[] = ".cpython-3";
    const char *found = strstr(path_basename(path), tag);
    char *end = NULL;
    runtime->python_minor = found ? (unsigned)strtoul(found + strlen(tag), &end, 10) : 0;
    return end && *end == 't'
               ? error_new("it is built for free-threaded Python, whose objects are not modelled")
               : NULL;
}

/* Where much of a module is unknown values, those are more likely its classes than constants.
 * Under a C++ binding tool they are the values of enums. */
static bool is_poorly_read(const Runtime *runtime, const Object *module) {
    enum { FEW = 8 };
    return !module || runtime->has_lost_names ||
           (runtime->machine.overruns && !runtime->classes_by_type.count &&
            runtime->unknown_values > FEW + module->entries.count / 4);
}

/* Most modules need only a brief look at the code that does not touch Python. One that brings its
 * own allocator, say, is read again with more patience. */
static Error *read_module(ModuleRequest *request, unsigned patience, Snapshot *found) {
    enum { MORE_PATIENCE = 4 };
    AUTO(initialization_free) Initialization initialization = {
        .runtime = {.machine.patience = patience, .shared_runtime = request->shared_runtime}};
    Runtime *runtime = &initialization.runtime;
    TRY(read_python_version(request->paths.items[0], runtime));
    TRY(load(&initialization, LIST_OF(request->paths)));
    follow_static_initializers(&runtime->machine, SHALLOW_ALLOWANCE);
    if (request->shared_runtime)
        follow_import(runtime, request->shared_runtime);
    runtime->has_lost_names = false;
    Object *module = follow_import(runtime, request->name);
    if (runtime->shared_runtime != request->shared_runtime) {
        request->shared_runtime = runtime->shared_runtime;
        return NULL;
    }
    if (is_poorly_read(runtime, module) && runtime->machine.overruns && !patience &&
        !runtime->machine.is_exhausted)
        return read_module(request, MORE_PATIENCE, found);
    if (!module)
        return error_new("the module that PyInit_%s returns could not be found in its code",
                         python_leaf(request->name));
    follow_late_initializers(runtime, module);
    runtime->has_lost_names = is_poorly_read(runtime, module) || runtime->machine.is_exhausted;
    emit_module(runtime, module, found);
    return NULL;
}

Error *initialization_read_module(ModuleRequest *request, Snapshot *found) {
    return read_module(request, 0, found);
}

Error *initialization_read_operators(Str path, Str file, Snapshot *found) {
    Operators operators = {.found = found, .file = file};
    AUTO(initialization_free) Initialization initialization = {.runtime.operators = &operators};
    Machine *machine = &initialization.runtime.machine;
    TRY(load(&initialization, (StrList){&path, 1}));
    follow_static_initializers(machine, PROBE_ALLOWANCE);
    operators_share_openness(found);
    return machine->is_exhausted ? error_new("its static initializers take too long to follow")
                                 : NULL;
}
