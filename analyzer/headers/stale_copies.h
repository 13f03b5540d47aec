/* Of two declarations of one name, a release keeps the first. So a stale copy of a header, such as
 * a build leaves, hides the changes of the real one. This records such pairs as unread. */
#pragma once

#include "analyzer/headers/header_set.h"

/* `all` has the declarations of each header, and `kept` the first of each name. */
void stale_copies_note(const HeaderSet *set, const Snapshot *all, const Snapshot *kept,
                       Snapshot *release);
