/* Maps the file names in findings to paths that editors and code hosts can open. */
#pragma once

#include "packages/inventory.h"

/* Maps every trailing sub-path of each input file to the file's path relative to the top of the
 * checkout, or to the working folder if there is no checkout. Skips files that were unpacked or lie
 * outside that folder. */
void inventory_locate(const Inventory *inventory, Map *paths);

/* Makes `path` relative to the top of the current checkout. Returns it unchanged if it is
 * outside. */
Str locate_in_checkout(Str path);
