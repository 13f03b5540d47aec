#include "signatures/model/cxx/shorten.h"

#include "signatures/model/cxx/mangled.h"
#include "support/text.h"

#include <string.h>

static bool is_default_argument(const char *argument) {
    static const char *const defaults[] = {"std::allocator<",      "std::char_traits<",
                                           "std::default_delete<", "std::less<",
                                           "std::hash<",           "std::equal_to<"};
    argument += strspn(argument, " ");
    for (size_t i = 0; i < COUNT_OF(defaults); i++)
        if (starts_with(argument, defaults[i]))
            return !starts_with(argument + strlen(defaults[i]), "void>");
    return false;
}

/* Where the comma before the last argument is; 0 if the list at `opening` has only one. */
static size_t last_comma(const Text *out, size_t opening) {
    int depth = 0;
    for (size_t i = out->length - 1; i > opening; i--) {
        char c = out->bytes[i];
        depth += (c == '>' || c == ')') - (c == '<' || c == '(');
        if (c == ',' && depth == 0)
            return i;
    }
    return 0;
}

/* Ends the argument list that starts at `opening`. */
static void close_arguments(Text *out, size_t opening) {
    size_t start = opening;
    while (start && (is_identifier_char(out->bytes[start - 1]) || out->bytes[start - 1] == ':'))
        start--;
    bool is_standard = starts_with(out->bytes + start, "std::");
    for (size_t comma; is_standard && (comma = last_comma(out, opening)) &&
                       is_default_argument(out->bytes + comma + 1);)
        text_truncate(out, comma);
    text_add_char(out, '>');
    const char *basic = is_standard ? strstr(out->bytes + start, "::basic_") : NULL;
    if (!basic || basic > out->bytes + opening || !str_equal(out->bytes + opening, "<char>"))
        return;
    const char *stem = basic + strlen("::basic_");
    Str alias = str_intern_n(stem, (size_t)(out->bytes + opening - stem));
    if (word_in(alias, "string istream ostream iostream")) {
        text_truncate(out, (size_t)(basic - out->bytes) + 2);
        text_add(out, alias);
    }
}

/* Copies a word, plus the signs after `operator`, which are not brackets. Returns the rest. */
static const char *copy_word(Text *out, const char *at, bool keep_abi) {
    size_t length = identifier_length(at);
    if (!keep_abi && is_standard_inline_namespace(at, length) && starts_with(at + length, "::"))
        return at + length + 2;
    if (length == strlen("operator") && starts_with(at, "operator"))
        length += strspn(at + length, at[length] == '<' ? "<=>" : "=>-");
    text_add_n(out, at, length);
    return at + length;
}

Str cxx_shorten(const char *demangled, bool keep_abi) {
    AUTO(text_free) Text out = {0};
    AUTO_VEC VEC(size_t) openings = {0};
    for (const char *at = demangled; *at;) {
        if (is_identifier_char(*at)) {
            at = copy_word(&out, at, keep_abi);
        } else if (*at == '[' && !keep_abi && starts_with(at, "[abi:") && strchr(at, ']')) {
            at = strchr(at, ']') + 1;
        } else if (at[0] == ' ' && at[1] == '>' && at > demangled && at[-1] == '>') {
            at++;
        } else if (*at == '>' && openings.count) {
            close_arguments(&out, openings.items[--openings.count]);
            at++;
        } else {
            if (*at == '<')
                VEC_PUSH(&openings, out.length);
            text_add_char(&out, *at++);
        }
    }
    return text_intern(&out);
}
