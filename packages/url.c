#include "packages/url.h"

#include "support/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

Str url_decoded(const char *text) {
    AUTO(text_free) Text decoded = {0};
    for (; *text; text++) {
        long code =
            *text == '%' && isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2])
                ? strtol(str_intern_n(text + 1, 2), NULL, 16)
                : 0;
        text_add_char(&decoded, (char)(code ? code : *text));
        text += code ? 2 : 0;
    }
    return text_intern(&decoded);
}

const char *url_local_path(const char *url) {
    static const char *const starts[] = {"file://localhost", "file://", "file:"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (starts_with(url, starts[i]))
            return url + strlen(starts[i]);
    return NULL;
}
