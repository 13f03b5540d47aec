/* Options for parsing headers. Ordinary packages need none of them. */
#pragma once

#include "support/str.h"

typedef enum Language { LANGUAGE_AUTO, LANGUAGE_C, LANGUAGE_CXX } Language;

typedef struct HeaderOptions {
    StrVec include_folders; /* -I */
    StrVec definitions;     /* -D */
    StrVec public_headers;  /* --header: only these, and what they include, are the API */
    StrVec stack_folders;   /* other packages' include folders, searched if one is needed */
    bool skip_cache;
    Language language;
    Str standard;
    Str variant;          /* may name the architecture, for a release without libraries */
    Str compile_commands; /* -p */
} HeaderOptions;
