#include "signatures/model/cxx/mangled.h"

#include "support/text.h"

#include <stdlib.h>
#include <string.h>

enum { DEEPEST = 64 };

static bool is_one_of(char c, const char *characters) {
    while (*characters && *characters != c)
        characters++;
    return *characters;
}

SymbolRole mangled_role(const char *symbol) {
    if (symbol[2] == 'G')
        return ROLE_GUARD;
    if (symbol[2] != 'T')
        return ROLE_PLAIN;
    if (is_one_of(symbol[3], "hvc"))
        return ROLE_THUNK;
    return symbol[3] == 'V'               ? ROLE_VTABLE
           : is_one_of(symbol[3], "ISTC") ? ROLE_CLASS_DATA
                                          : ROLE_GUARD;
}

/* Where the name starts, past a special prefix and a thunk's offsets. */
static const char *name_start(const char *symbol) {
    SymbolRole role = mangled_role(symbol);
    if (role == ROLE_PLAIN || !symbol[3])
        return symbol + 2;
    if (role != ROLE_THUNK)
        return symbol + 4;
    const char *at = symbol + 3 + strspn(symbol + 3, "chvn_0123456789");
    while (at > symbol + 4 && at[-1] != '_')
        at--;
    return at;
}

bool mangled_is_local(const char *symbol) {
    return *name_start(symbol) == 'Z';
}

bool is_standard_inline_namespace(const char *identifier, size_t length) {
    static const char *const names[] = {"__cxx11", "__1", "__ndk1", "_V2"};
    for (size_t i = 0; *identifier == '_' && i < COUNT_OF(names); i++)
        if (strlen(names[i]) == length && starts_with(identifier, names[i]))
            return true;
    return false;
}

/* Past "3foo", with `identifier` at its text; NULL if it is cut short. */
static const char *past_identifier(const char *at, const char **identifier) {
    size_t length = 0;
    for (; is_digit(*at) && length < 100000; at++)
        length = length * 10 + (size_t)(*at - '0');
    *identifier = at;
    return length && strnlen(at, length) == length ? at + length : NULL;
}

static const char *past(const char *at, char last) {
    at = at ? strchr(at, last) : NULL;
    return at ? at + 1 : NULL;
}

/* Past one token, or a group with all that it holds; NULL for expressions and other rarities. */
static const char *past_item(const char *at, int depth) {
    const char *identifier;
    if (is_digit(*at))
        return past_identifier(at, &identifier);
    if (depth > DEEPEST)
        return NULL;
    if (is_one_of(*at, "INFJ")) {
        for (at++; at && *at != 'E';)
            at = past_item(at, depth + 1);
        return at ? at + 1 : NULL;
    }
    if (*at == 'L')
        return is_lower(at[1]) || at[1] == 'N' ? past(past_item(at + 1, depth + 1), 'E') : NULL;
    if (*at == 'S')
        return is_lower(at[1]) ? at + 2 : past(at, '_');
    if (*at == 'D')
        return is_one_of(at[1], "pnisuh") ? at + 2 : NULL;
    if (*at == 'A')
        return is_digit(at[1]) ? past(at, '_') : NULL;
    return is_lower(*at) || is_one_of(*at, "PROKVMB") ? at + 1 : NULL;
}

typedef struct NameReader {
    Text name;
    const char *last; /* the latest identifier, which a constructor repeats */
    size_t last_length;
    bool is_instance;
} NameReader;

static void add_component(NameReader *reader, bool is_destructor) {
    if (reader->name.length)
        text_add(&reader->name, "::");
    if (is_destructor)
        text_add_char(&reader->name, '~');
    text_add_n(&reader->name, reader->last, reader->last_length);
}

/* Whether demangling and cxx_shorten would spell the latest identifier differently. */
static bool is_respelled(const NameReader *reader) {
    if (*reader->last == '_')
        return starts_with(reader->last, "_GLOBAL__N");
    return *reader->last == 'b' && str_equal(text_string(&reader->name), "std") &&
           (starts_with(reader->last, "basic_stringIc") ||
            starts_with(reader->last, "basic_istreamIc") ||
            starts_with(reader->last, "basic_ostreamIc") ||
            starts_with(reader->last, "basic_iostreamIc"));
}

/* The sign of the common operator whose code is at `at`; NULL for any other. */
static const char *operator_sign(const char *at) {
    static const struct {
        char code[3], sign[3];
    } operators[] = {
        {"aS", "="},  {"cl", "()"}, {"ix", "[]"}, {"eq", "=="}, {"ne", "!="}, {"lt", "<"},
        {"gt", ">"},  {"le", "<="}, {"ge", ">="}, {"ls", "<<"}, {"rs", ">>"}, {"pl", "+"},
        {"mi", "-"},  {"ml", "*"},  {"dv", "/"},  {"pL", "+="}, {"mI", "-="}, {"mL", "*="},
        {"dV", "/="}, {"pp", "++"}, {"mm", "--"}, {"de", "*"},  {"pt", "->"}, {"nt", "!"},
    };
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (at[0] == operators[i].code[0] && at[1] == operators[i].code[1])
            return operators[i].sign;
    return NULL;
}

/* One component with its ABI tags and template arguments. */
static const char *read_component(NameReader *reader, const char *at) {
    if (is_digit(*at)) {
        at = past_identifier(at, &reader->last);
        if (!at || is_respelled(reader))
            return NULL;
        reader->last_length = (size_t)(at - reader->last);
        if (!is_standard_inline_namespace(reader->last, reader->last_length))
            add_component(reader, false);
    } else if (reader->last && is_one_of(*at, "CD") && is_digit(at[1])) {
        add_component(reader, *at == 'D');
        at += 2;
    } else {
        /* Operators only as the last component, and not templates, whose "<" is ambiguous. */
        const char *sign = reader->last ? operator_sign(at) : NULL;
        if (!sign || at[2] != 'E')
            return NULL;
        text_printf(&reader->name, "::operator%s", sign);
        return at + 2;
    }
    while (at && *at == 'B')
        at = is_digit(at[1]) ? past_item(at + 1, 0) : NULL;
    if (!at || *at != 'I')
        return at;
    reader->is_instance = true;
    return past_item(at, 0);
}

Str mangled_name(const char *symbol, bool *is_instance) {
    if (mangled_role(symbol) != ROLE_PLAIN &&
        (starts_with(symbol, "_ZTC") || starts_with(symbol, "_ZGT")))
        return NULL;
    const char *at = name_start(symbol);
    bool is_nested = *at == 'N';
    if (is_nested)
        at += 1 + strspn(at + 1, "rVKRO");
    NameReader reader = {0};
    if (starts_with(at, "St")) {
        text_add(&reader.name, "std");
        at += 2;
    }
    do
        at = read_component(&reader, at);
    while (at && is_nested && *at != 'E');
    Str name = at && reader.name.length ? text_intern(&reader.name) : NULL;
    *is_instance = reader.is_instance;
    text_free(&reader.name);
    return name;
}

StringAbi mangled_string_abi(const char *symbol) {
    if (strstr(symbol, "St7__cxx11") || strstr(symbol, "B5cxx11"))
        return STRING_ABI_CXX11;
    const char *identifier;
    for (const char *at = strstr(symbol, "Ss") ? name_start(symbol) : NULL; at && *at;) {
        if (starts_with(at, "Ss"))
            return STRING_ABI_OLD;
        if (is_one_of(*at, "STA") && !is_lower(at[1]))
            at = past(at, '_');
        else if (is_one_of(*at, "CD") && is_digit(at[1]))
            at += 2;
        else if (*at == 'L' && is_lower(at[1]))
            at = past(at, 'E');
        else
            at = is_digit(*at) ? past_identifier(at, &identifier) : at + 1;
    }
    return STRING_ABI_NONE;
}

/* The "_" that ends a back-reference such as "S1A_"; NULL if none starts here. */
static const char *back_reference_end(const char *at) {
    enum { MOST_DIGITS = 2 };
    if (*at != 'S' && *at != 'T')
        return NULL;
    const char *end = at + 1;
    while (end - at <= MOST_DIGITS && (is_digit(*end) || is_upper(*end)))
        end++;
    return *end == '_' ? end : NULL;
}

typedef struct Group {
    char kind;
    size_t start;
} Group;

/* A back-reference repeats an earlier part, so a few bytes can double the text. This bounds the
 * size by counting each back-reference as the largest group that had closed by the end of the part
 * that it refers to. */
bool mangled_is_too_large(const char *symbol) {
    enum { LONGEST = 2048, LARGEST_TEXT = 1 << 24 };
    enum { UNCOUNTED = 1 }; /* nothing refers to the function's own name */
    if (strnlen(symbol, LONGEST) == LONGEST)
        return true;
    Group groups[LONGEST];
    size_t parts[LONGEST], part_count = 0, depth = 0, size = 0, largest = 1;
    for (const char *at = symbol, *next; *at && size + largest < LARGEST_TEXT; at = next) {
        const char *identifier, *end = back_reference_end(at);
        next = is_digit(*at) && !is_one_of(at[-1], "CD") ? past_identifier(at, &identifier) : NULL;
        if (next && is_identifier_start(*identifier) && *identifier != 'E') {
            parts[part_count++] = largest;
        } else if (end) {
            size_t index = UNCOUNTED + (end == at + 1 ? 0 : strtoul(at + 1, NULL, 36) + 1);
            size += *at == 'S' && index < part_count ? parts[index] : largest;
            next = end + 1;
        } else {
            next = at + 1;
            if (is_one_of(*at, "INFJXL"))
                groups[depth++] = (Group){*at, size};
            Group closed = *at == 'E' && depth ? groups[--depth] : (Group){0, size};
            size_t group = size - closed.start;
            largest = *at == 'M' ? 2 * largest : group > largest ? group : largest;
            if (closed.kind == 'I')
                parts[part_count++] = largest;
        }
        size += (size_t)(next - at);
    }
    return size + largest >= LARGEST_TEXT;
}
