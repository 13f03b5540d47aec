/* The C++ parts of the comparison of declarations, grouped by the file that defines them. */
#pragma once

#include "signatures/diff/pairing.h"
#include "signatures/diff/passes.h"
#include "signatures/diff/type_match.h"
#include "signatures/model/cxx/names.h"
#include "signatures/model/cxx/spell.h"

/* lookup.c */
/* These return NULL for an unknown class. An unknown instance falls back to its template. */
const Entity *find_class(const Comparison *comparison, Side side, Str name);
const Entity *class_of_member(const Comparison *comparison, Side side, const Entity *member);
const Entity *class_of_base(const Comparison *comparison, Side side, const Member *base);
/* The known direct and indirect bases, nearest first. The caller frees the list. */
EntityRefs ancestors_of(const Comparison *comparison, Side side, const Entity *record);
/* Whether the new `record` converts to the class `name` through public bases. */
bool derives_from(const Comparison *comparison, const Entity *record, Str name);

/* aliases.c */
void aliases_open(Comparison *comparison);
void aliases_close(Comparison *comparison);
/* Matches the template parameters in the pair's scope by position, until the next call. */
void enter_templates(Comparison *comparison, Pair pair);
/* Expands the new release's aliases in text from `side`, giving its meaning after a rebuild. */
Str expand_in_new(const Comparison *comparison, Side side, const char *text);
/* Whether source that wrote the old type gets the new one when it is rebuilt. */
bool expands_alike(const Comparison *comparison, const Type *old, const Type *new);

/* Whether two template instances or dependent types differ only in how they are spelled. */
bool instances_equivalent(const Comparison *comparison, const Type *old, const Type *new);
/* What the other side calls a specialisation, or its member, whose arguments it spells through
 * other aliases; NULL if there is no such name. */
Str respelled_name(const Comparison *comparison, Side side, const Entity *entity);
/* Moves past the next qualified name in the text, and returns it; NULL at the end. */
Str next_mention(const char **text);
/* Whether `name` is one of the qualified names in the text. */
bool text_mentions(const char *text, Str name);

/* templates.c */
void compare_template_parameters(Comparison *comparison, Pair pair);

/* conversions.c */
/* type_change_circumstances for a type in the pair's declaration, with C++ rules if they apply. */
Circumstances retyping_circumstances(const Comparison *comparison, Pair pair, const Type *old,
                                     const Type *new, TypeRole role);
/* Whether an argument of the first type is known to convert to a parameter of the second. */
bool argument_converts(const Comparison *comparison, const Type *from_type, const Type *to_type);
/* Whether `new` accepts every call to `old`. Its first `skipped` parameters take the object. */
bool takes_calls(const Comparison *comparison, const Entity *old, const Entity *new,
                 size_t skipped);

/* overloads.c */
void overloads_open(Comparison *comparison);
void overloads_close(Comparison *comparison);
/* Compares the overloads of one name. `plain` holds a C function that has no counterpart. */
void compare_overloads(Comparison *comparison, EntityList old, EntityList new, Pair plain);
/* Whether uses of a removed declaration still compile, through another overload, an inherited or
 * implicit member, or a free operator. */
bool has_fallback(Comparison *comparison, const Entity *old);

/* ambiguity.c: reports an evident call that chose one of the old overloads, and chooses none of the
 * new. */
void find_ambiguous_call(Comparison *comparison, EntityList old, EntityList new);

/* methods.c */
/* Whether existing binaries link to a symbol that the new release no longer provides. */
bool loses_symbol(const Comparison *comparison, Pair pair);
/* Whether the headers show that no program links to the private function or variable. */
bool is_uncalled(const Comparison *comparison, const Entity *old);
/* Whether debug info describes an implicit instance, of which programs compile their own copy. */
bool is_weak_copy(const Comparison *comparison, const Entity *old);
/* Whether users' subclasses may override the old function. */
bool is_overridable(const Comparison *comparison, const Entity *old);
void compare_cxx_functions(Comparison *comparison, Pair pair);
void compare_cxx_variables(Comparison *comparison, Pair pair);

/* access.c */
/* Compares the access of members `old` and `new`, or of the pair's entities if those are NULL. */
void compare_access(Comparison *comparison, Pair pair, const Member *old, const Member *new);
/* Softens or hides a change to a private member, which users cannot name. */
void allow_for_access(const Comparison *comparison, Change *change, Side side,
                      const Entity *entity);

/* classes.c */
/* Compares everything in a class except its fields. `kept` means that its size and field offsets
 * are unchanged. Returns 1 + the index of the last change that can move a field, or 0. */
size_t compare_class(Comparison *comparison, Pair pair, bool kept);
/* The name of a resized base whose own change is reported, or NULL. */
Str resized_base(const Comparison *comparison, Pair pair);
/* Whether a direct base of `record` has the field. If so, sets `offset` to its offset in bits. */
bool inherits_field(const Comparison *comparison, Side side, const Entity *record,
                    const Member *field, uint64_t *offset);
/* Whether users can construct the old class themselves. */
bool has_open_constructor(const Comparison *comparison, const Entity *record);
/* Whether users' subclasses of the old class may keep their fields in its tail padding. */
bool lends_tail_padding(const Comparison *comparison, const Entity *record);
/* Whether the old class lent that padding, and the new one does not. */
bool takes_tail_padding_back(const Comparison *comparison, Pair pair);

/* triviality.c */
void triviality_open(Comparison *comparison);
void triviality_close(Comparison *comparison);
void compare_triviality(Comparison *comparison, Pair pair);

/* vtables.c */
bool has_vtable(const Comparison *comparison, Side side, const Entity *record);
/* Whether both classes have the same vtable slots in the same order. */
bool vtables_agree(const Comparison *comparison, Pair pair);
void compare_vtables(Comparison *comparison, Pair pair);

/* purity.c */
/* Adds the classes, `record` or its subclasses, that programs make with the library's vtable and in
 * which the slot for `function` is pure now. A class goes by its constructor, if that is exported.
 */
void find_aborting_classes(const Comparison *comparison, const Entity *record, Str function,
                           StrVec *names);
/* The declaration of a virtual function that `record` has or inherits; NULL if there is none. */
const Member *final_overrider(const Comparison *comparison, Side side, const Entity *record,
                              Str function);

/* causes.c */
void cxx_causes_open(Comparison *comparison);
void cxx_causes_close(Comparison *comparison);
/* Registers the latest change as the cause of the changes that await `subject`. */
void offer_cause(Comparison *comparison, Str subject);
/* Has match_cxx_causes fold the latest change, if a cause is offered for `subject`. */
void await_cause(Comparison *comparison, Str subject);
/* The subject for a class's vtable, typeinfo and thunks. */
Str vtable_subject(Str class_name);
/* Relates the latest change, a removal or addition of `entity`, to its causes and effects. */
void relate_presence(Comparison *comparison, Side side, const Entity *entity);
/* Whether the change to `old`'s symbol is already folded under another finding. */
bool symbol_is_explained(const Comparison *comparison, const Entity *old);
/* Folds the changes to the pair's symbols under the declaration's changes (from index `first` on),
 * or the reverse if the symbol's cause says more. `explained` is symbol_is_explained's result from
 * before those changes were recorded. */
void take_over_symbols(Comparison *comparison, Pair pair, size_t first, bool explained);
/* Folds each awaiting change under its offered cause. Call it after the space is compared. */
void match_cxx_causes(Comparison *comparison);
