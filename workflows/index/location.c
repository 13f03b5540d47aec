#include "workflows/index/location.h"

#include "packages/credentials.h"
#include "packages/url.h"
#include "support/file.h"
#include "support/path.h"
#include "workflows/index/http.h"
#include "workflows/index/manifest.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static Str without_manifest(Str text) {
    size_t length = str_length(text);
    if (str_equal(path_basename(text), MANIFEST_NAME))
        length -= strlen(MANIFEST_NAME);
    while (length > 1 && text[length - 1] == '/')
        length--;
    return length ? str_intern_n(text, length) : str_intern(".");
}

static IndexLocation of_folder(Str path) {
    Str folder = without_manifest(path);
    /* What is no folder may be a URL that lost its scheme. */
    return (IndexLocation){folder, NULL,
                           file_is_folder(folder) ? folder : credentials_drop_loosely(folder)};
}

Error *location_parse(const char *text, IndexLocation *location) {
    const char *scheme_end = strstr(text, "://");
    if (!scheme_end) {
        *location = of_folder(str_intern(text));
        return *text ? NULL : error_new("the index's location is empty");
    }
    Str scheme = str_lower(str_intern_n(text, (size_t)(scheme_end - text)));
    const char *rest = scheme_end + strlen("://");
    if (str_equal(scheme, "file")) {
        rest += starts_with(rest, "localhost/") ? strlen("localhost") : 0;
        *location = of_folder(url_decoded(rest));
        return *rest == '/' ? NULL : error_new("an index's file URL must start with file:///");
    }
    if (strpbrk(text, " \t\r\n"))
        return error_new("an index's URL cannot hold white space; write a space as %%20");
    Str shown = without_manifest(str_before(credentials_drop(text), "#"));
    if (!word_in(scheme, "http https"))
        return error_about(shown, "an index is a folder, or an http, https or file URL");
    size_t length = strcspn(text, "?#");
    *location = (IndexLocation){without_manifest(str_intern_n(text, length)),
                                str_before(text + length, "#"), shown};
    return NULL;
}

Str location_show(const IndexLocation *location, const char *file) {
    return path_join(location->shown, file);
}

static Error *read_from_disk(Str path, size_t most, Text *content, bool *too_large) {
    struct stat status;
    if (stat(path, &status) != 0)
        return errno == ENOENT ? error_as(ERROR_NOT_FOUND, error_from_errno(NULL))
                               : error_from_errno(NULL);
    if (!S_ISREG(status.st_mode))
        return error_new("not a regular file");
    *too_large = (uint64_t)status.st_size > most;
    const Error *error = *too_large ? NULL : file_read(path, content);
    return error ? error_coded(error->code, "%s", error->cause) : NULL;
}

Error *location_read(const IndexLocation *location, const char *file, size_t most,
                     const char *source, Text *content) {
    bool too_large = false;
    Str place = path_join(location->folder, file);
    TRY(location->query
            ? http_get(str_format("%s%s", place, location->query), most, content, &too_large)
            : read_from_disk(place, most, content, &too_large));
    return too_large ? error_new("it is larger than the %zu bytes that %s", most, source) : NULL;
}
