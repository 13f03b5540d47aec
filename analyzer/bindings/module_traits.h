/* Reads what an extension module or an operator library is built against. */
#pragma once

#include "analyzer/elf/dynamic.h"

/* Appends the traits of signatures/model/extension_abi.h to `dynamic->members`. */
void module_traits_read(const ElfFile *file, const char *file_name, Dynamic *dynamic);
