/* Conditions that come out alike wherever a package runs: on Linux, under CPython 3.10 to 3.14. */
#pragma once

#include "analyzer/python/syntax/ast.h"
#include "support/map.h"

typedef enum Truth { TRUTH_NO, TRUTH_YES, TRUTH_MAYBE } Truth;

static inline Truth truth_not(Truth truth) {
    return truth == TRUTH_MAYBE ? truth : (Truth)(truth == TRUTH_NO);
}

/* For a comparison or call that tests the interpreter's version or platform. */
Truth py_platform_test(const PyNode *test);

/* Whether a comparison is of sys.version_info or a part of it. */
bool py_tests_python_version(const PyNode *comparison);

/* As py_platform_test, through `not`, `and`, `or` and the names in `assignments`, a map to
 * expressions. */
Truth py_platform_condition(const PyNode *condition, const Map *assignments);

/* Whether the test is `__name__ == "__main__"`. */
bool py_tests_for_script(const PyNode *test);
