/* Styled text output. Control characters are escaped, so input cannot inject terminal commands. */
#pragma once

#include "signatures/diff/rules.h"
#include "support/text.h"

typedef enum Style {
    STYLE_PLAIN,
    STYLE_BOLD,
    STYLE_DIM,
    STYLE_RED,
    STYLE_GREEN,
    STYLE_YELLOW,
    STYLE_MAGENTA,
    STYLE_CYAN,
} Style;

typedef struct Terminal {
    Text *out;
    bool color;
    bool verbose; /* shorten nothing */
} Terminal;

/* Control characters are escaped, a newline too: end lines with terminal_newline. */
PRINTF_LIKE(3) void terminal_print(Terminal *terminal, Style style, const char *format, ...);

/* terminal_print, then terminal_newline. */
PRINTF_LIKE(3) void terminal_line(Terminal *terminal, Style style, const char *format, ...);
void terminal_newline(Terminal *terminal);

Style severity_style(Severity severity);
