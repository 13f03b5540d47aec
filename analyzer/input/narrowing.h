/* --path: only some folders of an input count. */
#pragma once

#include "support/str.h"

/*
 * The end of `name` below the deepest of `paths` that holds it, or NULL if none does. Both are
 * relative to the top of an input. Without paths, all of `name`.
 */
const char *narrowed_name(StrList paths, const char *name);
