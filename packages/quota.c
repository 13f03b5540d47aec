#include "packages/quota.h"

#include "packages/file_kind.h"
#include "support/limits.h"

#include <sys/stat.h>

Error *quota_count_file(Quota *quota, const char *name) {
    if (limit_is_exceeded(LIMIT_NESTING, count_char(name, '/')))
        return error_new("%.40s...: %s", name, limit_refusal(LIMIT_NESTING));
    return limit_check(LIMIT_FILES, ++quota->files);
}

Error *quota_count_bytes(Quota *quota, uint64_t bytes) {
    TRY(limit_check(LIMIT_UNPACKED_MB, bytes)); /* so that the sum cannot wrap */
    return limit_check(LIMIT_UNPACKED_MB, quota->bytes += bytes);
}

Error *quota_check_source(const char *name, uint64_t size) {
    if (!limit_is_exceeded(LIMIT_SOURCE_MB, size) ||
        !(named_like_header(name) || named_like_header_template(name) ||
          named_like_header_part(name) || named_like_package_file(name) ||
          named_like_python(name) || named_like_binding_file(name)))
        return NULL;
    return error_about(name, "%s", limit_refusal(LIMIT_SOURCE_MB));
}

Error *quota_check_header(const char *name, const char *path) {
    struct stat status;
    return stat(path, &status) == 0
               ? error_in(name, limit_check(LIMIT_SOURCE_MB, (uint64_t)status.st_size))
               : NULL;
}
