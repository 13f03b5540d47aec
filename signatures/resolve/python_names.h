/*
 * What a dotted path means in one release, as the interpreter would find it: through submodules,
 * re-exports and base classes. It reads a snapshot or the database alike. A view of several
 * releases (release_set.h) also follows these from one package into another.
 */
#pragma once

#include "signatures/model/member_index.h"
#include "signatures/model/python/path.h"
#include "signatures/model/python/result.h"
#include "signatures/model/snapshot.h"
#include "signatures/resolve/verdict.h"

typedef struct PythonView {
    /* The Python entity with this key, or NULL. It must stay valid as long as the view. */
    const Entity *(*find)(const void *source, Str name, Str scope);
    /* Set in a view of several releases: the one that a path lies in, or NULL. */
    const Release *(*release_of)(const void *source, Str path);
    const void *source;
    unsigned hops;      /* between packages, of the lookup under way */
    unsigned handovers; /* of **kwargs, likewise */
    bool is_loaded;     /* all its names are interned already, as a snapshot's are */
    bool is_watched;    /* `find` must see all that an answer rests on, even if it was cached */
    Map lineages;       /* by class */
    MemberIndex members;
    Arena arena;
    Arena *shared_arena; /* if set, used instead: views of many releases each need little room */
} PythonView;

PythonView python_view_of(const Snapshot *snapshot);
void python_view_free(PythonView *view);

typedef enum Reach {
    REACH_ABSENT,
    REACH_UNCERTAIN, /* a module __getattr__, a syntax error or an unknown base may supply it */
    REACH_EXTERNAL,  /* it exists, and another package or a compiled module defines it */
    REACH_FOUND,
} Reach;

typedef struct Resolution {
    Reach reach;
    const Entity *entity; /* the definition, never an alias; for a field, the class that has it */
    const Member *field;
    Str external;    /* unless it is found: the path in another package that it leads to */
    bool incidental; /* the last step was an import that the module does not offer on purpose */
    bool switched;   /* an `if` may import another definition in its place */
    bool deprecated; /* the path, or the definition */
    bool unlisted;   /* absent only because an open module's list lacks it: FLAG_LISTED */
    Str note;        /* what the package says of a name that is deprecated or gone, or NULL */
} Resolution;

static inline Presence reach_presence(Reach reach) {
    return reach == REACH_ABSENT      ? PRESENCE_ABSENT
           : reach == REACH_UNCERTAIN ? PRESENCE_UNKNOWN
                                      : PRESENCE_PRESENT;
}

/* Whether it found a module's definition that stands under TYPE_CHECKING alone. */
bool python_is_typing_only(PythonView *view, Resolution found);

Resolution python_resolve(PythonView *view, Str path);

/* One step: the attribute `name` of a module or class. */
Resolution python_attribute(PythonView *view, const Entity *owner, Str name);

/* What an entity of the view stands for: itself, unless it is an alias. */
Resolution python_follow(PythonView *view, const Entity *entity);

/* As python_attribute, but only what the class has without its bases. */
Resolution python_own_attribute(PythonView *view, const Entity *class, Str name);

/* A class, then its ancestors by path in method resolution order, other packages' too. */
StrList python_lineage(PythonView *view, const Entity *class);

/*
 * Whether the class can be defined. If another release of the view lacks one of its ancestors,
 * `external` is that one, and the class is absent, or uncertain if its module may have a fallback.
 */
Resolution python_check_bases(PythonView *view, const Entity *class);

/* Whether `from module import *` may leave out a name that the module has, by its __all__. */
bool python_star_may_omit(PythonView *view, Str module, Str name);

/* Whether a module that the release does not show may be put into sys.modules by its package. */
bool python_may_register(PythonView *view, Str module);

/* What a found function returns, or a variable, field or property holds. */
Result python_result(PythonView *view, Resolution found);

/* The entity at exactly "parent.leaf", or NULL. */
const Entity *python_find_child(PythonView *view, Str parent, const char *leaf, Str scope);

/* NULL unless the package defines a class at exactly this path. */
const Entity *python_class(PythonView *view, Str path);

/* The overload after `function`, or NULL. */
const Entity *python_next_overload(PythonView *view, const Entity *function);
