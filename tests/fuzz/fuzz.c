#include "tests/fuzz/fuzz.h"

#include "signatures/model/snapshot_format.h"
#include "signatures/model/snapshot_pack.h"
#include "support/file.h"
#include "support/limits.h"
#include "support/path.h"
#include "support/scratch.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    /* A compressed entry may claim any size up to this limit, which must be below libFuzzer's. */
    require_success(limits_adjust("file-mb=64"));
    fuzz((const char *)bytes, size);
    return 0;
}

void fuzz_fail(const char *format, ...) {
    Text message = {0};
    TEXT_PRINT_ARGUMENTS(&message, format);
    fprintf(stderr, "requirement failed: %s\n", text_string(&message));
    abort();
}

void require_success(const Error *error) {
    if (error)
        fuzz_fail("%s", error->message);
}

Text parts_next(Parts *parts) {
    static const char separator[] = "--8<--\n";
    const char *end =
        memmem(parts->at, (size_t)(parts->end - parts->at), separator, strlen(separator));
    size_t length = (size_t)((end ? end : parts->end) - parts->at);
    Text part = {memcpy(memory_zeroed(length + 1, 1), parts->at, length), length, length + 1};
    parts->at = end ? end + strlen(separator) : parts->end;
    return part;
}

Str fuzz_folder(void) {
    static Str folder;
    if (!folder)
        require_success(scratch_create(NULL, &folder));
    return folder;
}

InputFile fuzz_file(const Text *content, FileRole role, const char *name) {
    static Map known;
    Str path = path_join(fuzz_folder(), name);
    if (map_add(&known, path))
        require_success(folder_create(path_dirname(path)));
    /* Not file_write: some file systems flush a file that is replaced or emptied. */
    AUTO(descriptor_close) int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    require_success(file_write_descriptor(descriptor, path, content));
    REQUIRE(ftruncate(descriptor, (off_t)content->length) == 0);
    return (InputFile){role, path, str_intern(name), .origin = fuzz_folder()};
}

InputFile parts_next_file(Parts *parts, FileRole role, const char *name) {
    AUTO(text_free) Text part = parts_next(parts);
    return fuzz_file(&part, role, name);
}

static void require_same(const Snapshot *original, const Snapshot *copy, const Text *written) {
    REQUIRE(copy->entities.count == original->entities.count);
    for (size_t i = 0; i < original->entities.count; i++) {
        const Entity *before = &original->entities.items[i], *after = &copy->entities.items[i];
        if (entity_compare_keys(before, after) || !entity_equal(before, after))
            fuzz_fail("%s comes back changed from:\n%s", before->name, written->bytes);
    }
    AUTO(text_free) Text again = {0};
    snapshot_write(copy, &again);
    REQUIRE(str_equal(written->bytes, again.bytes));
}

void require_round_trip(const Snapshot *snapshot) {
    AUTO(text_free) Text written = {0}, packed = {0};
    AUTO(snapshot_free) Snapshot parsed = {0}, unpacked = {0};
    snapshot_write(snapshot, &written);
    const Error *error = snapshot_parse(written.bytes, written.length, &parsed);
    if (error)
        fuzz_fail("%s, in:\n%s", error->message, written.bytes);
    require_same(snapshot, &parsed, &written);
    snapshot_pack(snapshot, &packed);
    require_success(snapshot_unpack(&packed, &unpacked));
    require_same(snapshot, &unpacked, &written);
}
