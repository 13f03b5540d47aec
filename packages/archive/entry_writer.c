#include "packages/archive/entry_writer.h"

#include "support/console.h"
#include "support/file.h"
#include "support/path.h"

#include <fcntl.h>

enum { BUFFER_SIZE = 256 * 1024, SNIFF_SIZE = 512, PROGRESS_STEP = 4 << 20 };

EntryWriter entry_writer_new(Str root, const char *input) {
    return (EntryWriter){.root = root,
                         .label = str_intern(path_basename(input)),
                         .buffer = memory_zeroed(BUFFER_SIZE, 1)};
}

void entry_writer_free(EntryWriter *writer) {
    memory_release(&writer->buffer);
    console_progress_clear();
}

Error *entry_writer_count(EntryWriter *writer, const ArchiveEntry *entry, Str name) {
    if (path_below(path_normalize(entry->name), ".."))
        return error_new("the entry %s lies outside the archive", entry->name);
    TRY(quota_count_file(&writer->quota, name));
    return quota_count_bytes(&writer->quota, writer->announced = entry->size);
}

Error *entry_writer_peek(EntryWriter *writer, ArchiveReader *reader) {
    return archive_reader_read(reader, writer->buffer, SNIFF_SIZE, &writer->length);
}

static void count_written(EntryWriter *writer, size_t length) {
    size_t steps_before = writer->written / PROGRESS_STEP;
    writer->written += length;
    if (writer->written / PROGRESS_STEP > steps_before)
        console_progress("unpacking %zu MB of %s", writer->written >> 20, writer->label);
}

Error *entry_writer_write(EntryWriter *writer, ArchiveReader *reader, Str name, Str file) {
    size_t length = writer->length;
    Str path = path_join(writer->root, file), failure = str_format("cannot unpack %s", name);
    enum { FLAGS = O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC };
    AUTO(descriptor_close) int output = open(path, FLAGS, 0644);
    if (output < 0 && !folder_create(path_dirname(path)))
        output = open(path, FLAGS, 0644);
    if (output < 0)
        return error_from_errno(failure);
    /* Most files then take one write. */
    size_t more = 0;
    if (length == SNIFF_SIZE)
        TRY(archive_reader_read(reader, writer->buffer + length, BUFFER_SIZE - length, &more));
    length += more;
    for (uint64_t size = length; length; size += length) {
        if (size > writer->announced) {
            TRY(quota_count_bytes(&writer->quota, size - writer->announced));
            writer->announced = size;
        }
        Text block = {.bytes = writer->buffer, .length = length};
        TRY(file_write_descriptor(output, failure, &block));
        count_written(writer, length);
        TRY(archive_reader_read(reader, writer->buffer, BUFFER_SIZE, &length));
    }
    return NULL;
}
