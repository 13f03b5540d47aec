/* Finds and parses .sigtrail.yml; docs/check.md describes its keys. */
#pragma once

#include "support/text.h"
#include "workflows/check/entries.h"

#define CONFIG_NAME ".sigtrail.yml"

/* A key that maps to a command-line option. The option, if given, overrides it. */
typedef struct Setting {
    const char *key, *option;
    Str value; /* NULL for a switch; paths are rebased to the working folder */
    unsigned line;
} Setting;

typedef struct Config {
    Str file; /* NULL if there is none */
    VEC(Setting) settings;
    EntryVec entries;
} Config;

/* The nearest configuration from here up to the top of the repository; NULL if there is none. */
Str config_find(void);

/* Reads a hand-written text file as UTF-8, converting common encodings. Rejects oversized files. */
MUST_CHECK Error *config_read_file(Str file, Text *content);

/* Fills a zeroed Config. An error names the line number. */
MUST_CHECK Error *config_parse(Str file, const Text *content, Config *config);
void config_free(Config *config);
