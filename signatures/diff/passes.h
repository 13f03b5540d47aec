/* The passes of a diff and the comparisons that they share, by file. */
#pragma once

#include "signatures/diff/comparison.h"

/* libraries.c */
void compare_libraries(Comparison *comparison);

/* symbols.c */
void compare_symbols(Comparison *comparison);

/* mangled/exports.c: records the unmatched C++ symbols, and demangles the findings so far. */
void compare_mangled_symbols(Comparison *comparison);

/* gpu.c */
void compare_gpu_code(Comparison *comparison);

/* extension_modules.c */
void compare_extension_modules(Comparison *comparison);

/* operators.c */
void compare_operators(Comparison *comparison);

/* headers.c */
void compare_headers(Comparison *comparison);
/* Whether a compile error may be why `side` lacks the other side's entity. */
bool absence_is_doubtful(const Comparison *comparison, Side side, const Entity *entity);
/* Reports a name that its old header no longer offers. */
void compare_homes(Comparison *comparison, Pair pair);

/* naming.c: fills user_names, aliases and the renamed tags. */
void learn_names(Comparison *comparison);

/* declarations.c */
void compare_declarations(Comparison *comparison);
void compare_deprecation(Comparison *comparison, Pair pair);
/* Marks the removal of the old symbol as one that a rebuild gets over. */
void note_rebuild_fixes(Comparison *comparison, const Entity *old);

/* presence.c */
/* Whether users of the declaration link to a symbol. */
bool has_symbol(const Entity *entity);
void record_removal(Comparison *comparison, const Entity *old);
void record_addition(Comparison *comparison, const Entity *new);

/* functions.c */
void compare_functions(Comparison *comparison, Pair pair);
/* The result, the parameters and the calling convention. */
void compare_prototypes(Comparison *comparison, Pair pair);
/* Of a function's or template's parameter; `old` is in `list`. */
void compare_defaults(Comparison *comparison, Pair pair, MemberList list, const Member *old,
                      const Member *new);
void compare_inlining(Comparison *comparison, Pair pair);
/* Why programs already built may never meet the new C declaration. */
Circumstances linking_circumstances(const Comparison *comparison, Pair pair);
void compare_variables(Comparison *comparison, Pair pair);

/* records.c */
void compare_records(Comparison *comparison, Pair pair);

/* guards.c */
void find_structs_held_by_value(Comparison *comparison);
/* What makes it safe to append to the struct; 0 if nothing does. */
Circumstances size_guard(Comparison *comparison, const Entity *record);
/* Whether one of the leading fields is a version. */
bool states_version(const Entity *record);
bool is_reserved_field(const Member *field);

/* constants.c */
bool is_constant(const Entity *entity);
void compare_constants(Comparison *comparison, Pair pair);
void compare_macros(Comparison *comparison, Pair pair);
/* The enumerator of the same enum and value on `side`, which is the other one; NULL if none. */
const Entity *enumerator_twin(Comparison *comparison, Side side, const Entity *enumerator);

/* hints.c */
void index_additions(Comparison *comparison);
Hint hint_for_removal(const Comparison *comparison, const Entity *old);

/* reach.c: lists, under each change to a type from `first` on, what reaches the type. */
void list_affected(Comparison *comparison, size_t first);

/* ports.c: runs after the declarations, some of whose findings it takes over. */
void compare_processors(Comparison *comparison);

/* python/names.c */
void compare_python(Comparison *comparison);
