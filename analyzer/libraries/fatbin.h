/* Which GPUs a library has code for, from the headers of its CUDA fat binaries. */
#pragma once

#include "analyzer/elf/elf_file.h"
#include "analyzer/input/inventory.h"

/* Adds a target for each architecture. Damage is a gap, and adds gpu_unknown_target(). */
void gpu_read_targets(const InputFile *input, const ElfFile *file, Str library, Snapshot *snapshot);
