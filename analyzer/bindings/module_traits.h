/* Reads what an extension module or an operator library is built against. */
#pragma once

#include "analyzer/elf/dynamic.h"

/* Appends the traits of signatures/model/extension_abi.h to `dynamic->members`. */
void module_traits_read(const ElfFile *file, const char *file_name, Dynamic *dynamic);

typedef struct TextTrait {
    Str value;         /* NULL if the library does not have the trait */
    bool is_at_import; /* the library tests it as its module is imported */
    bool only_warns;   /* and carries on if the test fails */
} TextTrait;

/* Reads one trait that constants decide. */
TextTrait module_trait_by_texts(const ElfFile *file, Str trait);
