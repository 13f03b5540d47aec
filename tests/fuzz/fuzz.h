/* What the fuzz targets share; see docs/fuzzing.md. */
#pragma once

#include "packages/inventory.h"
#include "support/text.h"

#include <stdint.h>

/* Each target defines this. */
void fuzz(const char *bytes, size_t size);

/* What libFuzzer and the replay program call. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail("%s", #condition))
__attribute__((noreturn)) PRINTF_LIKE(1) void fuzz_fail(const char *format, ...);
void require_success(const Error *error);

/* What is left of an input whose parts are separated by lines of "--8<--". */
typedef struct Parts {
    const char *at, *end;
} Parts;

/* Empty after the last. It has no room to spare, so that ASan sees a read past its NUL. */
Text parts_next(Parts *parts);

/* A scratch folder that lasts as long as the process. */
Str fuzz_folder(void);

/* Writes the next part to a file of that folder. */
InputFile parts_next_file(Parts *parts, FileRole role, const char *name);
InputFile fuzz_file(const Text *content, FileRole role, const char *name);

/* The finished snapshot must come back from its text form, and from its packed form, unchanged. */
void require_round_trip(const Snapshot *snapshot);
