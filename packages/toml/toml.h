/* TOML documents as a plain tree, parsed by toml++. */
#pragma once

#include "support/arena.h"
#include "support/error.h"

#include <stdint.h>

/* FOR_EACH walks a table's values in the order of their keys, or an array's. */
typedef struct TomlValue {
    Str key;       /* in a table */
    Str text;      /* of a string, an integer or a boolean; else NULL */
    uint32_t line; /* 0 if the value is absent */
    const struct TomlValue *items;
    size_t count;
} TomlValue;

/* The tree lives in `arena`. An error names the line, but not the file. */
MUST_CHECK Error *toml_parse(const char *text, Arena *arena, TomlValue *document);

/* The value under a dotted path of keys. An absent one is empty, so calls can be chained. */
__attribute__((returns_nonnull)) const TomlValue *toml_get(const TomlValue *table,
                                                           const char *path);

static inline Str toml_text(const TomlValue *table, const char *path) {
    return toml_get(table, path)->text;
}
