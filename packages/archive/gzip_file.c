#include "packages/archive/gzip_file.h"

#include "support/dynlib.h"

enum { BLOCK_SIZE = 256 * 1024, MOST_PADDING_BLOCKS = 64 };

struct GzipFile {
    void *handle;
    char block[BLOCK_SIZE];
};

static struct {
    void *(*open)(const char *path, const char *mode);
    int (*buffer)(void *handle, unsigned size);
    int (*direct)(void *handle);
    int (*read)(void *handle, void *block, unsigned size);
    const char *(*error)(void *handle, int *code);
    int (*close)(void *handle);
} zlib;

GzipFile *gzip_open(const char *path) {
    static const char *const names[] = {"gzopen", "gzbuffer", "gzdirect",
                                        "gzread", "gzerror",  "gzclose"};
    if (!zlib.close && dynlib_load("libz.so.1", names, COUNT_OF(names), &zlib))
        return NULL;
    void *handle = zlib.open(path, "rbe");
    if (!handle)
        return NULL;
    zlib.buffer(handle, BLOCK_SIZE / 4);
    if (zlib.direct(handle)) {
        zlib.close(handle);
        return NULL;
    }
    GzipFile *file = memory_zeroed(1, sizeof *file);
    file->handle = handle;
    return file;
}

Error *gzip_read(GzipFile *file, const void **block, size_t *size) {
    int count = zlib.read(file->handle, file->block, sizeof file->block), code = 0;
    zlib.error(file->handle, &code); /* gzread itself does not fail on a truncated file */
    if (count < 0 || code)
        return error_new("its gzip data is incomplete or fails its check");
    *block = file->block;
    *size = (size_t)count;
    return NULL;
}

/* Padding does not count towards the unpacked-size limit, so it is bounded here. */
Error *gzip_finish(GzipFile *file) {
    const void *block = NULL;
    size_t size = 1;
    for (int i = 0; size && i < MOST_PADDING_BLOCKS; i++)
        TRY(gzip_read(file, &block, &size));
    return NULL;
}

void gzip_close(GzipFile **file) {
    if (*file)
        zlib.close((*file)->handle);
    memory_release(file);
}
