/* A release's compiled files that the loader never sees: static libraries, object files, GPU
 * modules, and libraries for other systems. */
#pragma once

#include "packages/inventory.h"

/* Adds each of the inventory's `unlinked_files` as libraries_read does, with the flag ARCHIVE. A
 * file in a foreign format is only an unread part. */
MUST_CHECK Error *unlinked_files_read(const Inventory *inventory, Snapshot *snapshot);
