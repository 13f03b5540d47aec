/* libclang has no hook for opening files, and only it knows what `#include MACRO`, `#embed` and
 * `__has_include` name. So the program interposes open(), and the loader binds libclang's calls to
 * it. Checking the includes afterwards would be too late: opening a FIFO blocks.
 * stat() is interposed too, only to trace it: libclang opens nothing in a folder that it lacks. */
#include "analyzer/headers/open_guard.h"

#include "analyzer/headers/parse_trace.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <sys/stat.h>

static const HeaderSet *guarded;
static ParseTrace *traced;

void open_guard_set(const HeaderSet *set, ParseTrace *trace) {
    guarded = set;
    traced = trace;
}

static bool admits(const char *path) {
    ParseTrace *trace = traced;
    if (trace)
        parse_trace_add_path(trace, path, true);
    traced = NULL; /* the check's own calls are not libclang's */
    bool is_admitted = header_set_admits(guarded, path);
    traced = trace;
    return is_admitted;
}

int guarded_open(const char *path, int flags, ...) __asm__("open");
int guarded_open64(const char *path, int flags, ...) __asm__("open64")
    __attribute__((alias("open")));

int guarded_open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    mode_t mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    if (!guarded || admits(path))
        return openat(AT_FDCWD, path, flags, mode);
    errno = ENOENT;
    return -1;
}

/* Only on 64-bit systems do all these names take the same struct. */
#if __SIZEOF_LONG__ == 8
int traced_stat(const char *path, struct stat *status) __asm__("stat");
int traced_stat64(const char *path, struct stat *status) __asm__("stat64")
    __attribute__((alias("stat")));

/* What a library calls that was built with glibc before 2.33. */
int traced_xstat(int version, const char *path, struct stat *status) __asm__("__xstat");
int traced_xstat64(int version, const char *path, struct stat *status) __asm__("__xstat64")
    __attribute__((alias("__xstat")));

int traced_stat(const char *path, struct stat *status) {
    if (traced) {
        traced->saw_stat = true;
        parse_trace_add_path(traced, path, false);
    }
    return fstatat(AT_FDCWD, path, status, 0);
}

int traced_xstat(int version, const char *path, struct stat *status) {
    (void)version;
    return traced_stat(path, status);
}
#endif
