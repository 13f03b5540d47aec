/* The database of releases. */
#pragma once

#include "signatures/snapshot.h"
#include "support/error.h"

typedef struct Db Db;

typedef enum DbAccess { DB_READ, DB_WRITE } DbAccess;

/* `path` NULL: $SIGTRAIL_DB, else the XDG data folder. The file is made on first use. */
MUST_CHECK Error *db_open(const char *path, DbAccess access, Db **db);
void db_close(Db **db);

/* Fills an empty snapshot with a stored release, finished. `variant` NULL: the evident one. */
MUST_CHECK Error *db_load(Db *db, Str package, Str version, Str variant, Snapshot *snapshot);
