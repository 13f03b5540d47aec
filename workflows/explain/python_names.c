/* Imports and attributes that fail. */
#include "workflows/explain/inquiry.h"

/* Only an object's class is bare; a module's path is complete. */
static bool is_meant(const Failure *failure, const Match *match, Str path) {
    return match_is_python(match) &&
           (failure->kind == FAILURE_OBJECT_ATTRIBUTE || match->name == path);
}

/* Where else the package has the name. */
static Hint other_home(Inquiry *inquiry, const Suspect *suspect, Str leaf) {
    const Answer *answer = inquiry_when(inquiry, leaf);
    FOR_EACH (match, answer->matches)
        if (match_is_python(match) && match->package == suspect->shelf->package && !match->member &&
            str_equal(python_leaf(match->name), leaf))
            return (Hint){HINT_SIMILAR, match->name};
    return (Hint){0};
}

/* No release has the name, but some may have what should hold it. */
static void suspect_holder(Inquiry *inquiry, Str holder, Str leaf) {
    const Answer *answer = inquiry_when(inquiry, holder);
    FOR_EACH (match, answer->matches) {
        if (!is_meant(inquiry->failure, match, holder) ||
            (match->kind != ENTITY_MODULE && match->kind != ENTITY_CLASS))
            continue;
        Suspect *suspect = suspect_of_match(inquiry, match, TRIAL_FAILS, TRIAL_FAILS_OTHERWISE);
        suspect->diagnosis.name = python_join(match->name, leaf);
        if (inquiry->failure->kind != FAILURE_OBJECT_ATTRIBUTE)
            suspect->diagnosis.hint = other_home(inquiry, suspect, leaf);
    }
}

/* A release without the module or class gives another error. */
static void require_holder(const Answer *holders, Suspect *suspect) {
    FOR_EACH (holder, holders->matches) {
        if (holder->package != suspect->shelf->package ||
            holder->variant != suspect->shelf->variant ||
            holder->name != python_parent(suspect->diagnosis.name))
            continue;
        for (size_t i = 0; i < suspect->shelf->releases.count; i++)
            if (match_presence(holder, suspect->shelf->releases.items[i].release->version) ==
                PRESENCE_ABSENT && suspect->trials[i] == TRIAL_FAILS)
                suspect->trials[i] = TRIAL_FAILS_OTHERWISE;
    }
}

void suspect_python_name(Inquiry *inquiry) {
    const Failure *failure = inquiry->failure;
    Str path = failure->member ? python_join(failure->name, failure->member) : failure->name;
    const Answer *answer = inquiry_when(inquiry, path);
    const Answer *holders = inquiry_when(inquiry, failure->member ? failure->name : NULL);
    FOR_EACH (match, answer->matches)
        if (is_meant(failure, match, path))
            require_holder(holders, suspect_of_match(inquiry, match, TRIAL_WORKS, TRIAL_FAILS));
    if (!inquiry->suspects.count && python_parent(path))
        suspect_holder(inquiry, python_parent(path), str_intern(python_leaf(path)));
}
