/* Where the files that findings name are, for editors and code hosts. */
#pragma once

#include "analyzer/input/inventory.h"

/*
 * Maps each name by which a finding may know a file to its path from the top of the checkout, or
 * from the working folder outside one. Files that were unpacked or lie elsewhere are left out.
 */
void inventory_locate(const Inventory *inventory, Map *paths);

/* A path from the working folder, as one from the top of the checkout; itself if it is in none. */
Str locate_in_checkout(Str path);
