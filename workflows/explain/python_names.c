/* Imports and attributes that fail. */
#include "workflows/explain/candidates.h"

/* A message gives a module's whole path, but only the last name of an object's class. */
static bool is_meant(const Failure *failure, const Match *match, Str path) {
    return match_is_python(match) &&
           (failure->kind == FAILURE_OBJECT_ATTRIBUTE || match->name == path);
}

/* Where else the package has the name. */
static Hint other_home(CauseSearch *search, const Candidate *candidate, Str leaf) {
    const Answer *answer = search_when(search, leaf);
    FOR_EACH (match, answer->matches)
        if (match_is_python(match) && match->package == candidate->history->package &&
            !match->member && str_equal(python_leaf(match->name), leaf))
            return (Hint){HINT_SIMILAR, match->name};
    return (Hint){0};
}

static bool is_defined_here(const Candidate *candidate) {
    FOR_EACH (view, candidate->history->releases)
        if (python_resolve(view_python(view), candidate->match->name).reach == REACH_FOUND)
            return true;
    return false;
}

/* Whether a __getattr__ or an unknown base may supply the name in this release. */
static bool may_be_dynamic(const Candidate *candidate, size_t release) {
    const Diagnosis *diagnosis = &candidate->diagnosis;
    Str path =
        diagnosis->member ? python_join(diagnosis->name, diagnosis->member) : diagnosis->name;
    Str parent = python_parent(path);
    PythonView *view = view_python(&candidate->history->releases.items[release]);
    Resolution holder = parent ? python_resolve(view, parent) : (Resolution){0};
    return holder.reach == REACH_FOUND && !HAS(holder.entity, UNREADABLE) &&
           python_resolve(view, path).reach == REACH_UNCERTAIN;
}

/* No release has the name, but some may have what should hold it. */
static void find_holder(CauseSearch *search, Str holder, Str leaf) {
    const Answer *answer = search_when(search, holder);
    FOR_EACH (match, answer->matches) {
        if (!is_meant(search->failure, match, holder) ||
            (match->kind != ENTITY_MODULE && match->kind != ENTITY_CLASS))
            continue;
        Candidate *candidate = candidate_of_match(search, match, FIT_FAILS, FIT_FAILS_OTHERWISE);
        candidate->diagnosis.name = python_join(match->name, leaf);
        if (!is_defined_here(candidate)) {
            search->candidates.count--;
            continue;
        }
        for (size_t i = 0; i < candidate->history->releases.count; i++)
            candidate->diagnosis.is_inferred |= may_be_dynamic(candidate, i);
        if (search->failure->kind != FAILURE_OBJECT_ATTRIBUTE)
            candidate->diagnosis.hint = other_home(search, candidate, leaf);
    }
}

/* A release without the module or class gives another error. */
static void require_holder(const Answer *holders, Candidate *candidate) {
    FOR_EACH (holder, holders->matches) {
        if (holder->package != candidate->history->package ||
            holder->variant != candidate->history->variant ||
            holder->name != python_parent(candidate->diagnosis.name))
            continue;
        for (size_t i = 0; i < candidate->history->releases.count; i++)
            if (match_presence(holder, candidate->history->releases.items[i].release->version) ==
                    PRESENCE_ABSENT &&
                candidate->fits[i] == FIT_FAILS)
                candidate->fits[i] = FIT_FAILS_OTHERWISE;
    }
}

/* The error shows that a name which might have been made at run time was not. */
static void settle_dynamic(Candidate *candidate) {
    if (candidate_has(candidate, FIT_FAILS) || !candidate_has(candidate, FIT_WORKS))
        return;
    for (size_t i = 0; i < candidate->history->releases.count; i++) {
        if (candidate->fits[i] == FIT_UNKNOWN && may_be_dynamic(candidate, i)) {
            candidate->fits[i] = FIT_FAILS;
            candidate->diagnosis.is_inferred = true;
        }
    }
}

/* Appends the paths of the class's bases that lie in other packages, in any release. */
static void add_foreign_bases(const History *history, Str class, StrVec *bases) {
    FOR_EACH (release, history->releases) {
        PythonView *view = view_python(release);
        Resolution found = python_resolve(view, class);
        if (found.reach != REACH_FOUND || found.entity->kind != ENTITY_CLASS)
            continue;
        StrList lineage = python_lineage(view, found.entity);
        FOR_EACH (path, lineage)
            if (!python_class(view, *path))
                VEC_PUSH(bases, *path);
    }
}

/* The message names the object's class, but another package may have dropped what it inherits. */
static void find_inherited(CauseSearch *search, const Answer *holders) {
    AUTO_VEC StrVec bases = {0};
    FOR_EACH (holder, holders->matches)
        if (match_is_python(holder) && holder->kind == ENTITY_CLASS)
            add_foreign_bases(search_history(search, holder), holder->name, &bases);
    str_sort_unique(&bases);
    FOR_EACH (base, bases) {
        const Answer *answer = search_when(search, python_join(*base, search->failure->member));
        FOR_EACH (match, answer->matches)
            if (match_is_python(match))
                candidate_of_match(search, match, FIT_WORKS, FIT_FAILS);
    }
}

void find_python_names(CauseSearch *search) {
    const Failure *failure = search->failure;
    if (failure->kind == FAILURE_OBJECT_ATTRIBUTE &&
        word_in(failure->name, "NoneType bool int float str bytes list tuple dict set function"))
        return; /* the interpreter's own, whatever else has that name */
    Str path = failure->member ? python_join(failure->name, failure->member) : failure->name;
    const Answer *answer = search_when(search, path);
    const Answer *holders = search_when(search, failure->member ? failure->name : NULL);
    FOR_EACH (match, answer->matches)
        if (is_meant(failure, match, path))
            require_holder(holders, candidate_of_match(search, match, FIT_WORKS, FIT_FAILS));
    if (!search->candidates.count && failure->kind == FAILURE_OBJECT_ATTRIBUTE)
        find_inherited(search, holders);
    FOR_EACH (candidate, search->candidates)
        settle_dynamic(*candidate);
    if (!search->candidates.count && python_parent(path))
        find_holder(search, python_parent(path), str_intern(python_leaf(path)));
}
