#include "signatures/model/library_name.h"

#include "support/path.h"

#include <string.h>

enum { HASH_LENGTH = 8 };

/* The last ".so" that ends the name or precedes a version; NULL if there is none. */
static const char *find_extension(const char *name) {
    const char *found = NULL;
    for (const char *at = name; (at = strstr(at, ".so")); at++)
        if (at > name && (!at[3] || at[3] == '.' || at[3] == '-'))
            found = at;
    return found;
}

static bool consists_of(const char *text, size_t length, const char *characters) {
    return length > 0 && strspn(text, characters) >= length;
}

static bool is_python_tag(const char *tag) {
    return starts_with(tag, ".cpython-") || starts_with(tag, ".abi3") ||
           starts_with(tag, ".pypy") || starts_with(tag, ".graalpy");
}

/* A bundled copy's hash goes before the first dot: libopenblas-r0-2d23e62b.3.17.so. */
static bool is_hash(const char *suffix, size_t length) {
    return length >= HASH_LENGTH && consists_of(suffix, HASH_LENGTH, "0123456789abcdef") &&
           (length == HASH_LENGTH || suffix[HASH_LENGTH] == '.');
}

/* Whether a stem's last part is a version (-1.2) or a hash. */
static bool is_build_suffix(const char *suffix, size_t length) {
    return is_hash(suffix, length) ||
           (consists_of(suffix, length, "0123456789.") && is_digit(*suffix));
}

/* Some projects' own bundling scripts put the hash after a dot: libz.37eba27a.so.1. */
static bool ends_in_dotted_hash(const char *stem, size_t length) {
    return length > HASH_LENGTH + 1 && stem[length - HASH_LENGTH - 1] == '.' &&
           is_hash(stem + length - HASH_LENGTH, HASH_LENGTH);
}

static size_t without_suffixes(const char *stem, size_t length) {
    for (size_t i = 1; i < length; i++)
        if (is_python_tag(stem + i))
            return i;
    length -= ends_in_dotted_hash(stem, length) ? HASH_LENGTH + 1 : 0;
    for (;;) {
        const char *dash = memrchr(stem, '-', length);
        if (!dash || dash == stem || !is_build_suffix(dash + 1, length - (size_t)(dash + 1 - stem)))
            return length;
        length = (size_t)(dash - stem);
    }
}

Str library_name(const char *soname_or_file) {
    const char *name = path_basename(soname_or_file);
    bool is_archive = str_equal(path_extension(name), ".a");
    const char *extension = is_archive ? path_extension(name) : find_extension(name);
    if (!extension)
        return str_intern(name);
    return str_format("%.*s%s", (int)without_suffixes(name, (size_t)(extension - name)), name,
                      is_archive ? ".a" : ".so");
}

Str shared_name_of_archive(Str archive) {
    int stem = (int)str_length(archive) - (int)strlen(".a");
    return ends_with(archive, ".a") ? str_format("%.*s.so", stem, archive) : NULL;
}

bool library_is_bundled(const char *file) {
    const char *name = path_basename(file), *extension = find_extension(name);
    size_t length = extension ? (size_t)(extension - name) : 0;
    const char *separator = memrchr(name, '-', length);
    if (!separator || !is_hash(separator + 1, (size_t)(extension - separator - 1)))
        separator = ends_in_dotted_hash(name, length) ? extension - HASH_LENGTH - 1 : NULL;
    /* Digits alone may be a date, except in auditwheel's folder. */
    return separator &&
           (!consists_of(separator + 1, HASH_LENGTH, "0123456789") || strstr(file, ".libs/"));
}
