#include "packages/registry/wheels.h"

#include "signatures/versions/package_name.h"
#include "support/text.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

void wheel_index_free(WheelIndex *index) {
    VEC_FREE(&index->wheels);
    VEC_FREE(&index->versions);
    VEC_FREE(&index->sources);
}

static Str first_tag(const char *tags) {
    return str_before(tags, ".");
}

static Str decode(const char *text, const char *escape, char meaning) {
    const char *found = strcasestr(text, escape);
    return found
               ? str_format("%.*s%c%s", (int)(found - text), text, meaning, found + strlen(escape))
               : str_intern(text);
}

/* URLs percent-encode the '!' of an epoch and the '+' of a local version. */
static Str decode_version(const char *version) {
    return decode(decode(version, "%21", '!'), "%2B", '+');
}

bool wheel_parse(const char *file_name, Wheel *wheel) {
    AUTO(text_free) Text copy = {0};
    text_add(&copy, file_name);
    const char *parts[6];
    size_t count = 0;
    char *rest = copy.bytes;
    while (rest && count < COUNT_OF(parts))
        parts[count++] = strsep(&rest, "-");
    if (rest || count < 5)
        return false;
    for (size_t i = 1; i < count; i++) /* add_scanned leaves the name out */
        if (!*parts[i])
            return false;
    *wheel = (Wheel){.name = pypi_normal_name(parts[0]),
                     .version = decode_version(parts[1]),
                     .python = first_tag(parts[count - 3]),
                     .abi = first_tag(parts[count - 2]),
                     .platform = first_tag(parts[count - 1])};
    return true;
}

static bool is_file_name_char(char c) {
    return is_letter(c) || is_digit(c) || (c && strchr("._-+!%", c));
}

/* The length of `name`, in any spelling and with the dash before a version, at `text`; else 0. */
static size_t name_length_at(const char *text, const char *end, Str name) {
    const char *at = text;
    for (; *name && at < end; name++, at++)
        if (*name == '-' ? !*at || !strchr("-_.", *at) : tolower((unsigned char)*at) != *name)
            return 0;
    return end - at > 1 && *at == '-' && is_digit(at[1]) ? (size_t)(at - text) + 1 : 0;
}

static void add_wheel_once(WheelIndex *index, const Wheel *wheel) {
    FOR_EACH (other, index->wheels)
        if (other->version == wheel->version && other->python == wheel->python &&
            other->abi == wheel->abi && other->platform == wheel->platform)
            return;
    VEC_PUSH(&index->wheels, *wheel);
}

/* `rest` follows the name and its dash, and may run on past the file name's end. */
static void add_scanned(WheelIndex *index, Str name, const char *rest) {
    const char *wheel_end = strstr(rest, ".whl"), *source_end = strstr(rest, ".tar.gz");
    Wheel wheel;
    if (source_end && (!wheel_end || source_end < wheel_end)) {
        VEC_PUSH(&index->sources, decode_version(str_intern_n(rest, (size_t)(source_end - rest))));
    } else if (wheel_end &&
               wheel_parse(str_format("-%.*s", (int)(wheel_end - rest), rest), &wheel)) {
        wheel.name = name;
        add_wheel_once(index, &wheel);
    }
}

void wheel_index_scan(WheelIndex *index, Str name, const char *bytes, size_t length,
                      bool is_packed) {
    for (size_t at = 0; at < length; at++) {
        size_t skipped = name_length_at(bytes + at, bytes + length, name), size = 0;
        if (!skipped || (at && !is_packed && is_file_name_char(bytes[at - 1])))
            continue;
        char rest[NAME_MAX + 1] = "";
        for (at += skipped;
             size < NAME_MAX && at + size < length && is_file_name_char(bytes[at + size]); size++)
            rest[size] = bytes[at + size];
        add_scanned(index, name, rest);
    }
}

static bool fits_python(const Wheel *wheel, Str python) {
    if (!python || starts_with(wheel->python, "py"))
        return true;
    int order = strverscmp(wheel->python, str_format("cp%s", python));
    return order == 0 || (order < 0 && str_equal(wheel->abi, "abi3"));
}

static bool is_pure(const Wheel *wheel) {
    return str_equal(wheel->platform, "any");
}

static bool is_for_macos(const Wheel *wheel) {
    return starts_with(wheel->platform, "macosx");
}

static bool is_for_linux(const Wheel *wheel, BuildTarget target) {
    return strstr(wheel->platform, "linux") &&
           ends_with(wheel->platform, target_architecture(target));
}

bool wheel_fits(const Wheel *wheel, BuildTarget target) {
    if (target.is_source_only)
        return is_pure(wheel) || is_for_macos(wheel) || strstr(wheel->platform, "linux");
    return fits_python(wheel, target.python) && (is_pure(wheel) || is_for_linux(wheel, target));
}

bool wheel_is_ordinary(const Wheel *wheel) {
    return !starts_with(wheel->platform, "musl") && !ends_with(wheel->abi, "t");
}

Str wheel_comparable_version(const char *version, bool keep_local) {
    size_t length = strcspn(version, "+");
    const char *local = keep_local ? version + length : "";
    while (length > 2 && starts_with(version + length - 2, ".0"))
        length -= 2;
    return str_format("%.*s%s", (int)length, version, local);
}

/* Indexes need not give sizes. macOS builds have no GPU code and borrow the system's libraries. */
static int likely_size(const Wheel *wheel, BuildTarget target) {
    if (is_pure(wheel))
        return 0;
    if (is_for_macos(wheel))
        return ends_with(wheel->platform, "arm64")    ? 1
               : ends_with(wheel->platform, "x86_64") ? 2
                                                      : 3;
    return is_for_linux(wheel, target) ? 4 : 5;
}

/* The client's own choice, unless the target names another. Then glibc before musl, CPython before
 * others, the usual ABI before free-threaded, and the newest Python. */
static bool is_better(const Wheel *wheel, const Wheel *other, BuildTarget target) {
    int order = other->is_yanked - wheel->is_yanked;
    if (!order && target.is_source_only)
        order = likely_size(other, target) - likely_size(wheel, target);
    if (!order && !target.architecture && !target.python)
        order = wheel->is_native - other->is_native;
    if (!order)
        order = starts_with(other->platform, "musl") - starts_with(wheel->platform, "musl");
    if (!order)
        order = starts_with(wheel->python, "cp") - starts_with(other->python, "cp");
    if (!order)
        order = ends_with(other->abi, "t") - ends_with(wheel->abi, "t");
    if (!order)
        order = strverscmp(wheel->python, other->python);
    /* Builds for a newer macOS leave more to the system. */
    if (!order && is_for_macos(wheel))
        order = strverscmp(wheel->platform, other->platform);
    return order > 0;
}

const Wheel *wheels_choose(const WheelVec *wheels, Str version, BuildTarget target) {
    bool local = strchr(version, '+');
    Str wanted = wheel_comparable_version(version, local), last = NULL;
    bool is_wanted = false;
    const Wheel *best = NULL;
    FOR_EACH (wheel, *wheels) {
        if (wheel->version != last)
            is_wanted = wheel_comparable_version(last = wheel->version, local) == wanted;
        if (is_wanted && wheel_fits(wheel, target) && (!best || is_better(wheel, best, target)))
            best = wheel;
    }
    return best;
}
