/* The tables, and bringing an older file up to date. */
#pragma once

#include "db/sql.h"

/* Whether the file needs no migration. A foreign file or a newer schema is a failure. */
bool schema_is_current(Db *db);

/* Within a write: applies the migrations that the file lacks. */
void schema_migrate(Db *db);
