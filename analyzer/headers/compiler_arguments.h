/* Builds libclang's command line from the header set, the options and compile_commands.json. */
#pragma once

#include "analyzer/headers/header_set.h"
#include "analyzer/headers/libclang.h"

typedef struct CompilerArguments {
    StrVec list;
    Str standard;
    Str user_flags; /* -D, -U, --lang and --std as one string; NULL if none was given */
} CompilerArguments;

/* Also adds the include folders to the set's allowlist. The caller frees `arguments->list`. */
MUST_CHECK Error *compiler_arguments_build(CompilerArguments *arguments, HeaderSet *set,
                                           const HeaderOptions *options, LibclangInfo libclang);
