#include "report/terminal.h"

static void print(Terminal *terminal, Style style, const Text *message) {
    static const char *const codes[] = {"", "1", "2", "31", "32", "33", "35", "36"};
    bool styled = terminal->color && style != STYLE_PLAIN;
    if (styled)
        text_printf(terminal->out, "\033[%sm", codes[style]);
    text_add_printable(terminal->out, text_string(message));
    if (styled)
        text_add(terminal->out, "\033[0m");
}

void terminal_print(Terminal *terminal, Style style, const char *format, ...) {
    AUTO(text_free) Text message = {0};
    TEXT_PRINT_ARGUMENTS(&message, format);
    print(terminal, style, &message);
}

void terminal_line(Terminal *terminal, Style style, const char *format, ...) {
    AUTO(text_free) Text message = {0};
    TEXT_PRINT_ARGUMENTS(&message, format);
    print(terminal, style, &message);
    terminal_newline(terminal);
}

void terminal_newline(Terminal *terminal) {
    text_add_char(terminal->out, '\n');
}

Style severity_style(Severity severity) {
    static const Style styles[] = {STYLE_GREEN, STYLE_GREEN, STYLE_YELLOW, STYLE_MAGENTA,
                                   STYLE_RED};
    return styles[severity];
}
