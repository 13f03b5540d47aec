#include "packages/stack/pins.h"

#include "packages/file_kind.h"
#include "packages/stack/pin_formats.h"
#include "support/encoding.h"
#include "support/file.h"
#include "support/path.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { HEAD_SIZE = 16384 };

static bool named_like_lock(const char *path) {
    const char *name = path_basename(path);
    return str_equal(name, "uv.lock") || (starts_with(name, "pylock.") && ends_with(name, ".toml"));
}

bool names_pins(const char *path) {
    if (!file_is_regular(path) || named_like_python(path) || named_like_header(path))
        return false;
    if (named_like_lock(path) ||
        (starts_with(path_basename(path), "requirements") && ends_with(path, ".txt")))
        return true;
    char bytes[HEAD_SIZE];
    AUTO(descriptor_close) int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = file < 0 ? -1 : read(file, bytes, sizeof bytes);
    AUTO(text_free) Text head = {0};
    text_add_n(&head, bytes, length > 0 ? (size_t)length : 0);
    encoding_clean(&head);
    const char *text = text_string(&head), *last = strrchr(text, '\n');
    if (strlen(text) != head.length)
        return false;
    if (length == HEAD_SIZE && last)
        text_truncate(&head, (size_t)(last - text));
    return reads_like_lock(text) || reads_like_conda_list(text) || reads_like_requirements(text);
}

Error *pins_read(const char *path, Stack *stack) {
    AUTO(text_free) Text content = {0};
    AUTO(pin_list_free) PinList list = {.stack = stack, .file = str_intern(path)};
    stack->kind = STACK_PINS;
    TRY(file_read_text(path, &content));
    const char *text = text_string(&content);
    if (strlen(text) != content.length)
        return error_about(path, "not text, so it cannot be a file of pins");
    if (named_like_lock(path) || reads_like_lock(text))
        return error_in(path, lock_pins_read(&list, text));
    if (reads_like_conda_list(text))
        conda_pins_read(&list, text);
    else
        requirement_pins_read(&list, text);
    return NULL;
}
