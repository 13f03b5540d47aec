#include "signatures/model/python/path.h"

#include "support/text.h"

#include <string.h>

const char *python_leaf(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot ? dot + 1 : path;
}

Str python_parent(Str path) {
    const char *dot = strrchr(path, '.');
    return dot ? str_intern_n(path, (size_t)(dot - path)) : NULL;
}

/* Valid until the next call. */
static const Text *joined(Str parent, const char *leaf) {
    static Text path;
    size_t start = str_length(parent) + 1, length = strlen(leaf);
    path.length = 0;
    char *bytes = memcpy(text_room(&path, start + length), parent, start);
    bytes[start - 1] = '.';
    memcpy(bytes + start, leaf, length + 1);
    path.length = start + length;
    return &path;
}

Str python_absolute(Str package, Str written) {
    size_t dots = strspn(written, ".");
    for (size_t i = 1; package && i < dots; i++)
        package = python_parent(package);
    if (!dots || !package)
        return written;
    return written[dots] ? python_join(package, written + dots) : package;
}

Str python_join(Str parent, const char *leaf) {
    return text_intern(joined(parent, leaf));
}

void python_join_soon(Str parent, const char *leaf) {
    const Text *path = joined(parent, leaf);
    str_prefetch(path->bytes, path->length);
}

Str python_join_known(Str parent, const char *leaf) {
    const Text *path = joined(parent, leaf);
    return str_find(path->bytes, path->length);
}

Str python_top(const char *path) {
    return str_before(path, ".");
}

bool python_name_is_private(const char *name) {
    return *name == '_' && !(starts_with(name, "__") && ends_with(name, "__"));
}

bool python_path_is_shorter(Str path, Str other) {
    int order = ORDER_OF(count_char(path, '.'), count_char(other, '.'));
    order = order ? order : ORDER_OF(str_length(path), str_length(other));
    return (order ? order : strcmp(path, other)) < 0;
}
