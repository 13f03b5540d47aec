/* Making sense of what pip, conda and git say. */
#pragma once

#include "support/process.h"

/* Its messages are searched for causes, so they must not be translated. */
void tool_speak_english(Process *tool);

/* Fails if a finished tool says that it could not write in `folder` for lack of room. */
MUST_CHECK Error *tool_check_room(const Process *tool, Str folder);

/* Fails if a signal ended the tool, which then had no time to say why. */
MUST_CHECK Error *tool_check_survived(const Process *tool);

/* The first line of `text` with any of the NULL-ended `phrases`, from that phrase on; or NULL. */
Str tool_find_line(const char *text, const char *const *phrases);

/* The end of a tool's message, fit to show: URLs lose their credentials, tokens and queries. */
Str tool_quote(const char *message);
