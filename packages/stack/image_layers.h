/* Reads an image's layers in any order, and then stacks them. */
#pragma once

#include "packages/archive/entry_writer.h"
#include "signatures/model/snapshot.h"

typedef struct LayerEntry {
    EntryType type;
    Str name;   /* relative to the image's top */
    Str target; /* of a link as written; of a file, where it is stored, or NULL if it is of no use
                 */
} LayerEntry;

typedef VEC(LayerEntry) Layer;

/* Lists a layer's entries, and stores the files that are of use under the writer's root. */
MUST_CHECK Error *layer_read(ArchiveReader *reader, EntryWriter *writer, Layer *layer);

/* Applies the layers, lowest first, to the empty folder `root`. Afterwards every link is relative
 * and leads to a file inside it. */
MUST_CHECK Error *layers_apply(const Layer *const *layers, size_t count, Str root, GapVec *gaps);
