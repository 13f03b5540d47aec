#include "packages/metadata.h"

#include "support/file.h"
#include "support/path.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <jansson.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

static Identity identity_from(const char *package, const char *version) {
    if (!package || !*package || !version || !*version)
        return (Identity){0};
    return (Identity){str_intern(package), str_intern(version)};
}

bool is_metadata_file(const char *path) {
    return ends_with(path, "info/index.json") || ends_with(path, "DEBIAN/control") ||
           ends_with(path, ".dist-info/METADATA") || str_equal(path_basename(path), "PKG-INFO");
}

Str read_metadata(const char *folder, const char *name) {
    AUTO(text_free) Text content = {0};
    Str path = path_join(folder, name);
    if (!file_is_regular(path) || file_read_text(path, &content))
        return str_intern("");
    return text_intern(&content);
}

void metadata_values(const char *text, const char *key, StrVec *values) {
    for (const char *line = text, *end; *line && *line != '\n'; line = end + (*end == '\n')) {
        end = strchrnul(line, '\n');
        if (strncasecmp(line, key, strlen(key)) == 0)
            VEC_PUSH(values, str_trimmed(line + strlen(key), end));
    }
}

static Str first_value(const char *text, const char *key) {
    AUTO_VEC StrVec values = {0};
    metadata_values(text, key, &values);
    return values.count ? values.items[0] : NULL;
}

/* The first word of the value. */
static Str field_value(const char *text, const char *key) {
    Str value = first_value(text, key);
    return value ? str_before(value, " \t") : NULL;
}

Str python_metadata_requirements(const char *text, StrVec *requirements) {
    metadata_values(text, "Requires-Dist:", requirements);
    Str python = first_value(text, "Requires-Python:");
    return python && *python ? python : NULL;
}

void conda_metadata_requirements(const json_t *index, StrVec *requirements) {
    const json_t *depends = json_object_get(index, "depends");
    for (size_t i = 0; i < json_array_size(depends); i++)
        if (json_is_string(json_array_get(depends, i)))
            VEC_PUSH(requirements, str_intern(json_string_value(json_array_get(depends, i))));
}

Identity identity_of_python_metadata(const char *text) {
    Str name = field_value(text, "Name:");
    return identity_from(name ? pypi_normal_name(name) : NULL, field_value(text, "Version:"));
}

static Identity conda_identity(const char *folder) {
    json_t *index = json_loads(read_metadata(folder, "info/index.json"), 0, NULL);
    Identity identity = identity_from(json_string_value(json_object_get(index, "name")),
                                      json_string_value(json_object_get(index, "version")));
    json_decref(index);
    return identity;
}

static Identity debian_identity(const char *folder) {
    Str control = read_metadata(folder, "DEBIAN/control");
    return identity_from(field_value(control, "Package:"), field_value(control, "Version:"));
}

/* The text of the folder's one METADATA; "" if there are several, as in site-packages. */
static Str wheel_metadata(const char *folder) {
    AUTO_VEC StrVec entries = {0};
    folder_list(folder, &entries);
    Str found = NULL;
    FOR_EACH (entry, entries) {
        if (!ends_with(*entry, ".dist-info"))
            continue;
        if (found)
            return str_intern("");
        found = path_join(folder, *entry);
    }
    return found ? read_metadata(found, "METADATA") : str_intern("");
}

ReleaseRequirements requirements_of_folder(const char *folder, Arena *arena) {
    AUTO_VEC StrVec items = {0};
    if (conda_identity(folder).package) {
        json_t *index = json_loads(read_metadata(folder, "info/index.json"), 0, NULL);
        conda_metadata_requirements(index, &items);
        json_decref(index);
        return requirements_of(true, NULL, &items, arena);
    }
    Str wheel = wheel_metadata(folder);
    Str python =
        python_metadata_requirements(*wheel ? wheel : read_metadata(folder, "PKG-INFO"), &items);
    /* An older source distribution lists none, whatever it requires. */
    return *wheel || items.count ? requirements_of(false, python, &items, arena)
                                 : (ReleaseRequirements){0};
}

Identity identity_of_folder(const char *folder) {
    Identity identity = conda_identity(folder);
    if (!identity.package)
        identity = debian_identity(folder);
    if (!identity.package)
        identity = identity_of_python_metadata(wheel_metadata(folder));
    return identity.package ? identity
                            : identity_of_python_metadata(read_metadata(folder, "PKG-INFO"));
}

/* An rpm is a lead, a signature header padded to 8 bytes, the main header and the payload. Each
 * header is this struct, then `count` index entries, then `size` bytes of values; all
 * big-endian. */
typedef struct RpmHeader {
    uint32_t magic, reserved, count, size;
} RpmHeader;

typedef struct RpmIndexEntry {
    uint32_t tag, type, offset, count;
} RpmIndexEntry;

enum { RPM_LEAD_SIZE = 96, RPM_NAME = 1000, RPM_VERSION = 1001, RPM_RELEASE = 1002 };

static bool read_rpm_header(int file, off_t start, RpmHeader *header) {
    if (pread(file, header, sizeof *header, start) != sizeof *header)
        return false;
    header->count = ntohl(header->count);
    header->size = ntohl(header->size);
    return ntohl(header->magic) == 0x8EADE801;
}

static off_t rpm_entry_position(off_t start, uint32_t index) {
    return start + (off_t)sizeof(RpmHeader) + (off_t)sizeof(RpmIndexEntry) * index;
}

static Str rpm_string(int file, off_t start, const RpmHeader *header, uint32_t tag) {
    RpmIndexEntry entry;
    for (uint32_t i = 0; i < header->count; i++) {
        if (pread(file, &entry, sizeof entry, rpm_entry_position(start, i)) != sizeof entry)
            return NULL;
        if (ntohl(entry.tag) != tag)
            continue;
        char value[256] = "";
        off_t position = rpm_entry_position(start, header->count) + ntohl(entry.offset);
        return pread(file, value, sizeof value - 1, position) > 0 ? str_intern(value) : NULL;
    }
    return NULL;
}

Identity identity_of_rpm(const char *path) {
    AUTO(descriptor_close) int file = open(path, O_RDONLY | O_CLOEXEC);
    RpmHeader header;
    if (file < 0 || !read_rpm_header(file, RPM_LEAD_SIZE, &header))
        return (Identity){0};
    off_t start = (rpm_entry_position(RPM_LEAD_SIZE, header.count) + header.size + 7) / 8 * 8;
    if (!read_rpm_header(file, start, &header))
        return (Identity){0};
    Str version = rpm_string(file, start, &header, RPM_VERSION);
    Str release = rpm_string(file, start, &header, RPM_RELEASE);
    return identity_from(rpm_string(file, start, &header, RPM_NAME),
                         version && release ? str_format("%s-%s", version, release) : version);
}

static Str without_archive_extensions(Str name) {
    for (const char *extension;
         word_in(extension = path_extension(name), ".tar .gz .bz2 .xz .zst .lz .lz4 .lzma .tgz "
                                                   ".tbz2 .txz .zip .whl .conda .deb .rpm");)
        name = str_intern_n(name, (size_t)(extension - name));
    return name;
}

/* Takes "2.27.3-1" and "1.0-rc2" whole, but not what follows in "1.0-linux" or "1.0+cuda12". */
static size_t version_length(const char *version) {
    const char *end = version + strcspn(version, "-_+ ");
    if (*end == '-' && (is_digit(end[1]) || starts_with(end, "-rc") || starts_with(end, "-alpha") ||
                        starts_with(end, "-beta")))
        end += 1 + strcspn(end + 1, "-_+ ");
    return (size_t)(end - version);
}

Identity identity_of_name(const char *name) {
    Str stem = without_archive_extensions(str_intern(name));
    for (const char *separator = stem; (separator = strpbrk(separator, "-_")); separator++) {
        const char *version = separator + 1 + (separator[1] == 'v');
        size_t digits = strspn(version, "0123456789");
        /* A bare number is a version only at the end, and not in "x86_64". */
        if (digits && (version[digits] == '.' || (!version[digits] && *separator == '-')))
            return identity_from(str_intern_n(stem, (size_t)(separator - stem)),
                                 str_intern_n(version, version_length(version)));
    }
    return (Identity){0};
}
