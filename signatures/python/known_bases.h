/* What common base classes of other packages provide, from data/python/bases.txt. */
#pragma once

#include "support/map.h"
#include "support/str.h"

/* The set of a class's attributes; NULL if the class is not known. */
const Map *known_base_attributes(Str path);

/* Whether another package's class, such as ABC, gives no members and no constructor. */
bool python_base_is_marker(Str path);
