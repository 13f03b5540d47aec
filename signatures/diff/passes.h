/* The passes of a diff and their shared helpers, grouped by the file that defines them. A pass that
 * keeps state has _open and _close functions. */
#pragma once

#include "signatures/diff/folding.h"
#include "signatures/diff/includes.h"

/* libraries.c */
void libraries_open(Comparison *comparison);
void libraries_close(Comparison *comparison);
void compare_libraries(Comparison *comparison);
/* The other side's library that is paired with the named library, or NULL. */
const Entity *library_successor(const Comparison *comparison, Str old);
const Entity *library_predecessor(const Comparison *comparison, Str new);
/* The symbols or GPU targets of one library, in order. */
const EntityChain *library_contents(Comparison *comparison, Side side, Space space, Str library);

/* symbols.c */
void symbols_open(Comparison *comparison);
void symbols_close(Comparison *comparison);
void compare_symbols(Comparison *comparison);
/* The change that removed, added or resized a symbol; NULL if there is none. */
Change *symbol_change_of(const Comparison *comparison, Str symbol);
/* Registers the latest change as the one that symbol_change_of returns for `symbol`. */
void note_symbol_change(Comparison *comparison, Str symbol);
/* Folds the change if the symbol's whole library came or went, and returns whether it did. */
bool fold_under_lone_library(Comparison *comparison, const Change *change, Side side,
                             const Entity *symbol);

/* mangled.c: records the unmatched C++ symbols, and demangles the findings so far. */
void compare_mangled_symbols(Comparison *comparison, const EntityRefs unmatched[2]);

/* gpu.c */
void compare_gpu_code(Comparison *comparison);

/* kernels.c: folds a kernel's new layout under the break in headers or DWARF that made it. */
void fold_declared_kernels(Comparison *comparison);

/* extension_modules.c */
void compare_extension_modules(Comparison *comparison);

/* operators.c */
void compare_operators(Comparison *comparison);

/* headers.c */
void headers_open(Comparison *comparison);
void headers_close(Comparison *comparison);
void compare_headers(Comparison *comparison);
/* Whether `entity`, of the other side, may be missing from `side` only because of a compile
 * error. */
bool absence_is_doubtful(const Comparison *comparison, Side side, const Entity *entity);
/* Whether users who include the old `home` no longer get `entity`, going by the graph `new`. For a
 * private `home`, asks about the public headers that include it. */
bool includers_lose(Comparison *comparison, Includes *new, const Entity *home,
                    const Entity *entity);
/* The header of `side` that corresponds to the other side's header `name`, or NULL. */
const Entity *header_counterpart(const Comparison *comparison, Side side, Str name);
Includes *includes_of(const Comparison *comparison, Side side);
/* Reports a declaration that moved, if including its old header no longer declares it. */
void compare_declaring_headers(Comparison *comparison, Pair pair);

/* lost_includes.c: reports the includes that a header dropped, with the names that they supplied.
 */
void compare_includes(Comparison *comparison);

/* naming.c. All lookups except name_of_tag return NULL if nothing is found. */
void naming_open(Comparison *comparison);
void naming_close(Comparison *comparison);
Str typedef_of_tag(const Comparison *comparison, Side side, Str tag);
/* What findings call the tag: its typedef, if it has one. */
Str name_of_tag(const Comparison *comparison, Side side, Str tag);
/* The macro that users write for a versioned name, as in `#define open open_v2`. */
const Entity *macro_of_declaration(const Comparison *comparison, Side side, Str name);
/* If `side`'s tag was renamed, its name on the other side. */
Str tag_on_other_side(const Comparison *comparison, Side side, Str tag);

/* declarations.c */
void compare_declarations(Comparison *comparison);
void compare_deprecation(Comparison *comparison, Pair pair);
/* Marks the removal of `old`'s symbol as fixed by recompiling: source still compiles. */
void note_rebuild_fixes(Comparison *comparison, const Entity *old);

/* presence.c */
/* Whether users of the declaration link to a symbol. */
bool has_symbol(const Entity *entity);
void record_removal(Comparison *comparison, const Entity *old);
void record_addition(Comparison *comparison, const Entity *new);

/* functions.c */
void compare_functions(Comparison *comparison, Pair pair);
/* Compares the return type, the parameters and the calling convention. */
void compare_prototypes(Comparison *comparison, Pair pair);
/* Compares the defaults of a function or template parameter. `old` must be an item of `list`. */
void compare_defaults(Comparison *comparison, Pair pair, MemberList list, const Member *old,
                      const Member *new);
void compare_inlining(Comparison *comparison, Pair pair);
/* The circumstances that keep existing binaries from binding to the new C declaration, or 0. */
Circumstances linking_circumstances(const Comparison *comparison, Pair pair);
void compare_variables(Comparison *comparison, Pair pair);

/* kept_versions.c: compares what stands behind the symbol versions that are no longer the default.
 * Only debug info describes that. */
void compare_kept_versions(Comparison *comparison);
/* The version of the symbol that programs built with `old` get, or NULL. One that names no version
 * gets the first. */
const Entity *kept_version_of(const Comparison *comparison, const Entity *old);

/* debug_gaps.c: adds a gap for each library of `side` whose debug info leaves out exports that the
 * other side's describes. */
void note_partial_debug_info(const Comparison *comparison, Side side);
/* Whether the library's debug info could tell anything about a public name. */
bool debug_info_matters(Comparison *comparison, Side side, Str library);

/* records.c */
void compare_records(Comparison *comparison, Pair pair);

/* struct_uses.c. Each is about a struct of the old release. */
void struct_uses_open(Comparison *comparison);
void struct_uses_close(Comparison *comparison);
/* What embeds the struct or passes it by value; NULL if nothing does. */
const EntityChain *holders_of(const Comparison *comparison, const Entity *record);
/* Whether programs get pointers to the struct, and nothing takes or holds one. */
bool is_only_handed_out(Comparison *comparison, const Entity *record);
/* Whether functions make and free the struct, and none sets up one that the caller made. */
bool is_made_and_freed(Comparison *comparison, const Entity *record);
/* Whether each function that sets it up in the caller's room is told how large that is. */
bool is_set_up_with_size(Comparison *comparison, const Entity *record);
/* Whether each function that takes a pointer to it takes its size next. */
bool is_taken_with_size(Comparison *comparison, const Entity *record);
bool is_reached_by_pointer(Comparison *comparison, const Entity *record);
/* Whether a macro, such as an initializer, takes the size of the struct. */
bool has_sizing_macro(Comparison *comparison, const Entity *record);
/* Whether a macro makes a request number that holds the size of the struct. */
bool is_ioctl_argument(Comparison *comparison, const Entity *record);

/* struct_idioms.c */
/* The circumstance that makes appending fields safe, such as a leading size field; 0 if none. */
Circumstances growth_guard(Comparison *comparison, Pair pair);
/* The same for fields put in front of an old struct that programs find from its last field. */
Circumstances front_growth_guard(Comparison *comparison, const Entity *record);
/* Whether one of the first three fields is named like a version. */
bool states_version(const Entity *record);
bool states_count(const Entity *record);
/* Whether the field only fills space, going by its name, its type and its place in `record`. */
bool is_reserved_field(const Comparison *comparison, Side side, const Entity *record,
                       const Member *field);

/* constants.c */
void constants_open(Comparison *comparison);
void constants_close(Comparison *comparison);
bool is_constant(const Entity *entity);
/* 0 unless the value is a number. */
long long constant_value(const Entity *constant);
void compare_constants(Comparison *comparison, Pair pair);
void compare_macros(Comparison *comparison, Pair pair);
/* Whether the macro is empty, an initializer or an attribute. */
bool is_plumbing(const Entity *macro);
/* Finds in `side` the enumerator with the same enum and value as `enumerator`, which belongs to the
 * opposite side. NULL if there is none. */
const Entity *enumerator_twin(Comparison *comparison, Side side, const Entity *enumerator);

/* constant_idioms.c. A changed constant is a code unless one of these says otherwise. */
bool is_release_version(const Comparison *comparison, Pair pair);
bool is_limit(const Comparison *comparison, Pair pair);
/* Whether the constant is the union of all flags, and only gained some. */
bool is_mask_of_all(const Comparison *comparison, Pair pair);
/* Whether the macro marks the end of the constants before it, and moved on for a new one. */
bool is_end_marker(const Comparison *comparison, Pair pair);
/* Whether constants named like the old one have the other small values. */
bool is_numbered_like_a_code(const Comparison *comparison, const Entity *old);
/* Whether the name could be that of a count of the values before it. */
bool is_named_as_count(const Entity *constant);
/* Whether the name is that of one more value beside `neighbour`, as ATTR_CORE_COUNT is beside
 * ATTR_NAME. */
bool is_named_as_peer(const Entity *enumerator, const Entity *neighbour);

/* build_macros.c */
/* Whether the macro only tells how the library was built. `pair.new` is NULL if it was removed. */
bool is_build_switch(const Comparison *comparison, Pair pair);
/* Softens or hides the removal of a name that was not there for users. */
void soften_removal(const Comparison *comparison, Change *change, const Entity *old);

/* hints.c */
void hints_open(Comparison *comparison);
void hints_close(Comparison *comparison);

/* Suggests a replacement for a removed declaration; HINT_NONE if there is none. */
Hint hint_for_removal(const Comparison *comparison, const Entity *old);

/* affected.c: for each type change from index `first` on, lists the declarations that use the type.
 */
void list_affected(Comparison *comparison, size_t first);

/* architectures.c: must run after compare_declarations, because it folds layout changes. */
void compare_architectures(Comparison *comparison);

/* python/names.c */
void compare_python(Comparison *comparison);
