/* The signatures that torch's PythonArgParser is built from, as
 * "add(Tensor input, Tensor other, *, Scalar alpha=1)|deprecated". */
#pragma once

#include "analyzer/extensions/objects.h"

/* If a std::vector of such strings lies at the address, adds them to the function as overloads. */
bool torch_parser_read(const Runtime *runtime, Address vector, Object *function);
