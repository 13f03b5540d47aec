/* Reads PyTorch operator schemas from a library's constant strings. */
#pragma once

#include "analyzer/elf/dynamic.h"
#include "signatures/model/snapshot.h"

/* Adds the operator schemas found in .rodata. Skips libraries that register no operators. */
void binary_read_operators(const ElfFile *file, const Dynamic *dynamic, Str library,
                           Snapshot *snapshot);
