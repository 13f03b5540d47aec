/* What a library's constant strings tell of its operators and its ties to Python. */
#pragma once

#include "analyzer/elf/dynamic.h"
#include "signatures/snapshot.h"

/* Adds the schemas in a library that registers operators. Others are not searched. */
void binary_read_operators(const ElfFile *file, const Dynamic *dynamic, Str library,
                           Snapshot *snapshot);

/* If the library is an extension module, appends its traits to `dynamic->members`. */
void binary_read_module_traits(const ElfFile *file, const char *file_name, Dynamic *dynamic);
