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

static Error *unpack_lz4(const char *packed, size_t packed_size, char *out, size_t size) {
    static const char *const names[] = {"LZ4_decompress_safe"};
    static struct { int (*decompress)(const char *from, char *to, int size, int capacity); } lz4;
    if (!lz4.decompress && dynlib_load("liblz4.so.1", names, COUNT_OF(names), &lz4))
        return missing("LZ4", "liblz4");
    return check_size(packed_size <= INT_MAX && size <= INT_MAX &&
                      lz4.decompress(packed, out, (int)packed_size, (int)size) == (int)size);
}

static Error *unpack_zstd(const char *packed, size_t packed_size, char *out, size_t size) {
    static const char *const names[] = {"ZSTD_decompress"};
    static struct {
        size_t (*decompress)(void *to, size_t capacity, const void *from, size_t size);
    } zstd;
    if (!zstd.decompress && dynlib_load("libzstd.so.1", names, COUNT_OF(names), &zstd))
        return missing("zstd", "libzstd");
    return check_size(zstd.decompress(out, size, packed, packed_size) == size);
}

Error *decompress(Compression method, const char *packed, size_t packed_size, char *out,
                  size_t size) {
    return (method == COMPRESSION_LZ4 ? unpack_lz4 : unpack_zstd)(packed, packed_size, out, size);
}
