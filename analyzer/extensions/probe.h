/* Finds a C function's parameters by following it as far as the call that parses them. */
#pragma once

#include "analyzer/extensions/objects.h"

/* Adds the overloads that it finds to the function. */
void probe_function(Runtime *runtime, const Object *scope, Object *function);

/* Looks at each call of the module's own code during a probe. True if it was the parser. */
bool probe_intercept(Runtime *runtime);
