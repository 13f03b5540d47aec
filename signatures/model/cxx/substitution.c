#include "signatures/model/cxx/substitution.h"

#include "signatures/model/cxx/names.h"
#include "support/text.h"

#include <string.h>

static size_t name_length(const char *at) {
    size_t length = 0;
    for (;; length += 2) {
        while (is_identifier_char(at[length]))
            length++;
        if (!length || !starts_with(at + length, "::") || !is_identifier_char(at[length + 2]))
            return length;
    }
}

static const char *past_arguments(const char *at) {
    for (int depth = 0; *at && (depth > 0 || *at == '<'); at++)
        depth += (*at == '<') - (*at == '>');
    return at;
}

static bool is_user_defined(Str name) {
    return is_identifier_start(*name) &&
           !word_in(name, "void bool char wchar_t char8_t char16_t char32_t short int long signed "
                          "unsigned float double __int128 const volatile true false");
}

static void add_with_parents(Str before, Str after, SubstitutionVec *found) {
    for (; before && after; before = cxx_parent(before), after = cxx_parent(after)) {
        VEC_PUSH(found, (Substitution){before, after});
        if (!str_equal(cxx_leaf(before), cxx_leaf(after)))
            return;
    }
}

void substitutions_between(const char *before, const char *after, SubstitutionVec *found) {
    size_t first = found->count;
    while (*before && *after) {
        size_t old_length = name_length(before), new_length = name_length(after);
        size_t step = old_length ? old_length : 1;
        if (old_length == new_length && memcmp(before, after, step) == 0) {
            before += step;
            after += step;
            continue;
        }
        Str old = str_intern_n(before, old_length), new = str_intern_n(after, new_length);
        if (!is_user_defined(old) || !is_user_defined(new))
            break;
        add_with_parents(old, new, found);
        before += old_length;
        after += new_length;
        if (*before != *after) {
            before = past_arguments(before);
            after = past_arguments(after);
        }
    }
    if (*before || *after)
        found->count = first;
}

static bool starts_with_name(const char *at, Str name) {
    return starts_with(at, name) && !is_identifier_char(at[str_length(name)]);
}

static const char *next_mention(Substitution substitution, const char *text, const char *from) {
    /* If "lib" became "lib::v2", then "lib::v2" does not count as a mention of "lib". */
    bool nests = starts_with_name(substitution.after, substitution.before);
    for (const char *at = from; (at = strstr(at, substitution.before)); at++)
        if ((at == text || (!is_identifier_char(at[-1]) && at[-1] != ':')) &&
            starts_with_name(at, substitution.before) &&
            !(nests && starts_with_name(at, substitution.after)))
            return at;
    return NULL;
}

bool substitution_applies(Substitution substitution, const char *text) {
    return next_mention(substitution, text, text) != NULL;
}

Str substitution_apply(Substitution substitution, Str text) {
    AUTO(text_free) Text out = {0};
    const char *from = text;
    for (const char *at; (at = next_mention(substitution, text, from));) {
        text_add_n(&out, from, (size_t)(at - from));
        text_add(&out, substitution.after);
        from = at + str_length(substitution.before);
    }
    if (from == text)
        return text;
    text_add(&out, from);
    return text_intern(&out);
}
