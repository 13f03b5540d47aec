#include "workflows/compat/family.h"

#include <string.h>

Str family_of(const char *name) {
    const char *end = strstr(name, "::");
    if (!end) {
        end = name += strspn(name, "_");
        while (*end && !strchr("_.", *end) && !(end > name && is_upper(*end) && !is_upper(end[-1])))
            end++;
    }
    return str_intern_n(name, (size_t)(end - name));
}
