#include "support/encoding.h"

#include <iconv.h>
#include <stdint.h>
#include <string.h>

bool encoding_convert(Text *content, const char *encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return false;
    size_t capacity = content->length * 4 + 1, room = capacity - 1, left = content->length;
    AUTO_FREE char *converted = memory_zeroed(capacity, 1);
    char *from = content->bytes, *to = converted;
    bool done = iconv(converter, &from, &left, &to, &room) != (size_t)-1;
    iconv_close(converter);
    if (done) {
        text_truncate(content, 0);
        text_add_n(content, converted, (size_t)(to - converted));
    }
    return done;
}

static bool decode_marked(Text *content) {
    const char *bytes = text_string(content);
    if (starts_with(bytes, "\xFF\xFE") || starts_with(bytes, "\xFE\xFF"))
        return encoding_convert(content, "UTF-16");
    if (!starts_with(bytes, "\xEF\xBB\xBF"))
        return false;
    memmove(content->bytes, content->bytes + 3, content->length - 3);
    text_truncate(content, content->length - 3);
    return true;
}

static bool unify_line_ends(Text *content) {
    if (!memchr(text_string(content), '\r', content->length))
        return false;
    char *bytes = content->bytes;
    size_t kept = 0;
    for (size_t i = 0; i < content->length; i++) {
        if (bytes[i] != '\r')
            bytes[kept++] = bytes[i];
        else if (bytes[i + 1] != '\n')
            bytes[kept++] = '\n';
    }
    text_truncate(content, kept);
    return true;
}

bool encoding_clean(Text *content) {
    bool decoded = decode_marked(content);
    return unify_line_ends(content) || decoded;
}
