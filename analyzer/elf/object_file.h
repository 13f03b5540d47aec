/* Reads the symbols of code that is not linked yet: an object file, or each member of a static
 * archive. */
#pragma once

#include "analyzer/elf/dynamic.h"

/* `object` starts at `base` in the open file. */
typedef void ObjectVisitor(void *context, const ElfFile *object, int descriptor, uint64_t base);

/* Fills `linkable->symbols` with what the file defines, and what it imports from elsewhere, each
 * name once. A hidden definition is PRIVATE. Fails if any member is not plain ELF code; the error
 * does not name the file. */
MUST_CHECK Error *object_file_read(const char *path, Dynamic *linkable, ObjectVisitor *visit,
                                   void *context);
