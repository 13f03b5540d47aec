#include "analyzer/input/tool.h"

#include "analyzer/input/credentials.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

enum { QUOTED_LINES = 6 };

void tool_speak_english(Process *tool) {
    VEC_PUSH(&tool->environment, str_intern("LANGUAGE=C"));
}

static bool mentions(const Process *tool, const char *phrase) {
    return strstr(text_string(&tool->errors), phrase) ||
           (tool->status && strstr(text_string(&tool->output), phrase));
}

/* Even a success may be partial: pip carries on when its log, which we read, is cut short. */
Error *tool_check_room(const Process *tool, Str folder) {
    static const int causes[] = {ENOSPC, EDQUOT, EFBIG};
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        if (mentions(tool, strerror(causes[i])) ||
            mentions(tool, str_format("\"errno\": %d,", causes[i])))
            return error_new("no room for the download in %s: %s", folder, strerror(causes[i]));
    return NULL;
}

Error *tool_check_survived(const Process *tool) {
    int signal = tool->status - 128;
    if (signal <= 0 || signal >= SIGRTMIN)
        return NULL;
    return error_new("%s was ended by a signal (%s)", tool->arguments.items[0], strsignal(signal));
}

Str tool_find_line(const char *text, const char *const *phrases) {
    for (; *phrases; phrases++) {
        const char *found = strstr(text, *phrases);
        if (found)
            return str_before(found, "\n");
    }
    return NULL;
}

Str tool_quote(const char *message) {
    const char *end = message + strlen(message);
    while (end > message && strchr(" \r\n", end[-1]))
        end--;
    const char *start = end;
    for (int lines = 0; start > message; start--)
        if (start[-1] == '\n' && ++lines == QUOTED_LINES)
            break;
    return credentials_drop_loosely(str_intern_n(start, (size_t)(end - start)));
}
