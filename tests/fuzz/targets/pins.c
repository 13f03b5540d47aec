/* The parts are a file of pins of any kind, and more.txt and .python-version beside it. */
#include "packages/stack/pins.h"
#include "tests/fuzz/fuzz.h"

void fuzz(const char *bytes, size_t size) {
    Parts parts = {bytes, bytes + size};
    Str path = parts_next_file(&parts, FILE_HEADER, "pins").path;
    parts_next_file(&parts, FILE_HEADER, "more.txt");
    parts_next_file(&parts, FILE_HEADER, ".python-version");
    names_pins(path);
    AUTO(stack_free) Stack stack = {0};
    const Error *error = pins_read(path, &stack);
    REQUIRE(!error || starts_with(error->message, path));
    FOR_EACH (pin, stack.packages)
        REQUIRE(pin->package && pin->version && pin->input && pin->pinned_at && !pin->root);
    FOR_EACH (gap, stack.gaps)
        REQUIRE(gap->subject && gap->reason);
}
