/* Wheels, through the user's pip. */
#pragma once

#include "analyzer/input/registry/download.h"
#include "support/error.h"

/* A FetchFunction (cache.h). */
MUST_CHECK Error *pypi_fetch(const ReleaseSpec *spec, Str scratch, Download *download);
