/* Parses a YAML document into a tree of strings with line numbers. */
#pragma once

#include "support/arena.h"
#include "support/error.h"
#include "support/text.h"

typedef enum YamlKind { YAML_EMPTY, YAML_TEXT, YAML_LIST, YAML_MAP } YamlKind;

typedef struct YamlNode {
    YamlKind kind;
    Str text;
    Str key; /* in a map; the line is then the key's */
    unsigned line;
    struct YamlNode *first, *next;
} YamlNode;

/* An error starts with "FILE:LINE: ". */
MUST_CHECK Error *yaml_read_tree(Str file, const Text *content, Arena *arena, YamlNode **root);
