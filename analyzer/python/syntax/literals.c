#include "analyzer/python/syntax/literals.h"

#include "analyzer/python/syntax/scanner.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static unsigned digit_value(char c) {
    if (!isxdigit((unsigned char)c))
        return 16;
    return (unsigned)(is_digit(c) ? c - '0' : tolower(c) - 'a' + 10);
}

static void add_code(PyStringValue *value, uint32_t code, bool bytes) {
    if (code == 0 || (code >= 0xD800 && code <= 0xDFFF)) {
        value->kept_escape = true;
        text_printf(&value->text, code ? "\\u%x" : "\\%x", code);
    } else if (code == '\\' && value->double_backslashes) {
        text_add(&value->text, "\\\\");
    } else if (code < 0x80 || bytes) {
        text_add_char(&value->text, (char)code);
    } else {
        int tail = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
        text_add_char(&value->text, (char)(0xFF80U >> tail | code >> 6 * tail));
        while (tail--)
            text_add_char(&value->text, (char)(0x80 | (code >> 6 * tail & 0x3F)));
    }
}

/* The decoders take the text after a backslash. They return the escape's end, or NULL if
 * malformed. */

static const char *decode_octal(const char *at, bool bytes, PyStringValue *value) {
    uint32_t code = 0;
    for (int i = 0; i < 3 && digit_value(*at) < 8; i++)
        code = code * 8 + digit_value(*at++);
    add_code(value, bytes ? code & 0xFF : code, bytes);
    return at;
}

static const char *decode_hex(const char *at, bool bytes, PyStringValue *value) {
    uint32_t code = 0;
    for (int left = *at == 'x' ? 2 : *at == 'u' ? 4 : 8; left; left--) {
        if (digit_value(*++at) >= 16)
            return NULL;
        code = code * 16 + digit_value(*at);
    }
    if (code > 0x10FFFF)
        return NULL;
    add_code(value, code, bytes);
    return at + 1;
}

/* Keeps \N{...} as written, since decoding it would need Unicode's table of names. */
static const char *keep_named(const char *at, PyStringValue *value) {
    size_t length = strcspn(at, "}'\"\n\\");
    if (at[1] != '{' || at[length] != '}')
        return NULL;
    value->kept_escape = true;
    text_add_n(&value->text, at - 1, length + 2);
    return at + length + 1;
}

static const char *decode_escape(const char *at, bool bytes, PyStringValue *value) {
    static const char LETTERS[] = "\\'\"abfnrtv", MEANINGS[] = "\\'\"\a\b\f\n\r\t\v";
    if (*at == '\n')
        return at + 1;
    if (digit_value(*at) < 8)
        return decode_octal(at, bytes, value);
    if (*at == 'x' || (!bytes && (*at == 'u' || *at == 'U')))
        return decode_hex(at, bytes, value);
    if (*at == 'N' && !bytes)
        return keep_named(at, value);
    const char *letter = strchr(LETTERS, *at);
    add_code(value, letter ? (uint32_t)MEANINGS[letter - LETTERS] : '\\', bytes);
    return letter ? at + 1 : at;
}

bool py_decode_string(const char *token, size_t length, unsigned prefix, PyStringValue *value) {
    size_t quotes = py_quote_length(token);
    const char *at = token + quotes, *end = token + length - quotes;
    for (const char *backslash; (backslash = memchr(at, '\\', (size_t)(end - at)));) {
        text_add_n(&value->text, at, (size_t)(backslash - at));
        at = backslash + 1;
        if (prefix & PY_PREFIX_RAW)
            add_code(value, '\\', false);
        else
            at = decode_escape(at, prefix & PY_PREFIX_BYTES, value);
        if (!at)
            return false;
    }
    text_add_n(&value->text, at, (size_t)(end - at));
    return true;
}

/* Long multiplication, as Python's integers have no bound. */
static Str to_decimal(const char *digits, unsigned base) {
    AUTO(text_free) Text decimal = {0}; /* digit values, the lowest first */
    text_add_char(&decimal, 0);
    for (; *digits; digits++) {
        unsigned carry = digit_value(*digits);
        for (size_t i = 0; i < decimal.length || carry; i++, carry /= 10) {
            if (i == decimal.length)
                text_add_char(&decimal, 0);
            carry += (unsigned)decimal.bytes[i] * base;
            decimal.bytes[i] = (char)(carry % 10);
        }
    }
    AUTO(text_free) Text text = {0};
    for (size_t i = decimal.length; i--;)
        text_add_char(&text, (char)('0' + decimal.bytes[i]));
    return text_intern(&text);
}

/* The fewest digits that give the same double. */
static Str shortest_float(double number, bool imaginary) {
    const char *suffix = imaginary ? "j" : "";
    if (isinf(number))
        return str_format("1e309%s", suffix);
    char scientific[32];
    int decimals = -1;
    do
        snprintf(scientific, sizeof scientific, "%.*e", ++decimals, number);
    while (decimals < DBL_DECIMAL_DIG - 1 && strtod(scientific, NULL) != number);
    int exponent = (int)strtol(strchr(scientific, 'e') + 1, NULL, 10);
    if (exponent < -4 || exponent >= 16)
        return str_format("%s%s", scientific, suffix);
    return str_format("%.*f%s", decimals > exponent ? decimals - exponent : !imaginary, number,
                      suffix);
}

/* Whether it is a plain integer or a short plain fraction, as most numbers are. */
static bool is_canonical(const char *token, size_t length) {
    enum { MOST_EXACT_DIGITS = 15 };
    size_t whole = strspn(token, "0123456789");
    if (whole >= length || !whole || (whole > 1 && *token == '0'))
        return whole == length && *token != '0';
    const char *fraction = token + whole + 1;
    size_t decimals = token[whole] == '.' ? strspn(fraction, "0123456789") : 0;
    return decimals && whole + 1 + decimals == length && length <= MOST_EXACT_DIGITS &&
           (decimals == 1 || fraction[decimals - 1] != '0') && !starts_with(token, "0.0000");
}

Str py_canonical_number(const char *token, size_t length) {
    enum { LONGEST_CONVERTED = 1000 }; /* the conversion is quadratic */
    if (length == 1 || is_canonical(token, length))
        return str_intern_n(token, length);
    AUTO(text_free) Text text = {0};
    for (size_t i = 0; i < length; i++)
        if (token[i] != '_')
            text_add_char(&text, (char)tolower(token[i]));
    const char *plain = text_string(&text);
    unsigned base = starts_with(plain, "0x")   ? 16
                    : starts_with(plain, "0o") ? 8
                    : starts_with(plain, "0b") ? 2
                                               : 0;
    if (base)
        return text.length > LONGEST_CONVERTED ? text_intern(&text) : to_decimal(plain + 2, base);
    if (strpbrk(plain, ".ej"))
        return shortest_float(strtod(plain, NULL), ends_with(plain, "j"));
    if (plain[0] == '0')
        return plain[strspn(plain, "0")] ? NULL : str_intern("0");
    return text_intern(&text);
}
