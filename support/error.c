#include "support/error.h"

#include "support/arena.h"
#include "support/text.h"

#include <errno.h>
#include <string.h>

static Arena errors;

Error *error_new(const char *format, ...) {
    AUTO(text_free) Text message = {0};
    TEXT_PRINT_ARGUMENTS(&message, format);
    Error *error = arena_alloc(&errors, sizeof *error);
    error->message = text_intern(&message);
    return error;
}

Error *error_from_errno(const char *path) {
    return error_new("%s: %s", path, strerror(errno));
}

Error *error_in(const char *context, const Error *error) {
    return error ? error_new("%s: %s", context, error->message) : NULL;
}
