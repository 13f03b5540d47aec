/*
 * Runs a target without libFuzzer, on files and on all that is in folders.
 *
 * A finding that takes a huge input is kept as NAME.repeat. There, "<<<1000|text>>>" stands for the
 * text a thousand times, in which "%i" is the number of the repeat and "%j" that of the next.
 */
#include "support/file.h"
#include "support/path.h"
#include "tests/fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void add_numbered(Text *out, const char *at, const char *end, unsigned long number) {
    for (; at < end; at++)
        if (*at == '%' && (at[1] == 'i' || at[1] == 'j'))
            text_printf(out, "%lu", number + (*++at == 'j'));
        else
            text_add_char(out, *at);
}

static void expand_repeats(Text *input) {
    AUTO(text_free) Text brief = *input;
    *input = (Text){0};
    const char *at = text_string(&brief);
    for (const char *start; (start = strstr(at, "<<<"));) {
        start += strspn(start, "<");
        text_add_n(input, at, (size_t)(start - at) - strlen("<<<"));
        char *bar;
        unsigned long count = strtoul(start, &bar, 10);
        const char *end = strstr(bar, ">>>");
        REQUIRE(*bar == '|' && end);
        at = end + strspn(end, ">");
        for (unsigned long i = 0; i < count; i++)
            add_numbered(input, bar + 1, at - strlen(">>>"), i);
    }
    text_add(input, at);
}

static size_t replay(const char *path) {
    AUTO_VEC StrVec names = {0};
    if (folder_list(path, &names)) {
        size_t count = 0;
        FOR_EACH (name, names)
            count += replay(path_join(path, *name));
        return count;
    }
    fprintf(stderr, "%s\n", path);
    AUTO(text_free) Text input = {0};
    require_success(file_read(path, &input));
    if (ends_with(path, ".repeat"))
        expand_repeats(&input);
    fuzz(text_string(&input), input.length);
    return 1;
}

int main(int count, char **arguments) {
    size_t inputs = 0;
    for (int i = 1; i < count; i++)
        inputs += replay(arguments[i]);
    REQUIRE(inputs > 0);
    return 0;
}
