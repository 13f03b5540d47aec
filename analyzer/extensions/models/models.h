/* What the functions of other libraries do, as far as it bears on a module's names. */
#pragma once

#include "analyzer/extensions/objects.h"

typedef struct Model {
    const char *symbols; /* separated by spaces */
    /* Takes the arguments from the machine. `detail` tells apart functions that share it. */
    Value (*apply)(Runtime *runtime, unsigned detail);
    unsigned detail;
} Model;

/* Each table ends with a zeroed row. */
extern const Model c_library_models[], cxx_container_models[], python_value_models[],
    python_attribute_models[], python_call_models[], python_type_models[], parser_models[];

/* For the rows of a table. */
Value model_constant(Runtime *runtime, unsigned value);
Value model_unknown(Runtime *runtime, unsigned likeliest);
Value model_argument(Runtime *runtime, unsigned index);

/* For a Client. */
bool models_call_import(Machine *machine, Str symbol, Value *result);
Outlook models_outlook(Str symbol);

/* Expands a printf format whose arguments start at `first`. NULL if a part is not known. */
Str format_arguments(const Runtime *runtime, Str format, unsigned first);

/* cxx_strings.c: false unless the symbol is a method of std::string that it knows. */
bool cxx_string_call(Runtime *runtime, Str symbol, Value *result);

/* The text of a std::string of either of libstdc++'s ABIs; NULL if it is not known. */
Str cxx_string_at(const Runtime *runtime, Address string);

/* python_attributes.c: never NULL, since an attribute that an import asks for exists. */
Object *attribute_get(Runtime *runtime, Object *object, Str name);

/* Adds the items of a dict, or of a sequence of names or of pairs, to a holder of entries. */
void entries_add_all(Runtime *runtime, Object *holder, Object *items);

/* python_values.c: a bytes object for the bytes that lie at `data`. */
Object *bytes_new(Runtime *runtime, Address data, uint64_t size);
Address bytes_data(const Object *bytes);

/* python_types.c: creates the module of a PyModuleDef, and follows its Py_mod_exec functions. */
Object *module_from_definition(Runtime *runtime, Address definition, Str name);
