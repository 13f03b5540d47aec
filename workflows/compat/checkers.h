/* A checker for each kind of consumer file puts that file's uses to the resolver. */
#pragma once

#include "workflows/compat/companions.h"
#include "workflows/compat/usage.h"

/* What it proves that no release of a history has a name. A release that the user gives stands
 * alone, so no other can vouch for the name. */
typedef enum Absence {
    ABSENCE_UNPROVEN,
    ABSENCE_OF_OWN, /* a use fails if it evidently means the package: by its path or its object */
    ABSENCE_OF_ANY, /* and if it is named like the package's, since the code needs nothing unknown
                     */
} Absence;

/* Trying each release of one history. */
typedef struct Check {
    const History *history;
    const Companions *companions;
    Usage *usage;
    Absence absence;
    bool reaches_others; /* set by a checker: some use led into or through a companion */
} Check;

typedef struct Checker {
    /* Reads the consumer once; a file that cannot be read goes into `gaps`. */
    void *(*read)(const Consumer *consumer, GapVec *gaps);
    /* Called for every stored history, so it must be quick about those that are not used. */
    void (*check)(void *uses, Check *check);
    /* Appends what the consumer needs and no history has. May be NULL. */
    void (*list_unstored)(const void *uses, const HistoryVec *histories, StrVec *unstored);
    void (*free)(void *uses);
} Checker;

extern const Checker python_checker, c_checker, binary_checker, architecture_checker;

/* A consumer, as all checkers have read it. */
typedef struct ConsumerUses {
    Consumer consumer;
    VEC(void *) by_checker;
} ConsumerUses;

/* Fills one that is zeroed but for the paths to exclude. Free it either way. */
MUST_CHECK Error *consumer_uses_read(ConsumerUses *uses, StrList paths, GapVec *gaps);
/* The second half of that, for a consumer whose files the caller has added. */
void consumer_uses_parse(ConsumerUses *uses, GapVec *gaps);
void consumer_uses_free(ConsumerUses *uses);

/* The Evidence bits that the resolver needs of a release to check these files, or those of a set of
 * ConsumerFileKind bits. */
unsigned evidence_for_kinds(unsigned kinds);
unsigned consumer_evidence(const Consumer *consumer);

/* Fills the check's zeroed usage. */
void consumer_uses_check(const ConsumerUses *uses, Check *check);

/* Appends, sorted. */
void consumer_uses_list_unstored(const ConsumerUses *uses, const HistoryVec *histories,
                                 StrVec *unstored);

/* The prefix that marks a package's names: "c10" for c10::Device::str, "nccl" for ncclAllReduce. */
Str name_prefix(const char *name);
