/* The setting "headers: @installed", by which each side of a check takes its public headers from
 * its own build scripts. A list in the configuration would miss those that are installed later. */
#pragma once

#include "support/error.h"

#define INSTALLED_HEADERS "@installed"

/* Appends values for --header to each list. The project is in the folder `top`. `old` stays empty
 * for a baseline that is no source tree, such as a package, whose headers are all installed. */
MUST_CHECK Error *installed_headers_find(Str top, StrList baseline, StrVec *old, StrVec *new);
