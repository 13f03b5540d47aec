#include "analyzer/elf/decompress.h"

#include "support/dynlib.h"

#include <limits.h>

static Error *missing(const char *method, const char *library) {
    return error_coded(ERROR_SYSTEM, "compressed with %s, and %s is not installed", method,
                       library);
}

static Error *check_size(bool is_right) {
    return is_right ? NULL : error_new("damaged, and cannot be decompressed");
}

static Error *unpack_lz4(const char *packed, size_t packed_size, char *out, size_t *size) {
    static const char *const names[] = {"LZ4_decompress_safe"};
    static struct { int (*decompress)(const char *from, char *to, int size, int capacity); } lz4;
    if (!lz4.decompress && dynlib_load("liblz4.so.1", names, COUNT_OF(names), &lz4))
        return missing("LZ4", "liblz4");
    TRY(check_size(packed_size <= INT_MAX && *size <= INT_MAX));
    int filled = lz4.decompress(packed, out, (int)packed_size, (int)*size);
    *size = (size_t)filled;
    return check_size(filled >= 0);
}

static Error *unpack_zstd(const char *packed, size_t packed_size, char *out, size_t *size) {
    static const char *const names[] = {"ZSTD_decompress"};
    static struct {
        size_t (*decompress)(void *to, size_t capacity, const void *from, size_t size);
    } zstd;
    if (!zstd.decompress && dynlib_load("libzstd.so.1", names, COUNT_OF(names), &zstd))
        return missing("zstd", "libzstd");
    size_t room = *size;
    *size = zstd.decompress(out, room, packed, packed_size);
    return check_size(*size <= room); /* an error's code is a huge number */
}

static Error *unpack_zlib(const char *packed, size_t packed_size, char *out, size_t *size) {
    static const char *const names[] = {"uncompress"};
    static struct {
        int (*uncompress)(char *to, size_t *capacity, const char *from, size_t size);
    } zlib;
    if (!zlib.uncompress && dynlib_load("libz.so.1", names, COUNT_OF(names), &zlib))
        return missing("zlib", "libz");
    return check_size(zlib.uncompress(out, size, packed, packed_size) == 0);
}

Error *decompress_at_most(Compression method, const char *packed, size_t packed_size, char *out,
                          size_t *size) {
    return (method == COMPRESSION_LZ4    ? unpack_lz4
            : method == COMPRESSION_ZSTD ? unpack_zstd
                                         : unpack_zlib)(packed, packed_size, out, size);
}

Error *decompress(Compression method, const char *packed, size_t packed_size, char *out,
                  size_t size) {
    size_t filled = size;
    TRY(decompress_at_most(method, packed, packed_size, out, &filled));
    return check_size(filled == size);
}
