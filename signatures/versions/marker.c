#include "signatures/versions/marker.h"

#include "signatures/versions/package_name.h"
#include "signatures/versions/pep440.h"
#include "signatures/versions/specifier.h"

#include <string.h>

enum { MOST_DEPTH = 100 };

typedef struct MarkerParser {
    const char *at;
    const MarkerContext *context;
    unsigned depth;
    bool is_malformed;
} MarkerParser;

typedef enum OperandKind {
    OPERAND_TEXT,
    OPERAND_NAME,         /* compared in normal form */
    OPERAND_NAMES,        /* a set, separated by spaces */
    OPERAND_MINOR_SERIES, /* a full version, of which only "3.11" is known */
} OperandKind;

typedef struct Operand {
    OperandKind kind;
    Str text; /* NULL if unknown */
} Operand;

static MarkerResult result_of(bool holds) {
    return holds ? MARKER_HOLDS : MARKER_FAILS;
}

static bool take(MarkerParser *parser, const char *token) {
    parser->at += strspn(parser->at, " \t");
    size_t length = strlen(token);
    if (!starts_with(parser->at, token) ||
        (is_letter(*token) && is_identifier_char(parser->at[length])))
        return false;
    parser->at += length;
    return true;
}

static Operand python_variable(Str name, Str python) {
    if (!python)
        return (Operand){0};
    bool is_full = count_char(python, '.') > 1;
    if (!str_equal(name, "python_version"))
        return (Operand){is_full ? OPERAND_TEXT : OPERAND_MINOR_SERIES, python};
    const char *end = is_full ? strchr(strchr(python, '.') + 1, '.') : python + strlen(python);
    return (Operand){OPERAND_TEXT, str_trimmed(python, end)};
}

static Operand variable(Str name, const MarkerContext *context) {
    static const struct {
        const char *names, *value;
    } fixed[] = {
        {"os_name os.name", "posix"},
        {"sys_platform sys.platform", "linux"},
        {"platform_system", "Linux"},
        {"implementation_name", "cpython"},
        {"platform_python_implementation platform.python_implementation python_implementation",
         "CPython"},
    };
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        if (word_in(name, fixed[i].names))
            return (Operand){OPERAND_TEXT, fixed[i].value};
    if (word_in(name, "python_version python_full_version implementation_version"))
        return python_variable(name, context->python);
    if (word_in(name, "extra extras"))
        return (Operand){ends_with(name, "s") ? OPERAND_NAMES : OPERAND_NAME,
                         pypi_normal_name(context->extra ? context->extra : "")};
    if (str_equal(name, "dependency_groups"))
        return (Operand){OPERAND_NAMES, context->groups ? context->groups : ""};
    return (Operand){OPERAND_TEXT,
                     word_in(name, "platform_machine platform.machine") ? context->machine : NULL};
}

static Operand take_operand(MarkerParser *parser) {
    const char *start = parser->at + strspn(parser->at, " \t"), *end = start;
    if ((*start == '"' || *start == '\'') && strchr(start + 1, *start)) {
        end = strchr(start + 1, *start);
        parser->at = end + 1;
        return (Operand){OPERAND_TEXT, str_intern_n(start + 1, (size_t)(end - start - 1))};
    }
    while (is_identifier_char(*end) || *end == '.')
        end++;
    parser->is_malformed |= end == start;
    parser->at = end;
    return variable(str_trimmed(start, end), parser->context);
}

static const char *take_operator(MarkerParser *parser) {
    static const char *const operators[] = {"===", "==", "!=", "~=", "<=", ">=", "<", ">", "in"};
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (take(parser, operators[i]))
            return operators[i];
    parser->is_malformed |= !take(parser, "not") || !take(parser, "in");
    return "not in";
}

static bool is_version(const char *text) {
    Pep440 version;
    return pep440_parse(ends_with(text, ".*") ? str_intern_n(text, strlen(text) - 2) : text,
                        &version);
}

static MarkerResult compare_texts(const char *left, const char *comparison, const char *right) {
    if (ends_with(comparison, "in"))
        return result_of((strstr(right, left) != NULL) == (*comparison == 'i'));
    if (is_version(left) && is_version(right))
        return result_of(specifier_admits(str_format("%s%s", comparison, right), left));
    if (word_in(comparison, "== === !="))
        return result_of(str_equal(left, right) == (*comparison == '='));
    return MARKER_UNKNOWN; /* installers disagree on the order of what is no version */
}

/* Tries the series' first and last release, and the one that the other side names. */
static MarkerResult compare_series(Operand left, const char *comparison, Operand right) {
    bool is_left = left.kind == OPERAND_MINOR_SERIES;
    Str series = is_left ? left.text : right.text, other = is_left ? right.text : left.text;
    Str first = str_format("%s.0", series), stem = str_format("%s.", series);
    const char *patch = starts_with(other, stem) ? other + str_length(stem) : "";
    int length = (int)strspn(patch, "0123456789");
    Str samples[] = {first, str_format("%s.999", series),
                     length ? str_format("%s%.*s", stem, length, patch) : first};
    MarkerResult results[COUNT_OF(samples)];
    for (size_t i = 0; i < COUNT_OF(samples); i++)
        results[i] = is_left ? compare_texts(samples[i], comparison, other)
                             : compare_texts(other, comparison, samples[i]);
    return results[0] == results[1] && results[0] == results[2] ? results[0] : MARKER_UNKNOWN;
}

static MarkerResult take_comparison(MarkerParser *parser) {
    Operand left = take_operand(parser);
    const char *comparison = take_operator(parser);
    Operand right = take_operand(parser);
    if (!left.text || !right.text)
        return MARKER_UNKNOWN;
    if (right.kind == OPERAND_NAMES && ends_with(comparison, "in"))
        return result_of(word_in(pypi_normal_name(left.text), right.text) == (*comparison == 'i'));
    if (left.kind == OPERAND_NAME || right.kind == OPERAND_NAME)
        return compare_texts(pypi_normal_name(left.text), comparison, pypi_normal_name(right.text));
    if (left.kind == OPERAND_MINOR_SERIES || right.kind == OPERAND_MINOR_SERIES)
        return compare_series(left, comparison, right);
    return compare_texts(left.text, comparison, right.text);
}

static MarkerResult take_alternatives(MarkerParser *parser);

static MarkerResult take_term(MarkerParser *parser) {
    if (parser->depth == MOST_DEPTH || !take(parser, "("))
        return take_comparison(parser);
    parser->depth++;
    MarkerResult result = take_alternatives(parser);
    parser->depth--;
    parser->is_malformed |= !take(parser, ")");
    return result;
}

static MarkerResult take_alternatives(MarkerParser *parser) {
    MarkerResult any = MARKER_FAILS;
    do {
        MarkerResult all = MARKER_HOLDS;
        do {
            MarkerResult term = take_term(parser);
            all = term < all ? term : all;
        } while (take(parser, "and"));
        any = all > any ? all : any;
    } while (take(parser, "or"));
    return any;
}

MarkerResult marker_evaluate(const char *marker, const MarkerContext *context) {
    if (!marker || !*marker)
        return MARKER_HOLDS;
    MarkerParser parser = {.at = marker, .context = context};
    MarkerResult result = take_alternatives(&parser);
    return parser.is_malformed || parser.at[strspn(parser.at, " \t")] ? MARKER_UNKNOWN : result;
}
