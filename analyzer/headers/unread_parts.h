/* Records the parts of public headers that no parse has read. */
#pragma once

#include "analyzer/headers/schedule.h"

/* `problem` is why the header as a whole failed, or NULL. */
void add_unread_parts(const Schedule *schedule, const Header *header, Str problem,
                      Snapshot *release);
