/* Converts what a module's initialisation left behind to entities. */
#pragma once

#include "analyzer/extensions/objects.h"
#include "signatures/model/snapshot.h"

/* Adds the module, and all that can be reached from it by name. */
void emit_module(Runtime *runtime, Object *module, Snapshot *found);
