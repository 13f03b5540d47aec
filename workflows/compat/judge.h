/* Judging a consumer's uses against each release of a history. Internal to this folder. */
#pragma once

#include "analyzer/usage/consumer.h"
#include "signatures/results/compatibility.h"
#include "signatures/shelf.h"

/* What the judges found for one shelf. */
typedef struct Docket Docket;

/*
 * Says that the consumer uses something of this package; only then is the package reported.
 * `name` is what changes go by: a Python path (give both the one written and the definition's), a
 * C or qualified C++ name, a symbol, header or library. `member` is a field, or NULL.
 */
void docket_use(Docket *docket, Str name, Str member);

/* Objects to the release at `index` of the shelf. The cause says whether that blocks it. */
void docket_object(Docket *docket, size_t index, Objection objection);

/* One for each kind of consumer file. */
typedef struct Judge {
    /* Reads the consumer once; a file that cannot be read goes into `gaps`. */
    void *(*read)(const Consumer *consumer, GapVec *gaps);
    /* Called for every stored history, so it must be quick about those that are not used. */
    void (*judge)(const void *uses, const Shelf *shelf, Docket *docket);
    void (*free)(void *uses);
} Judge;

extern const Judge python_judge, c_judge, binary_judge;
