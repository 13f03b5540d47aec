/* Stores what a change shows of the old and new declaration. A mark stands for the change's name,
 * so that the same change to many names has one text. The id is then negative. */
#pragma once

#include "db/sql.h"

/* A NULL text has the id 0. */
RowId change_text_store(Db *db, Str name, Str text);
Str change_text_load(Db *db, Str name, RowId id);
