/* Passes over compiled files that libraries.c, symbols.c and gpu.c run, grouped by the file that
 * defines them. */
#pragma once

#include "signatures/diff/passes.h"
#include "signatures/model/library_form.h"
#include "signatures/resolve/loader.h"

/* libraries.c */
/* Records a change of a pair of libraries with the given words in place of their spellings. */
Change *record_library_fact(Comparison *comparison, ChangeKind kind, Pair pair, Str member,
                            Str before, Str after);

/* Whether both libraries were read, and are for one processor. */
bool are_comparable(Pair libraries);

/* symbols.c */
/* The process of a program that links only this library. */
const Loader *loader_of(Comparison *comparison, Side side, const Entity *library);

/* platforms.c: what a library asks of the system. `pair.old` is NULL for a new dependency. */
void compare_platform_needs(Comparison *comparison, Pair pair);

/* run_paths.c */
void compare_run_paths(Comparison *comparison);

/* imports.c */
void compare_imports(Comparison *comparison, Pair pair);

/* extension_modules.c */
/* Whether the library exports a Python entry point, and nothing else that is public. */
bool is_only_module(Comparison *comparison, Side side, const Entity *library);

/* Whether a removed library is no news of its own: its name is private by Python's rules, or it
 * is a module, and what becomes of those is compared by their import paths. */
bool module_goes_unnoticed(Comparison *comparison, const Entity *old);

/* kernels.c */
void compare_kernels(Comparison *comparison, Pair libraries);
