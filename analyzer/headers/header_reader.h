/* Reads a release's headers with libclang, in rounds of workers. */
#pragma once

#include "analyzer/common/tasks.h"
#include "analyzer/headers/header_options.h"
#include "analyzer/input/inventory.h"

typedef struct HeaderReader HeaderReader;

/* Loads libclang if it will be needed, so that processes forked later share it. */
void header_reader_preload(const Inventory *inventory);

/* Leaves `*reader` NULL if there are no headers, or if a gap in `release` says why not. */
MUST_CHECK Error *header_reader_new(const Inventory *inventory, const HeaderOptions *options,
                                    Snapshot *release, HeaderReader **reader);

/* Adds the next round's tasks, given the results of the last; none when all is done. */
void header_reader_plan(HeaderReader *reader, TaskVec *tasks);

/*
 * Adds the best reading of each header to `release`, whose symbols must be searchable. Those that
 * a header spells go into `mentioned`.
 */
void header_reader_collect(HeaderReader *reader, Snapshot *release, Map *mentioned);

void header_reader_free(HeaderReader *reader);
