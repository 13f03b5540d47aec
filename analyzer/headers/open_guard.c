/* libclang has no hook for opening files, and only it knows what `#include MACRO`, `#embed` and
 * `__has_include` name. So the program interposes open(), and the loader binds libclang's calls to
 * it. Checking the includes afterwards would be too late: opening a FIFO blocks. */
#include "analyzer/headers/open_guard.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>

static const HeaderSet *guarded;

void open_guard_set(const HeaderSet *set) {
    guarded = set;
}

int guarded_open(const char *path, int flags, ...) __asm__("open");
int guarded_open64(const char *path, int flags, ...) __asm__("open64")
    __attribute__((alias("open")));

int guarded_open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    mode_t mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    if (!guarded || header_set_admits(guarded, path))
        return openat(AT_FDCWD, path, flags, mode);
    errno = ENOENT;
    return -1;
}
