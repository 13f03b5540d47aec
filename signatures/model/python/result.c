#include "signatures/model/python/result.h"

#include <string.h>

static const char *const openings[RESULT_FORM_COUNT] = {"", "items[", "values[", "context[",
                                                        "same["};

Str result_spell(Result result) {
    return result.path && result.form ? str_format("%s%s]", openings[result.form], result.path)
                                      : result.path;
}

Result result_parse(Str spelled) {
    for (ResultForm form = RESULT_ITEMS; spelled && form < RESULT_FORM_COUNT; form++)
        if (starts_with(spelled, openings[form]))
            return (Result){form, str_before(spelled + strlen(openings[form]), "]")};
    return (Result){RESULT_OBJECT, spelled};
}
