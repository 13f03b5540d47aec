/* The compiler's options for a set of headers. */
#pragma once

#include "analyzer/headers/header_set.h"
#include "analyzer/headers/libclang.h"

typedef struct CompilerArguments {
    StrVec list;
    Str standard;
    Str user_flags; /* those that change what is declared, without paths; NULL if there are none */
} CompilerArguments;

/* Also adds the folders that they name to the set's enclosure. */
MUST_CHECK Error *compiler_arguments_build(CompilerArguments *arguments, HeaderSet *set,
                                           const HeaderOptions *options, LibclangInfo libclang);
