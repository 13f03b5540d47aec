/* Conda packages, through the user's micromamba, mamba or conda. */
#pragma once

#include "analyzer/input/registry/download.h"
#include "support/error.h"

/* Whether the clients would read a spec that ends so as the path of a package. */
bool conda_takes_for_file(const char *spec);

/* A FetchFunction (cache.h). */
MUST_CHECK Error *conda_fetch(const ReleaseSpec *spec, Str scratch, Download *download);

/* Appends each version of `spec->name` once, with its smallest build that fits `spec`. */
MUST_CHECK Error *conda_list(const ReleaseSpec *spec, Str scratch, OfferVec *offers);
