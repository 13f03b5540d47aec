/* Writes the entries of one input's archives to files, within the limits. */
#pragma once

#include "packages/archive/archive_reader.h"
#include "packages/quota.h"

typedef struct EntryWriter {
    Str root, label;
    char *buffer;
    size_t length; /* of what entry_writer_peek put in the buffer */
    size_t written;
    Quota quota;
    uint64_t announced; /* bytes of the current entry already counted in `quota` */
} EntryWriter;

/* `input` names the archive in the progress line. */
EntryWriter entry_writer_new(Str root, const char *input);
void entry_writer_free(EntryWriter *writer);

/* Call for every entry, written or not. Fails past a limit, or if it climbs out of the archive. */
MUST_CHECK Error *entry_writer_count(EntryWriter *writer, const ArchiveEntry *entry, Str name);

/* Reads the first bytes of the current entry. */
MUST_CHECK Error *entry_writer_peek(EntryWriter *writer, ArchiveReader *reader);

/* Writes those and the rest to `file`, relative to the root. `name` is for errors. */
MUST_CHECK Error *entry_writer_write(EntryWriter *writer, ArchiveReader *reader, Str name,
                                     Str file);
