/* Reads a release's headers with libclang, in rounds of workers. */
#pragma once

#include "analyzer/common/tasks.h"
#include "analyzer/headers/header_options.h"
#include "packages/inventory.h"

typedef struct HeaderReader HeaderReader;

/* Loads libclang if it will be needed, so that processes forked later share it. */
void header_reader_preload(const Inventory *inventory);

/* Leaves `*reader` NULL if there are no headers, or if libclang is missing, which adds a gap. */
MUST_CHECK Error *header_reader_new(const Inventory *inventory, const HeaderOptions *options,
                                    Snapshot *release, HeaderReader **reader);

/* Adds the next round's tasks, based on the last round's results. Adds none when finished. */
void header_reader_plan(HeaderReader *reader, TaskVec *tasks);

/* Adds the best parse of each header to `release`, whose symbols must be searchable. Adds to
 * `mentioned` the symbols whose names appear in the headers. */
void header_reader_collect(HeaderReader *reader, Snapshot *release, Map *mentioned);

/* Says once on stderr which system headers the release was read without: not every command shows
 * gaps. */
void header_reader_warn(const Snapshot *release);

void header_reader_free(HeaderReader *reader);
