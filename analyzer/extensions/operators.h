/* The operators that a library registers with torch while it loads. */
#pragma once

#include "analyzer/extensions/objects.h"
#include "signatures/model/snapshot.h"

/* The start of the symbols of which a library that registers operators imports or defines one. */
#define TORCH_LIBRARY_SYMBOL "_ZN5torch7LibraryC"
#define OLD_REGISTRATION_SYMBOL "_ZN3c1017RegisterOperators25checkSchemaAndRegisterOp"
#define STABLE_LIBRARY_SYMBOL "aoti_torch_library_init_"

typedef struct Operators {
    Snapshot *found;
    Str file;
    Str namespace; /* of the library object that was made last; NULL if it is not known */
    Str schema;    /* that was parsed last, and not yet registered */
    Address library;
    bool only_implements;
} Operators;

/* Whether operators_call stands in for the function, even in the library that defines it. */
bool operators_know(const char *symbol);

/* False unless the symbol is one of torch's functions for registration. */
bool operators_call(Runtime *runtime, Str symbol, Value *result);

/* Whether the call that is being made gets the library object. */
bool operators_get_library(const Runtime *runtime);

/* True for a call that can only add implementations, which takes long to follow. */
bool operators_intercept(const Runtime *runtime);

/* As a Client's. A call that may have defined operators leaves their namespace open. */
void operators_note_unfollowed(const Runtime *runtime, uint64_t findings_before);
