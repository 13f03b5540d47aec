/* What C++ adds to the comparison of declarations, by file. */
#pragma once

#include "signatures/cxx/names.h"
#include "signatures/cxx/spell.h"
#include "signatures/diff/pairing.h"
#include "signatures/diff/passes.h"
#include "signatures/diff/type_match.h"

/* lookup.c */
const Entity *find_class(const Comparison *comparison, Side side, Str name);
const Entity *class_of_member(const Comparison *comparison, Side side, const Entity *member);
const Entity *class_of_base(const Comparison *comparison, Side side, const Member *base);
/* The known direct and indirect bases, nearest first. The caller frees the list. */
EntityRefs ancestors_of(const Comparison *comparison, Side side, const Entity *record);
/* Whether the new `record` converts to the class `name` through public bases. */
bool derives_from(const Comparison *comparison, const Entity *record, Str name);

/* reading.c */
/* The text with the new release's aliases expanded: what source of `side` means after a rebuild. */
Str read_today(const Comparison *comparison, Side side, const char *text);
/* Whether source that wrote the old type gets the new one when it is rebuilt. */
bool reads_alike(const Comparison *comparison, const Type *old, const Type *new);
/* Notes the typedefs that stand for another class than before, for instances_equivalent. */
void find_retargets(Comparison *comparison);
/* Whether two template instances or dependent types differ only in how they are spelled. */
bool instances_equivalent(const Comparison *comparison, const Type *old, const Type *new);
/* Moves past the next qualified name in the text, and returns it; NULL at the end. */
Str next_mention(const char **text);
/* Whether `name` is one of the qualified names in the text. */
bool text_mentions(const char *text, Str name);

/* templates.c */
/* Until the next call, the template parameters in the pair's scope correspond by position. */
void enter_templates(Comparison *comparison, Pair pair);
void compare_template_parameters(Comparison *comparison, Pair pair);

/* conversions.c */
/* As type_change_circumstances, for a part of the pair's declaration, by its language's rules. */
Circumstances retyping_circumstances(const Comparison *comparison, Pair pair, const Type *old,
                                     const Type *new, TypeRole role);
/* Whether the new function, with `skipped` leading parameters for the object, takes old calls. */
bool takes_calls(const Comparison *comparison, const Entity *old, const Entity *new,
                 size_t skipped);

/* overloads.c */
/* Compares the overloads of one name. `plain` holds a C function that has no counterpart. */
void compare_overloads(Comparison *comparison, EntityList old, EntityList new, Pair plain);
/* Whether something else in the new release answers to uses of a removed declaration. */
bool has_stand_in(Comparison *comparison, const Entity *old);

/* methods.c */
/* Whether programs already built link to a symbol that the new declaration no longer has. */
bool loses_symbol(const Comparison *comparison, Pair pair);
/* Whether users' subclasses may override the old function. */
bool is_overridable(const Comparison *comparison, const Entity *old);
void compare_cxx_functions(Comparison *comparison, Pair pair);
void compare_cxx_variables(Comparison *comparison, Pair pair);

/* access.c */
/* Of the pair's entities, or of their members `old` and `new` if those are given. */
void compare_access(Comparison *comparison, Pair pair, const Member *old, const Member *new);
/* Makes allowance for a change to what only the class itself can name. */
void allow_for_access(const Comparison *comparison, Change *change, Side side,
                      const Entity *entity);

/* classes.c */
/*
 * Compares all of a class but its fields. `kept` says that its size and its fields' offsets stay.
 * Returns 1 + the index of the last change that can move a field, or 0.
 */
size_t compare_class(Comparison *comparison, Pair pair, bool kept);
/* Whether a base has another size, and that is reported. */
bool base_was_resized(const Comparison *comparison, Pair pair);
/* Whether a base of the side's class has the field; `offset` then says where, in bits. */
bool inherits_field(const Comparison *comparison, Side side, const Entity *record,
                    const Member *field, uint64_t *offset);
/* Whether users can make an object of the old class themselves. */
bool has_open_constructor(const Comparison *comparison, const Entity *record);

/* triviality.c */
void compare_triviality(Comparison *comparison, Pair pair);

/* vtables.c */
bool has_vtable(const Comparison *comparison, Side side, const Entity *record);
bool vtables_agree(const Comparison *comparison, Pair pair);
void compare_vtables(Comparison *comparison, Pair pair);

/* causes.c */
/* Offers the latest change as the cause of what happens to `subject`. */
void offer_cause(Comparison *comparison, Str subject);
/* Folds the latest change in the end, if a cause is offered for `subject`. */
void await_cause(Comparison *comparison, Str subject);
/* The subject for a class's vtable, typeinfo and thunks. */
Str vtable_subject(Str class_name);
/* Relates the latest change, a removal or addition of `entity`, to its causes and effects. */
void relate_presence(Comparison *comparison, Side side, const Entity *entity);
/* Whether the old symbol's change is listed under another finding already. */
bool symbol_is_explained(const Comparison *comparison, const Entity *old);
/* Of the changes from `first` on and those of the pair's symbols, lists the ones that say more. */
void take_over_symbols(Comparison *comparison, Pair pair, size_t first, bool explained);
void fold_effects(Comparison *comparison);
