/* Which GPUs a library has code for, from the headers of its CUDA fat binaries. */
#pragma once

#include "analyzer/elf/elf_file.h"
#include "packages/inventory.h"

/* Adds an entity per GPU architecture. Damaged data adds a gap and gpu_unknown_target(). */
void gpu_read_targets(const InputFile *input, const ElfFile *file, Str library, Snapshot *snapshot);
