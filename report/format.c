#include "report/format.h"

#define AS_NAME(id, name) name,
const char *const format_names[] = {FORMATS(AS_NAME)};

Str format_list(unsigned formats) {
    Str list = NULL;
    for (Format format = 0; format < FORMAT_COUNT; format++)
        if (formats & (1U << format))
            list = str_format("%s%s%s", list ? list : "", list ? "|" : "", format_names[format]);
    return list;
}
