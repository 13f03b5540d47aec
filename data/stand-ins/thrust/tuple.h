/* Stands in for Thrust's header. */
#pragma once

#include <tuple>

namespace thrust {
using std::get;
using std::make_tuple;
using std::tuple;
} // namespace thrust
