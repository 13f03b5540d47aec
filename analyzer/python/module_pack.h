/* A module as bytes, in the state that reading its Python files leaves it in, before anything is
 * linked. Only the same build can unpack them. Internal to this folder. */
#pragma once

#include "analyzer/python/codebase.h"
#include "support/text.h"

/* Replaces `packed`. The module's classes are the codebase's class_scopes from `first_class` on. */
void module_pack(Codebase *codebase, Module *module, size_t first_class, Text *packed);

/* Does what reading the module's files would. `packed` must be intact. */
void module_unpack(Codebase *codebase, Module *module, const Text *packed);
