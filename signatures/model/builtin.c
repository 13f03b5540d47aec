#include "signatures/model/builtin.h"

#include <string.h>

static const Builtin builtins[] = {
    {"void", ARITHMETIC_NONE, 1},
    {"bool", ARITHMETIC_BOOL, 1},
    {"char", ARITHMETIC_SIGNED, 1},
    {"signed char", ARITHMETIC_SIGNED, 1},
    {"unsigned char", ARITHMETIC_UNSIGNED, 1},
    {"short", ARITHMETIC_SIGNED, 2},
    {"unsigned short", ARITHMETIC_UNSIGNED, 2},
    {"int", ARITHMETIC_SIGNED, 4},
    {"unsigned int", ARITHMETIC_UNSIGNED, 4},
    {"long", ARITHMETIC_SIGNED, 0},
    {"unsigned long", ARITHMETIC_UNSIGNED, 0},
    {"long long", ARITHMETIC_SIGNED, 8},
    {"unsigned long long", ARITHMETIC_UNSIGNED, 8},
    {"__int128", ARITHMETIC_SIGNED, 16},
    {"unsigned __int128", ARITHMETIC_UNSIGNED, 16},
    {"wchar_t", ARITHMETIC_SIGNED, 4},
    {"char8_t", ARITHMETIC_UNSIGNED, 1},
    {"char16_t", ARITHMETIC_UNSIGNED, 2},
    {"char32_t", ARITHMETIC_UNSIGNED, 4},
    {"_Float16", ARITHMETIC_FLOAT, 2},
    {"float", ARITHMETIC_FLOAT, 4},
    {"double", ARITHMETIC_FLOAT, 8},
    {"long double", ARITHMETIC_FLOAT, 16},
    {"__float128", ARITHMETIC_FLOAT, 16},
    {"_Complex float", ARITHMETIC_FLOAT, 8},
    {"_Complex double", ARITHMETIC_FLOAT, 16},
    {"_Complex long double", ARITHMETIC_FLOAT, 32},
};

static const struct {
    const char *spelling, *name;
} synonyms[] = {
    {"_Bool", "bool"},
    {"short int", "short"},
    {"short unsigned int", "unsigned short"},
    {"unsigned", "unsigned int"},
    {"long int", "long"},
    {"long unsigned int", "unsigned long"},
    {"long long int", "long long"},
    {"long long unsigned int", "unsigned long long"},
    {"__int128 unsigned", "unsigned __int128"},
    {"_Float128", "__float128"},
    {"complex float", "_Complex float"},
    {"complex double", "_Complex double"},
    {"complex long double", "_Complex long double"},
};

Str builtin_canonical_name(const char *spelling) {
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        if (strcmp(spelling, synonyms[i].spelling) == 0)
            return str_intern(synonyms[i].name);
    return str_intern(spelling);
}

const Builtin *builtin_find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        if (*name == *builtins[i].name && strcmp(name, builtins[i].name) == 0)
            return &builtins[i];
    return NULL;
}
