/* Interprets the output and exit status of pip, conda and git. */
#pragma once

#include "support/process.h"

/* Turns off translation of the tool's messages, which are searched for known English phrases. */
void tool_disable_translation(Process *tool);

/* Fails if a finished tool says that it could not write in `folder` for lack of room. */
MUST_CHECK Error *tool_check_room(const Process *tool, Str folder);

/* Fails if a signal killed the tool, in which case its output does not explain the failure. */
MUST_CHECK Error *tool_check_signal(const Process *tool);

/* ERROR_SYSTEM if the tool's message blames this machine, as for a permission; else ERROR_INPUT. */
ErrorCode tool_failure_code(const char *message);

/* Finds the first of the NULL-terminated `phrases` that occurs in `text`. Returns the text from
 * that phrase to the end of its line, or NULL. */
Str tool_find_line(const char *text, const char *const *phrases);

/* The last lines of a tool's message, with credentials, tokens and queries removed from URLs. */
Str tool_quote(const char *message);
