/* Decides which headers are parsed together, and which are retried. Internal to this folder. */
#pragma once

#include "analyzer/common/tasks.h"
#include "analyzer/headers/compiler_arguments.h"
#include "analyzer/headers/unit.h"

typedef struct Attempt {
    Batch batch;
    Snapshot found;
    Error *failure;
    Str condition; /* what it reads beyond the default, as "__CUDACC__"; NULL for the default */
} Attempt;

/* A header as one attempt read it. */
typedef struct HeaderParse {
    const Attempt *attempt;
    const Entity *header; /* in the attempt's result; `size` is its error count */
} HeaderParse;

typedef struct Schedule {
    HeaderSet set;
    CompilerArguments arguments;
    Language forced;   /* the language that the user chose, if any */
    bool all_are_cxx;  /* parse even C-like headers as C++ */
    bool is_large;     /* if so, skip lone retries */
    ParseCache *cache; /* may be NULL */
    VEC(Attempt *) attempts;
    Map tried_alone[LANGUAGE_CXX + 1];
    size_t checked, splits; /* attempts checked for failure; failed batches split */
    int round;
    Str standard; /* the user's, or the one that the headers need; NULL for the default */
    size_t step;  /* of extra_passes.c */
    Map tried[4]; /* by Compiler: the branches that a pass with features has aimed at */
} Schedule;

/* Adds the next round's tasks, based on the last round's results. Adds none when finished. */
void schedule_plan(Schedule *schedule, TaskVec *tasks);
void schedule_free(Schedule *schedule);

/* Whether the set takes longer to parse than the cache would take to answer. */
bool is_worth_caching(const HeaderSet *set);

/* Takes ownership of `headers`. NULL if there are none. */
Attempt *schedule_add(Schedule *schedule, Configuration configuration, HeaderVec headers,
                      TaskVec *tasks);

/* Sorts headers into the order in which a batch should include them. */
void schedule_sort(HeaderVec *headers, Language language);

/* The header as `attempt` read it; NULL if it did not. */
const Entity *attempt_header(const Attempt *attempt, const Header *header);

/* The parse with the fewest errors, leaving out those for one GPU or with features unless there is
 * no other. Ties go to the header's own language, then the first. Zeroed if none exists. */
HeaderParse schedule_best_reading(const Schedule *schedule, const Header *header);

/* The header's first default parse in `language`; zeroed if there is none. */
HeaderParse schedule_reading_in(const Schedule *schedule, const Header *header, Language language);
