/* The sentences that all formats of `rules` share. */
#include "report/rules_report.h"

const char *const severity_meanings[] = {
    [SEVERITY_ABI_BREAK] =
        "A program built against the old release fails to load, or misbehaves, with the new",
    [SEVERITY_API_BREAK] = "Source that worked no longer compiles, imports or binds its call",
    [SEVERITY_RISK] =
        "It still builds and loads, but may behave differently or needs a newer platform",
    [SEVERITY_COMPATIBLE] =
        "Nothing breaks. Recorded because \"too old\" errors come from additions",
};

Str word_impact(unsigned impact) {
    static const char *const names[] = {"binary", "source", "risk"};
    AUTO(text_free) Text words = {0};
    for (size_t bit = 0; bit < COUNT_OF(names); bit++)
        if (impact & (1U << bit))
            text_printf(&words, "%s%s", words.length ? ", " : "", names[bit]);
    return text_intern(&words);
}
