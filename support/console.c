#include "support/console.h"

#include "support/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static bool progress_shown, progress_muted;

void console_progress_mute(void) {
    progress_shown = false;
    progress_muted = true;
}

void console_progress_clear(void) {
    if (progress_shown)
        fputs("\r\033[K", stderr);
    progress_shown = false;
}

void console_note(const char *format, ...) {
    AUTO(text_free) Text message = {0};
    AUTO(text_free) Text shown = {0};
    TEXT_PRINT_ARGUMENTS(&message, format);
    for (char *rest = message.bytes, *line; (line = strsep(&rest, "\n"));) {
        text_add_printable(&shown, line);
        text_add_char(&shown, '\n');
    }
    console_progress_clear();
    fprintf(stderr, "sigtrail: %s", text_string(&shown));
}

void console_progress(const char *format, ...) {
    if (progress_muted || !isatty(STDERR_FILENO) || str_equal(getenv("TERM"), "dumb"))
        return;
    AUTO(text_free) Text message = {0};
    AUTO(text_free) Text shown = {0};
    TEXT_PRINT_ARGUMENTS(&message, format);
    text_add_printable(&shown, text_string(&message));
    /* A line that wraps cannot be erased. */
    struct winsize window;
    bool sized = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0;
    text_truncate(&shown, sized ? window.ws_col - 1U : 79);
    fprintf(stderr, "\r\033[K%s", text_string(&shown));
    progress_shown = true;
}
