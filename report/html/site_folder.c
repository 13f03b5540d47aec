#include "report/html/site_folder.h"

#include "support/file.h"
#include "support/path.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

Str site_slug(Str text) {
    enum { LONGEST = 64 };
    AUTO(text_free) Text slug = {0};
    for (const char *at = text; *at && slug.length < LONGEST; at++) {
        bool is_plain =
            is_lower(*at) || is_digit(*at) || (at > text && at[1] && strchr("._-", *at));
        text_add_n(&slug, is_plain ? at : "_", 1);
    }
    if (!*text || !str_equal(text_string(&slug), text))
        text_printf(&slug, "_%016" PRIx64, (uint64_t)XXH3_64bits(text, str_length(text)));
    return text_intern(&slug);
}

static Str mark_of(Str name) {
    return ends_with(name, ".js") ? str_format("// sigtrail site: %s\n", name)
                                  : str_format("<!-- sigtrail site: %s -->\n", name);
}

static bool is_ours(Str path, Str name) {
    Str mark = mark_of(name);
    AUTO_FREE char *start = memory_zeroed(str_length(mark) + 1, 1);
    AUTO(descriptor_close) int file = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    return file >= 0 && pread(file, start, str_length(mark), 0) > 0 && str_equal(start, mark);
}

Error *site_folder_claim(const SiteFolder *folder, Str name) {
    Str path = path_join(folder->path, name);
    struct stat status;
    if (lstat(path, &status) == 0 && !is_ours(path, name))
        return error_new("%s: sigtrail did not write this; move it, or choose another folder",
                         path);
    return NULL;
}

Error *site_folder_write(SiteFolder *folder, Str name, const Text *content) {
    TRY(site_folder_claim(folder, name));
    Str path = path_join(folder->path, name);
    TRY(folder_create(path_dirname(path)));
    AUTO(text_free) Text marked = {0};
    text_add(&marked, mark_of(name));
    text_add_n(&marked, text_string(content), content->length);
    map_add(&folder->written, name);
    return file_write(path, &marked);
}

Error *site_folder_sweep(const SiteFolder *folder, const char *name) {
    Str path = path_join(folder->path, name);
    struct stat status;
    AUTO_VEC StrVec entries = {0};
    if (lstat(path, &status) != 0 || !S_ISDIR(status.st_mode) || !folder_list(path, &entries))
        return NULL;
    size_t removed = 0;
    FOR_EACH (entry, entries) {
        Str below = path_join(name, *entry), file = path_join(path, *entry);
        if (map_has(&folder->written, below))
            continue;
        if (!is_ours(file, below))
            TRY(site_folder_sweep(folder, below));
        else if (unlink(file) == 0)
            removed++;
        else
            return error_from_errno(file);
    }
    if (removed && removed == entries.count && rmdir(path) != 0)
        return error_from_errno(path);
    return NULL;
}
