/* Stored histories as shelves, whose entities are read as they are asked for. */
#pragma once

#include "db/db.h"
#include "signatures/shelf.h"

typedef struct Shelves {
    ShelfVec shelves; /* by package, then variant */
    struct ShelfSource *source;
} Shelves;

/* Fills a zeroed Shelves with the selected histories. Close it before the database. */
MUST_CHECK Error *shelves_open(Db *db, Selection selection, Shelves *shelves);

/* The first failure of any look-up so far, after which all find nothing. */
MUST_CHECK Error *shelves_failure(const Shelves *shelves);

void shelves_close(Shelves *shelves);
