/* Folding hides a consequence behind its cause. Passes name the cause of each consequence, and
 * fold_changes applies that after the last pass. The first cause given for a change wins; a change
 * whose named cause is never recorded stays listed. */
#pragma once

#include "signatures/diff/comparison.h"

void folding_open(Comparison *comparison);
void folding_close(Comparison *comparison);

/* `effect` and `cause` must both point into the comparison's list of changes. */
void fold_under(Comparison *comparison, const Change *effect, const Change *cause);

/* Identifies a cause by name, so that the cause may be recorded after its effect. */
typedef struct CauseName {
    Space space;
    Str name;       /* matches a change's name; in Python, also its owner */
    Str member;     /* NULL matches any change, with or without a member */
    bool same_kind; /* match only changes with the effect's kind and member */
} CauseName;

/* If several changes match, a listed change is preferred, and then the most severe. */
void fold_under_name(Comparison *comparison, const Change *effect, CauseName cause);

/* Hides a change from reports but keeps it in the history, as for an anonymous type. */
void keep_for_history(Comparison *comparison, const Change *change);

/* Deletes a duplicate change. Changes folded under it move to `original`. */
void drop_as_repeat(Comparison *comparison, const Change *change, CauseName original);

/* Whether the change has been folded, kept for history or dropped. */
bool is_explained(const Comparison *comparison, const Change *change);

/* Sets `folded` and `cause`. The changes must be classified, and not yet sorted. */
void fold_changes(Comparison *comparison);
