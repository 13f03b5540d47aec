/* Dotted paths, such as "package.module.Class.method". */
#pragma once

#include "support/str.h"

/* The parts of "parent.leaf"; a top-level name has no parent. */
Str python_parent(Str path);
const char *python_leaf(const char *path);
Str python_join(Str parent, const char *leaf);

/* Makes a python_join that soon follows faster; see str_prefetch. */
void python_join_soon(Str parent, const char *leaf);

/* As python_join, but NULL unless the path is interned already. */
Str python_join_known(Str parent, const char *leaf);

/* What `written`, which may start with dots, means in `package`; itself if it climbs too far. */
Str python_absolute(Str package, Str written);

/* "a" for "a.b.c". */
Str python_top(const char *path);

/* One leading underscore or more, but not "__dunder__". */
bool python_name_is_private(const char *name);

/* Whether `path` has fewer parts, else fewer characters, else sorts first. */
bool python_path_is_shorter(Str path, Str other);
