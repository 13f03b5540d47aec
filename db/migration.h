/* Moves what schema 1 stored into the current tables. Texts are copied and not parsed, so nothing
 * is lost that this build does not know. */
#pragma once

#include "db/sql.h"

/* Renames the tables that have changed, and drops their indexes and the views. */
void migration_set_aside(Db *db);

/* Fills the current tables, which must be empty, from the renamed ones, and drops those. */
void migration_copy(Db *db);
