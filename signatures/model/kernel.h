/*
 * GPU kernels as entities of SPACE_KERNEL. A kernel is a function under the name that source uses.
 * Its scope is "LIBRARY", or "LIBRARY@SYMBOL" if its symbol is mangled. A library may have tens of
 * thousands, so the layout of the parameters is one string, the entity's value: "8@0,4@8" is 8
 * bytes at offset 0 and 4 at offset 8. A trait lists the targets that have code for it.
 */
#pragma once

#include "signatures/model/snapshot.h"
#include "support/text.h"

typedef struct Kernel {
    Str symbol;
    Str layout; /* NULL without parameters */
} Kernel;

typedef VEC(Kernel) KernelVec;

/* Appends one parameter to a layout. */
void kernel_layout_add(Text *layout, uint64_t size, uint64_t offset);

/* `targets` are names such as "sm_80", separated by commas. */
void snapshot_add_kernel(Snapshot *snapshot, Kernel kernel, Str library, Str targets, Flags flags);

Str kernel_symbol(const Entity *kernel);

/* The kernel that `library` of `release` has under the same symbol, or NULL. */
const Entity *kernel_counterpart(const Snapshot *release, Str library, const Entity *kernel);

/* The list as snapshot_add_kernel took it; never NULL. */
Str kernel_targets(const Entity *kernel);

/* "fill: 8 bytes at 0, 4 at 8", with the demangled signature in place of a C++ name. */
Str spell_kernel(const Entity *kernel);
