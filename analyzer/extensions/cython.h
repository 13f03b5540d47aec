/* Cython's function objects, which carry a code object and their defaults. */
#pragma once

#include "analyzer/extensions/objects.h"

/* If the object is an instance of Cython's function type, turns it into a function. */
void cython_recognize_function(Runtime *runtime, Object *object);

/* A code object, with the parameters that these arguments of PyCode_New describe. */
typedef struct CodeShape {
    uint64_t positional, positional_only, keyword_only, flags;
    const Object *names;
} CodeShape;

Object *cython_code_new(Runtime *runtime, CodeShape shape);

/* Sees each lookup in another module's dict. Cython may keep its runtime in a module that a
 * package's others share, and then this sets `shared_runtime` and halts. */
void cython_note_import(Runtime *runtime, Str dict_path, Str key);

/* Stands in for a call of one of the module's own functions from its top level. The function is
 * followed, since it may set globals, but its failure does not end the import. */
bool cython_intercept(Runtime *runtime, Address code, Value *result);
