#include "signatures/model/extension_abi.h"

#include <string.h>

const char *module_of_entry_point(const char *symbol) {
    static const char *const prefixes[] = {"PyInit_", "PyInitU_", "PyModExport_", "PyModExportU_"};
    for (size_t i = 0; *symbol == 'P' && i < COUNT_OF(prefixes); i++)
        if (starts_with(symbol, prefixes[i]))
            return symbol + strlen(prefixes[i]);
    return NULL;
}
