/* A consumer that has been read, and what the judges find for one shelf. Internal to this folder.
 */
#pragma once

#include "workflows/compat/judge.h"

typedef struct Entry {
    Objection objection;
    bool *releases; /* a flag for each one of the shelf */
} Entry;

struct Docket {
    size_t release_count;
    Map names;   /* that the consumer uses */
    Map members; /* "name\nmember" */
    VEC(Entry) entries;
    Map entry_numbers;
    Arena arena;
};

typedef struct Hearing {
    Consumer consumer;
    VEC(void *) uses; /* of each judge */
} Hearing;

MUST_CHECK Error *hearing_open(Hearing *hearing, StrList paths, GapVec *gaps);
void hearing_close(Hearing *hearing);

/* The entries are sorted by place. */
Docket hearing_judge(const Hearing *hearing, const Shelf *shelf);

bool docket_has_member(const Docket *docket, Str name, Str member);
void docket_free(Docket *docket);
