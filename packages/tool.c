#include "packages/tool.h"

#include "packages/credentials.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

enum { QUOTED_LINES = 6 };

void tool_disable_translation(Process *tool) {
    VEC_PUSH(&tool->environment, str_intern("LANGUAGE=C"));
}

static bool mentions(const Process *tool, const char *phrase) {
    return strstr(text_string(&tool->errors), phrase) ||
           (tool->status && strstr(text_string(&tool->output), phrase));
}

/* Checks successful runs too: pip exits with 0 even if its log, which we parse, was truncated. */
Error *tool_check_room(const Process *tool, Str folder) {
    static const int causes[] = {ENOSPC, EDQUOT, EFBIG};
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        if (mentions(tool, strerror(causes[i])) ||
            mentions(tool, str_format("\"errno\": %d,", causes[i])))
            return error_coded(ERROR_NO_ROOM, "no room for the download in %s: %s", folder,
                               strerror(causes[i]));
    return NULL;
}

Error *tool_check_signal(const Process *tool) {
    int signal = tool->status - 128;
    if (signal <= 0 || signal >= SIGRTMIN)
        return NULL;
    return error_coded(ERROR_SYSTEM, "%s was ended by a signal (%s)", tool->arguments.items[0],
                       strsignal(signal));
}

ErrorCode tool_failure_code(const char *message) {
    static const int faults[] = {EACCES, EIO, EMFILE, ENFILE, ENOMEM, EROFS, ESTALE};
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        if (strstr(message, strerror(faults[i])))
            return ERROR_SYSTEM;
    return ERROR_INPUT;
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
