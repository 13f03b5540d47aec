/* Parses the zip's central directory directly: libarchive would apply the local time zone. */
#include "packages/registry/wheel_date.h"

#include "support/file.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* Sizes and offsets in the end record, and in an entry of the directory. */
enum { END_SIZE = 22, END_DIRECTORY = 16 };
enum { ENTRY_SIZE = 46, ENTRY_DATE = 14, ENTRY_NAME = 28, ENTRY_EXTRA = 30, ENTRY_COMMENT = 32 };

static unsigned number_at(const unsigned char *bytes) {
    return bytes[0] | (unsigned)bytes[1] << 8;
}

static bool read_record(int file, off_t offset, const char *magic, unsigned char *record,
                        size_t size) {
    return pread(file, record, size, offset) == (ssize_t)size &&
           memcmp(record, magic, strlen(magic)) == 0;
}

/* Returns a packed MS-DOS date, which sorts chronologically; 0 if there is none. */
static unsigned newest_date(int file) {
    unsigned char end[END_SIZE], entry[ENTRY_SIZE];
    if (!read_record(file, lseek(file, -END_SIZE, SEEK_END), "PK\5\6", end, sizeof end))
        return 0;
    off_t offset = number_at(end + END_DIRECTORY) | number_at(end + END_DIRECTORY + 2) << 16;
    unsigned newest = 0;
    while (read_record(file, offset, "PK\1\2", entry, sizeof entry)) {
        if (number_at(entry + ENTRY_DATE) > newest)
            newest = number_at(entry + ENTRY_DATE);
        offset += ENTRY_SIZE + number_at(entry + ENTRY_NAME) + number_at(entry + ENTRY_EXTRA) +
                  number_at(entry + ENTRY_COMMENT);
    }
    return newest;
}

Str wheel_date(const char *path) {
    enum { FIRST_YEAR = 2012 /* when wheels appeared */, LAST_YEAR = 2099 };
    static const char fixed_dates[] = "2016-01-01 2020-02-02"; /* Poetry's and Hatch's */
    if (!ends_with(path, ".whl"))
        return NULL;
    AUTO(descriptor_close) int file = open(path, O_RDONLY | O_CLOEXEC);
    unsigned packed = file < 0 ? 0 : newest_date(file);
    unsigned year = 1980 + (packed >> 9), month = packed >> 5 & 15, day = packed & 31;
    if (year < FIRST_YEAR || year > LAST_YEAR || !month || month > 12 || !day)
        return NULL;
    Str date = str_format("%u-%02u-%02u", year, month, day);
    return word_in(date, fixed_dates) ? NULL : date;
}
