/* Standard error: notes, warnings and a one-line progress display. Control characters are
 * escaped. */
#pragma once

#include "support/memory.h"

/* Prints "sigtrail: MESSAGE". A message may span lines. */
PRINTF_LIKE(1) void console_note(const char *format, ...);

/* Replaces the progress line. Does nothing unless standard error is a terminal. */
PRINTF_LIKE(1) void console_progress(const char *format, ...);
void console_progress_clear(void);

/* Disables progress in a child process, since the parent owns the progress line. */
void console_progress_mute(void);
