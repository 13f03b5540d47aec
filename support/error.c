#include "support/error.h"

#include "support/arena.h"

#include <errno.h>
#include <string.h>

static Arena errors;

static Error *make(ErrorCode code, const char *subject, const char *cause) {
    Error error = {.code = code, .subject = str_intern(subject), .cause = str_intern(cause)};
    error.message = subject ? str_format("%s: %s", subject, cause) : error.cause;
    Error *kept = arena_alloc(&errors, sizeof *kept);
    *kept = error;
    return kept;
}

Error *error_new(const char *format, ...) {
    AUTO(text_free) Text cause = {0};
    TEXT_PRINT_ARGUMENTS(&cause, format);
    return make(ERROR_INPUT, NULL, text_string(&cause));
}

Error *error_about(const char *subject, const char *format, ...) {
    AUTO(text_free) Text cause = {0};
    TEXT_PRINT_ARGUMENTS(&cause, format);
    return make(ERROR_INPUT, subject, text_string(&cause));
}

Error *error_coded(ErrorCode code, const char *format, ...) {
    AUTO(text_free) Text cause = {0};
    TEXT_PRINT_ARGUMENTS(&cause, format);
    return make(code, NULL, text_string(&cause));
}

static ErrorCode code_of_errno(int number) {
    switch (number) {
    case EDQUOT:
    case EFBIG:
    case ENOSPC:
        return ERROR_NO_ROOM;
    case EACCES:
    case EAGAIN:
    case ECHILD:
    case EIO:
    case EMFILE:
    case ENFILE:
    case ENOMEM:
    case EROFS:
    case ESTALE:
        return ERROR_SYSTEM;
    default:
        return ERROR_INPUT;
    }
}

Error *error_from_errno(const char *subject) {
    int number = errno;
    return make(code_of_errno(number), subject, strerror(number));
}

Error *error_in(const char *context, const Error *error) {
    return error ? make(error->code, context, error->message) : NULL;
}

Error *error_as(ErrorCode code, const Error *error) {
    return error ? make(code, error->subject, error->cause) : NULL;
}

Error *error_with_subject(const char *subject, const Error *error) {
    return make(error->code, subject, error->cause);
}

bool error_is_temporary(const Error *error) {
    return error->code == ERROR_NETWORK || error->code == ERROR_NO_ROOM ||
           error->code == ERROR_SYSTEM;
}

/* Format: one byte for the code, then the subject, a NUL and the cause. */
void error_pack(const Error *error, Text *out) {
    text_add_char(out, (char)error->code);
    text_add(out, error->subject ? error->subject : "");
    text_add_char(out, '\0');
    text_add(out, error->cause);
}

Error *error_unpack(const Text *packed) {
    const char *end = packed->length ? memchr(packed->bytes + 1, '\0', packed->length - 1) : NULL;
    if (!end)
        return error_coded(ERROR_SYSTEM, "a worker failed before it could say why");
    const char *subject = packed->bytes + 1;
    return make((ErrorCode)packed->bytes[0], *subject ? subject : NULL, end + 1);
}
