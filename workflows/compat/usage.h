/* What a consumer uses of one package, and what is wrong with that in each of its releases. */
#pragma once

#include "consumers/consumer.h"
#include "signatures/diff/change.h"
#include "signatures/resolve/python_shifts.h"

/* One name, and where the consumer first uses it. */
typedef struct UsedName {
    /*
     * What changes go by: a Python path (the one written, or the definition's), a C or qualified
     * C++ name, a symbol, a header or a library.
     */
    Str name;
    Str member; /* a field, or NULL */
    ConsumerFileKind kind;
    Str file;
    uint32_t line;
    Stage stage;           /* the earliest of its uses */
    bool *works;           /* for each release: whether a use of it is reached and works */
    struct UsedName *next; /* of the same name */
} UsedName;

typedef struct ProblemInReleases {
    Problem problem;
    bool *releases; /* a flag for each */
} ProblemInReleases;

/* A use that works with a release and the one before it, but not in the same way. */
typedef struct ShiftedUse {
    Problem use;
    Shift shift;
    size_t release;
    bool is_backwards; /* it is the earlier release that lacks something */
} ShiftedUse;

/* Set `release_count` in a zeroed one. */
typedef struct Usage {
    size_t release_count;
    Map names;        /* a name -> its UsedNames */
    Map source_names; /* the qualified name of a C++ symbol among them -> likewise */
    Map types;        /* a struct or class that a use is of, or derives from -> likewise */
    /* Members that are named on objects of unknown type, and classes with unknown constructors. */
    Map untraced;
    const UsedName *first_library; /* that a binary links to; or NULL */
    VEC(ProblemInReleases) problems;
    VEC(ShiftedUse) shifts;
    unsigned kinds; /* a bit for each ConsumerFileKind that has a use */
    Map problem_numbers;
    Arena arena;
} Usage;

/* Returns the record of that name, member and kind, in which the caller marks where it works. */
UsedName *usage_add_name(Usage *usage, UsedName use);

/* Lets changes to a declaration touch the use of its mangled symbol. */
void usage_add_source_name(Usage *usage, Str name, const UsedName *symbol);

/* Lets changes to the type's members concern the use; see usage_maybe_touched_by. */
void usage_add_type(Usage *usage, Str type, const UsedName *use);

/* The problem's cause says whether it blocks the release. */
void usage_add_problem(Usage *usage, size_t release, Problem problem);

/* By stage, then place. */
void usage_sort_problems(Usage *usage);

typedef VEC(const UsedName *) UsedNameRefs;

/* Appends the uses of what the change is about, and of what reaches that. */
void usage_touched_by(const Usage *usage, const Change *change, UsedNameRefs *touched);

/* Appends the uses of classes that derive from the one that the change is about. */
void usage_touched_through_base(const Usage *usage, const Change *change, UsedNameRefs *touched);

/*
 * Appends the uses of the changed member's type, if the consumer may reach the member in a way that
 * was not traced: implicitly, as with an operator, or by its name on an object of unknown type.
 */
void usage_maybe_touched_by(const Usage *usage, const Change *change, UsedNameRefs *touched);

void usage_free(Usage *usage);
