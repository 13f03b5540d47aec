#include "signatures/versions/package_name.h"

#include "support/text.h"

#include <ctype.h>
#include <string.h>

Str pypi_normal_name(const char *name) {
    AUTO(text_free) Text normal = {0};
    while (*name) {
        size_t separators = strspn(name, "-_.");
        text_add_char(&normal, (char)(separators ? '-' : tolower((unsigned char)*name)));
        name += separators ? separators : 1;
    }
    return text_intern(&normal);
}

bool pypi_same_name(const char *left, const char *right) {
    for (; *left && *right; left++, right++)
        if (strncasecmp(left, right, 1) != 0 && !(strchr("-_.", *left) && strchr("-_.", *right)))
            return false;
    return *left == *right;
}
