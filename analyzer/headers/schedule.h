/* Which headers are parsed together, and again. Internal to this folder. */
#pragma once

#include "analyzer/common/tasks.h"
#include "analyzer/headers/compiler_arguments.h"
#include "analyzer/headers/unit.h"

typedef struct Attempt {
    Batch batch;
    Snapshot found;
    Error *failure;
} Attempt;

/* A header as one attempt read it. */
typedef struct Reading {
    const Attempt *attempt;
    const Entity *header; /* in the attempt's result; its size counts its errors */
} Reading;

typedef struct Schedule {
    HeaderSet set;
    CompilerArguments arguments;
    Language forced;  /* by the user */
    bool all_are_cxx; /* whatever their text shows */
    bool is_large;    /* so that retries are dear, and results worth caching */
    Str fingerprint;  /* of all that the results depend on; NULL if they are not to be cached */
    VEC(Attempt *) attempts;
    Map tried_alone[LANGUAGE_CXX + 1];
    size_t checked, splits; /* attempts looked at for failure; failures split */
    int round;
} Schedule;

/* Adds the next round's tasks, given the results of the last; none when all is done. */
void schedule_plan(Schedule *schedule, TaskVec *tasks);
void schedule_free(Schedule *schedule);

/* The reading with the fewest errors; among equals, the first in the header's own language. */
Reading schedule_best_reading(const Schedule *schedule, const Header *header);

/* The first reading in a language. */
Reading schedule_reading_in(const Schedule *schedule, const Header *header, Language language);
