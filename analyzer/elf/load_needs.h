/* Finds what a library asks of the system before it can load; see model/load_needs.h. */
#pragma once

#include "analyzer/elf/dynamic.h"

/* Appends to `dynamic->members`. */
void add_load_needs(const ElfFile *file, Dynamic *dynamic);
