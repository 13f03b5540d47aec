#include "analyzer/python/syntax/conditions.h"

#include "analyzer/python/syntax/unparse.h"

#include <stdlib.h>
#include <string.h>

enum { OLDEST_MINOR = 10, NEWEST_MINOR = 14, VERSION_PARTS = 3, MOST_INDIRECTIONS = 8 };

/* The string that an expression such as `sys.platform` has; NULL for any other. */
static const char *platform_string(const PyNode *node) {
    static const char *const facts[][2] = {{"sys.platform", "linux"},
                                           {"os.name", "posix"},
                                           {"platform.system", "Linux"},
                                           {"platform.python_implementation", "CPython"},
                                           {"sys.implementation.name", "cpython"}};
    node = node->kind == PY_CALL && !node->items ? node->value : node;
    if (node->kind != PY_ATTRIBUTE ||
        !word_in(node->text, "platform name system python_implementation"))
        return NULL;
    Str name = py_dotted_name(node);
    for (size_t i = 0; name && i < COUNT_OF(facts); i++)
        if (str_equal(name + strspn(name, "_"), facts[i][0]))
            return facts[i][1];
    return NULL;
}

/* Whether `text` equals, or with `is_prefix` starts with, the string or one of those listed. */
static Truth matches(const char *text, const PyNode *strings, bool is_prefix) {
    if (strings->kind == PY_STRING)
        return (Truth)(is_prefix ? starts_with(text, strings->text)
                                 : str_equal(text, strings->text));
    if (strings->kind != PY_TUPLE && strings->kind != PY_LIST && strings->kind != PY_SET)
        return TRUTH_MAYBE;
    FOR_EACH_NODE (item, strings->items) {
        Truth truth = matches(text, item, is_prefix);
        if (truth != TRUTH_NO)
            return truth;
    }
    return TRUTH_NO;
}

static Truth compare_platform(const PyNode *left, const char *sign, const PyNode *right) {
    const char *text = platform_string(left);
    Truth truth = TRUTH_MAYBE;
    if (text && (word_in(sign, "== !=") || (ends_with(sign, "in") && right->kind != PY_STRING)))
        truth = matches(text, right, false);
    else if (ends_with(sign, "in") && left->kind == PY_STRING && (text = platform_string(right)))
        truth = (Truth)(strstr(text, left->text) != NULL);
    return *sign == '!' || *sign == 'n' ? truth_not(truth) : truth;
}

static long number_of(const PyNode *node) {
    return node && node->kind == PY_CONSTANT && is_digit(*node->text) ? strtol(node->text, NULL, 10)
                                                                      : -1;
}

/* The parts of sys.version_info that an expression takes. */
typedef struct Parts {
    long first, count;
} Parts;

static bool is_version_info(const PyNode *node) {
    Str name = str_equal(node->text, "version_info") ? py_dotted_name(node) : NULL;
    return name && str_equal(name + strspn(name, "_"), "sys.version_info");
}

static Parts version_parts(const PyNode *node) {
    if (is_version_info(node))
        return (Parts){0, VERSION_PARTS + 1};
    if ((node->kind != PY_ATTRIBUTE && node->kind != PY_SUBSCRIPT) || !is_version_info(node->value))
        return (Parts){0};
    if (node->kind == PY_ATTRIBUTE)
        return (Parts){str_equal(node->text, "minor"), word_in(node->text, "major minor")};
    const PyNode *index = node->target;
    if (index->kind != PY_SLICE)
        return (Parts){number_of(index), number_of(index) == 0 || number_of(index) == 1};
    return (Parts){0, !index->target || !number_of(index->target) ? number_of(index->value) : 0};
}

static Truth compare_version(const long version[VERSION_PARTS], Parts parts, const char *sign,
                             const PyNode *right) {
    static const char *const signs[] = {"< <= !=", "<= == >=", "> >= !="};
    int order = 0;
    long count = 0;
    FOR_EACH_NODE (item, right->kind == PY_TUPLE ? right->items : right) {
        if (number_of(item) < 0 || parts.first + count >= VERSION_PARTS)
            return TRUTH_MAYBE;
        if (!order && count < parts.count)
            order = ORDER_OF(version[parts.first + count], number_of(item));
        count++;
    }
    return (Truth)word_in(sign, signs[1 + (order ? order : ORDER_OF(parts.count, count))]);
}

static Truth compare_versions(Parts parts, const char *sign, const PyNode *right) {
    enum { LATE_PATCH = 99 };
    Truth truth = compare_version((long[]){3, OLDEST_MINOR, 0}, parts, sign, right);
    for (long minor = OLDEST_MINOR; minor <= NEWEST_MINOR; minor++)
        if (is_lower(*sign) ||
            compare_version((long[]){3, minor, LATE_PATCH}, parts, sign, right) != truth)
            return TRUTH_MAYBE;
    return truth;
}

Truth py_platform_test(const PyNode *test) {
    if (test->kind == PY_CALL && test->value->kind == PY_ATTRIBUTE && test->items &&
        str_equal(test->value->text, "startswith") && platform_string(test->value->value))
        return matches(platform_string(test->value->value), test->items, true);
    if (test->kind != PY_COMPARISON || test->items->next)
        return TRUTH_MAYBE;
    Parts parts = version_parts(test->target);
    return parts.count > 0 ? compare_versions(parts, test->items->text, test->items->value)
                           : compare_platform(test->target, test->items->text, test->items->value);
}

bool py_tests_python_version(const PyNode *comparison) {
    return version_parts(comparison->target).count > 0;
}

static Truth condition_within(const PyNode *node, const Map *assignments, int *indirections) {
    if (node->kind == PY_NAME) {
        const PyNode *value = map_get(assignments, node->text);
        return value && ++*indirections <= MOST_INDIRECTIONS
                   ? condition_within(value, assignments, indirections)
                   : TRUTH_MAYBE;
    }
    if (node->kind == PY_UNARY && str_equal(node->text, "not"))
        return truth_not(condition_within(node->value, assignments, indirections));
    if (node->kind != PY_BINARY || !word_in(node->text, "and or"))
        return py_platform_test(node);
    Truth deciding = (Truth)(*node->text == 'o');
    Truth left = condition_within(node->target, assignments, indirections);
    Truth right = condition_within(node->value, assignments, indirections);
    return left == deciding || right == deciding ? deciding : left == right ? left : TRUTH_MAYBE;
}

Truth py_platform_condition(const PyNode *condition, const Map *assignments) {
    return condition_within(condition, assignments, &(int){0});
}

bool py_tests_for_script(const PyNode *test) {
    return test->kind == PY_COMPARISON && test->target->kind == PY_NAME &&
           str_equal(test->target->text, "__name__") && str_equal(test->items->text, "==") &&
           str_equal(test->items->value->text, "__main__");
}
