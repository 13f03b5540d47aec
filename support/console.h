/* Standard error: notes, warnings and a one-line progress display. Foreign text stays text. */
#pragma once

#include "support/memory.h"

/* Prints "sigtrail: MESSAGE". A message may span lines. */
PRINTF_LIKE(1) void console_note(const char *format, ...);

/* Replaces the progress line. Does nothing unless standard error is a terminal. */
PRINTF_LIKE(1) void console_progress(const char *format, ...);
void console_progress_clear(void);

/* For a child process, which leaves the line to its parent. */
void console_progress_mute(void);
