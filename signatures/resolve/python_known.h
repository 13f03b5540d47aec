/* What is known of Python code that is not stored, from the tables in data/python. */
#pragma once

#include "support/map.h"
#include "support/str.h"

/* The set of a class's attributes; NULL if the class is not known. */
const Map *known_base_attributes(Str path);

/* Whether another package's class, such as ABC, gives no members and no constructor. */
bool python_base_is_marker(Str path);

/* Whether a class of the standard library is `base` under another name, or derives from it. */
bool python_base_includes(Str path, Str base);

/* Whether the path lies in the standard library of some Python from 3.8 on. */
bool python_is_standard(Str path);

/* Whether the bare name is defined in every module, as `len` is. */
bool python_is_builtin(Str name);
