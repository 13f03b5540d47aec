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

static bool is_defined_here(const Suspect *suspect) {
    FOR_EACH (shelved, suspect->shelf->releases)
        if (python_resolve(shelved->python, suspect->match->name).reach == REACH_FOUND)
            return true;
    return false;
}

/* Whether a __getattr__ or an unknown base may supply the name in this release. */
static bool may_be_dynamic(const Suspect *suspect, size_t release) {
    const Diagnosis *diagnosis = &suspect->diagnosis;
    Str path =
        diagnosis->member ? python_join(diagnosis->name, diagnosis->member) : diagnosis->name;
    Str parent = python_parent(path);
    PythonView *view = suspect->shelf->releases.items[release].python;
    Resolution holder = parent ? python_resolve(view, parent) : (Resolution){0};
    return holder.reach == REACH_FOUND && !HAS(holder.entity, UNREADABLE) &&
           python_resolve(view, path).reach == REACH_UNCERTAIN;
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
        if (!is_defined_here(suspect)) {
            inquiry->suspects.count--;
            continue;
        }
        for (size_t i = 0; i < suspect->shelf->releases.count; i++)
            suspect->diagnosis.is_inferred |= may_be_dynamic(suspect, i);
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
                    PRESENCE_ABSENT &&
                suspect->trials[i] == TRIAL_FAILS)
                suspect->trials[i] = TRIAL_FAILS_OTHERWISE;
    }
}

/* The error shows that a name which might have been made at run time was not. */
static void settle_dynamic(Suspect *suspect) {
    if (suspect_has(suspect, TRIAL_FAILS) || !suspect_has(suspect, TRIAL_WORKS))
        return;
    for (size_t i = 0; i < suspect->shelf->releases.count; i++) {
        if (suspect->trials[i] == TRIAL_UNKNOWN && may_be_dynamic(suspect, i)) {
            suspect->trials[i] = TRIAL_FAILS;
            suspect->diagnosis.is_inferred = true;
        }
    }
}

void suspect_python_name(Inquiry *inquiry) {
    const Failure *failure = inquiry->failure;
    if (failure->kind == FAILURE_OBJECT_ATTRIBUTE &&
        word_in(failure->name, "NoneType bool int float str bytes list tuple dict set function"))
        return; /* the interpreter's own, whatever else has that name */
    Str path = failure->member ? python_join(failure->name, failure->member) : failure->name;
    const Answer *answer = inquiry_when(inquiry, path);
    const Answer *holders = inquiry_when(inquiry, failure->member ? failure->name : NULL);
    FOR_EACH (match, answer->matches)
        if (is_meant(failure, match, path))
            require_holder(holders, suspect_of_match(inquiry, match, TRIAL_WORKS, TRIAL_FAILS));
    FOR_EACH (suspect, inquiry->suspects)
        settle_dynamic(*suspect);
    if (!inquiry->suspects.count && python_parent(path))
        suspect_holder(inquiry, python_parent(path), str_intern(python_leaf(path)));
}
