/* The output formats and their names. */
#pragma once

#include "support/str.h"

#define FORMATS(X)                                                                                 \
    X(FORMAT_TEXT, "text")                                                                         \
    X(FORMAT_JSON, "json")                                                                         \
    X(FORMAT_MARKDOWN, "markdown")                                                                 \
    X(FORMAT_HTML, "html")                                                                         \
    X(FORMAT_SARIF, "sarif")                                                                       \
    X(FORMAT_JUNIT, "junit")                                                                       \
    X(FORMAT_GITHUB, "github")

#define AS_FORMAT(id, name) id,
typedef enum Format { FORMATS(AS_FORMAT) FORMAT_COUNT } Format;

/* Sets of formats. */
#define FORMAT_BIT(name) (1U << FORMAT_##name)
enum { BASIC_FORMATS = FORMAT_BIT(TEXT) | FORMAT_BIT(JSON), ALL_FORMATS = (1 << FORMAT_COUNT) - 1 };

extern const char *const format_names[FORMAT_COUNT];

/* "text|json" */
Str format_list(unsigned formats);
