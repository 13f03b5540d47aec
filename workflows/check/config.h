/* .sigtrail.yml; docs/check.md describes its keys. */
#pragma once

#include "support/text.h"
#include "workflows/check/entries.h"

#define CONFIG_NAME ".sigtrail.yml"

/* A key that stands for a command-line option, which has the last word on its value. */
typedef struct Setting {
    const char *key, *option;
    Str value; /* a path leads from the working folder */
    unsigned line;
} Setting;

typedef struct Config {
    Str file; /* NULL if there is none */
    VEC(Setting) settings;
    EntryVec entries;
} Config;

/* The nearest configuration from here up to the top of the repository; NULL if there is none. */
Str config_find(void);

/* Reads a file that people write: in any usual encoding, and no larger than such files get. */
MUST_CHECK Error *config_read_file(Str file, Text *content);

/* Fills a zeroed Config. An error gives the line. */
MUST_CHECK Error *config_parse(Str file, const Text *content, Config *config);
void config_free(Config *config);
