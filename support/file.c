#include "support/file.h"

#include "support/encoding.h"
#include "support/limits.h"
#include "support/path.h"
#include "support/signals.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

void descriptor_close(int *descriptor) {
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

Error *file_read_descriptor(int descriptor, const char *name, Text *content) {
    struct stat status;
    size_t expected = fstat(descriptor, &status) == 0 ? (size_t)status.st_size : 0;
    for (size_t room = expected + 1;; room = 4096) {
        TRY(error_in(name, limit_check(LIMIT_FILE_MB,
                                       expected > content->length ? expected : content->length)));
        content->bytes =
            vec_reserve(content->bytes, &content->capacity, content->length + room + 4096, 1);
        char *end = content->bytes + content->length;
        ssize_t count = read(descriptor, end, content->capacity - content->length - 1);
        end[count > 0 ? count : 0] = '\0';
        if (count < 0 && errno != EINTR)
            return error_from_errno(name);
        content->length += count > 0 ? (size_t)count : 0;
        /* The buffer had room for more, so a file that gave just its size has ended. */
        if (count == 0 || (expected && (size_t)count == expected && S_ISREG(status.st_mode)))
            return NULL;
    }
}

Error *file_read(const char *path, Text *content) {
    AUTO(descriptor_close) int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return error_from_errno(path);
    return file_read_descriptor(descriptor, path, content);
}

Error *file_read_text(const char *path, Text *content) {
    TRY(file_read(path, content));
    encoding_clean(content);
    return NULL;
}

Error *file_write_descriptor(int descriptor, const char *name, const Text *content) {
    for (size_t done = 0; done < content->length;) {
        ssize_t count = write(descriptor, content->bytes + done, content->length - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return error_from_errno(name);
    }
    return NULL;
}

static Error *write_and_close(int descriptor, const char *name, const Text *content) {
    if (descriptor < 0)
        return error_from_errno(name);
    Error *error = file_write_descriptor(descriptor, name, content);
    if (close(descriptor) != 0 && !error)
        error = error_from_errno(name);
    return error;
}

Error *file_write(const char *path, const Text *content) {
    /* Renaming over a device, pipe or link would replace it instead of writing to it. */
    struct stat status;
    bool exists = lstat(path, &status) == 0;
    int flags = O_WRONLY | O_CREAT | O_CLOEXEC;
    if (exists && !S_ISREG(status.st_mode))
        return write_and_close(open(path, flags | O_TRUNC, 0666), path, content);
    DEFER_SIGNALS; /* otherwise Ctrl-C would leave the temporary file behind */
    Str temporary = str_format("%s.%ld.tmp", path, (long)getpid());
    unlink(temporary); /* the name may be taken by a stale file or a symlink */
    int descriptor = open(temporary, flags | O_EXCL, 0666);
    if (descriptor >= 0 && exists)
        fchmod(descriptor, status.st_mode & 0777);
    Error *error = write_and_close(descriptor, path, content);
    if (!error && rename(temporary, path) != 0)
        error = error_from_errno(path);
    if (error)
        unlink(temporary);
    return error;
}

Error *folder_create(const char *path) {
    if (file_is_folder(path))
        return NULL;
    Str parent = path_dirname(path);
    if (!str_equal(parent, path))
        TRY(folder_create(parent));
    if (mkdir(path, 0777) != 0 && !(errno == EEXIST && file_is_folder(path)))
        return error_from_errno(path);
    return NULL;
}

static bool is_dot_entry(const char *name) {
    return str_equal(name, ".") || str_equal(name, "..");
}

/* System calls only: opendir and nftw allocate, which a signal handler must not. */
static void remove_at(int parent, const char *name) {
    if (unlinkat(parent, name, 0) == 0)
        return;
    AUTO(descriptor_close)
    int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    _Alignas(struct dirent64) char entries[1024];
    /* glibc has no wrapper before 2.30. */
    for (ssize_t size;
         folder >= 0 && (size = syscall(SYS_getdents64, folder, entries, sizeof entries)) > 0;)
        for (ssize_t offset = 0; offset < size;) {
            const struct dirent64 *entry = (const void *)(entries + offset);
            if (!is_dot_entry(entry->d_name))
                remove_at(folder, entry->d_name);
            offset += entry->d_reclen;
        }
    unlinkat(parent, name, AT_REMOVEDIR);
}

void file_remove_tree(const char *path) {
    remove_at(AT_FDCWD, path);
}

bool file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool file_is_regular(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool file_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

Str file_identity(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return str_intern(path);
    return str_format("%jx:%jx", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
}

bool folder_list(const char *path, StrVec *names) {
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (!is_dot_entry(entry->d_name))
            VEC_PUSH(names, str_intern(entry->d_name));
    closedir(folder);
    str_sort_unique(names);
    return true;
}

Error *folder_for_user(const char *xdg_variable, const char *home_fallback, Str *folder) {
    const char *base = getenv(xdg_variable), *home = getenv("HOME");
    if (base && *base == '/')
        *folder = path_join(base, "sigtrail");
    else if (home && *home)
        *folder = path_join(path_join(home, home_fallback), "sigtrail");
    else
        return error_new("neither %s nor HOME is set", xdg_variable);
    return NULL;
}

Error *folder_for_cache(Str *folder) {
    *folder = str_intern(getenv("SIGTRAIL_CACHE"));
    return *folder && **folder ? NULL : folder_for_user("XDG_CACHE_HOME", ".cache", folder);
}
