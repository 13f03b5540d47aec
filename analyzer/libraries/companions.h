/* Finds the libraries that a release ships for its own use: companions and plugins. */
#pragma once

#include "packages/inventory.h"
#include "signatures/model/snapshot.h"

/* Adds to `found` the name of each shared library of which the headers declare nothing, and that a
 * library with a declared API loads. `mentioned` is as for public_api_mark. */
void companions_find(const Snapshot *snapshot, const Inventory *inventory, const Map *mentioned,
                     Map *found);
