#include "support/varint.h"

#include <string.h>

/* How many strings ahead the memory that they need is asked for. */
enum { AHEAD = 12 };

void varint_put_strings(Text *out, StrList strings) {
    varint_put(out, strings.count);
    for (size_t i = 0; i < strings.count; i++) {
        if (i + AHEAD < strings.count)
            __builtin_prefetch(strings.items[i + AHEAD]);
        size_t length = strlen(strings.items[i]);
        varint_put(out, length);
        text_add_n(out, strings.items[i], length);
    }
}

void varint_take_strings(const char **at, StrVec *strings) {
    size_t count = (size_t)varint_take(at);
    strings->items =
        vec_reserve(strings->items, &strings->capacity, strings->count + count, sizeof(Str));
    const char *later = *at;
    for (size_t i = 0; i < count + AHEAD; i++) {
        if (i < count) {
            size_t length = (size_t)varint_take(&later);
            str_prefetch(later, length);
            later += length;
        }
        if (i >= AHEAD) {
            size_t length = (size_t)varint_take(at);
            strings->items[strings->count++] = str_intern_n(*at, length);
            *at += length;
        }
    }
}
