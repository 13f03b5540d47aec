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

/* How one version of Python differs from the others. */
typedef struct StandardChange {
    Str path;        /* the outermost module or attribute that came or went; NULL if none did */
    unsigned minor;  /* the Python in which it did */
    bool is_lacking; /* in the version that was asked about */
} StandardChange;

/* For a path in the standard library of Python 3.`minor`. */
StandardChange python_standard_change(Str path, unsigned minor);

/* Whether the module is in the standard library of another operating system only. */
bool python_is_of_other_system(Str module);

/* Whether a distribution's Python may come without this standard module. */
bool python_is_packaged_apart(Str module);

/* The requirement that supplies a module whose name does not tell, as "pillow" for PIL; or NULL. */
Str python_module_provider(Str module);
