/* Tracked sources and missing versions. These run inside the caller's transaction. */
#pragma once

#include "db/sql.h"

void tracking_save(Db *db, const Tracked *tracked);
void tracking_note_missing(Db *db, Selection release, Str reason);
/* Deletes the record that the release is missing, if there is one. */
void tracking_note_stored(Db *db, const Release *release);

/* Returns whether there was anything to forget. */
bool tracking_forget(Db *db, Str package);
