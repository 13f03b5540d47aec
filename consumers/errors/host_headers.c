/* Recognises a CUDA compiler that cannot read the host compiler's or the C library's headers. */
#include "analyzer/headers/system_headers.h"
#include "consumers/errors/log.h"
#include "consumers/errors/pattern.h"
#include "support/word_table.h"

#include <string.h>

typedef struct HostFolder {
    const char *compiler, *pattern; /* its capture, if any, is the major version */
    bool has_templates;
} HostFolder;

static const HostFolder FOLDERS[] = {
    {"gcc", "/include/c++/%d", true},         {"gcc", "/gcc/%*/%d%*/include/c++/", true},
    {"gcc", "/include/g++-v%d", true},        {"gcc", "/gcc/%*/%d%*/include/", false},
    {"clang", "/clang/%d%*/include/", false},
};

/* Where the message starts after "FILE(3): error"; NULL for the host compiler's own form. */
static const char *front_end_message(const char *line) {
    Match match;
    if (pattern_find(line, "(%d): error", &match) ||
        pattern_find(line, "\", line %d: error", &match))
        return starts_with(match.end, " C") ? NULL : match.start;
    return NULL;
}

/* A template's errors are mostly its user's. These are about the header's own text. */
static bool misses_builtin(const char *message) {
    static const char *const patterns[] = {"identifier %q is undefined",
                                           "%q is not a type name",
                                           "error: __%w is not a template",
                                           "type name is not allowed",
                                           "user-defined literal operator not found",
                                           "invalid combination of type specifiers",
                                           "incompatible with that of previous function"};
    Match match;
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (pattern_find(message, patterns[i], &match))
            return true;
    return false;
}

static bool is_of_c_library(const char *file) {
    const char *folder = strstr(file, "/usr/include/");
    if (!folder)
        return false;
    const char *name = folder + strlen("/usr/include/"), *triple = strstr(name, "-linux-gnu/");
    return is_system_header(triple ? triple + strlen("-linux-gnu/") : name);
}

/* The C library leaves some types to the compiler, from a release of that on. */
static Str compiler_that_builds_in(const char *message) {
    FOR_EACH (pair, word_table_row("cuda-toolkits.txt", "gcc/types")->words)
        if (strstr(message, str_format("\"%s\"", str_before(*pair, "="))))
            return str_intern(strchr(*pair, '=') + 1);
    return NULL;
}

static const HostFolder *folder_of(const char *file, Str *version) {
    Match match;
    for (size_t i = 0; i < COUNT_OF(FOLDERS); i++) {
        if (pattern_find(file, FOLDERS[i].pattern, &match)) {
            *version = match_text(&match, 0);
            return &FOLDERS[i];
        }
    }
    return NULL;
}

bool host_header_error_parse(const char *line, Failure *failure) {
    const char *message = front_end_message(line);
    if (!message && strstr(line, "identifier \"__builtin_ia32_")) {
        *failure = (Failure){.kind = FAILURE_HOST_HEADER, .name = str_intern("gcc")};
        return true;
    }
    /* Code for the GPU may use what only the host has. */
    if (!message || strstr(message, "in device code"))
        return false;
    Str file = str_intern_n(line, (size_t)(message - line)), version = NULL;
    const HostFolder *folder = folder_of(file, &version);
    if (!(folder || is_of_c_library(file)) ||
        ((!folder || folder->has_templates) && !misses_builtin(message)))
        return false;
    failure->kind = FAILURE_HOST_HEADER;
    failure->member = folder ? version : compiler_that_builds_in(message);
    failure->name = str_intern(folder ? folder->compiler : failure->member ? "gcc" : "glibc");
    return true;
}
