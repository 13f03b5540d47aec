#include "signatures/versions/version.h"
#include "support/memory.h"
#include "tests/unit/unit.h"

static void assert_ascending(const char *const *versions, size_t count) {
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(version_compare(versions[i], versions[i]), 0);
        for (size_t j = i + 1; j < count; j++)
            if (version_compare(versions[i], versions[j]) >= 0 ||
                version_compare(versions[j], versions[i]) <= 0)
                fail_msg("'%s' should come before '%s'", versions[i], versions[j]);
    }
}

#define ASSERT_ASCENDING(...)                                                                      \
    assert_ascending((const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})))

TEST(numbers_sort_by_value) {
    ASSERT_ASCENDING("0.9", "1", "1.0.1", "1.02", "1.9", "v1.10", "1.11", "12.9.79", "13.0.48",
                     "99999999999999999999998", "99999999999999999999999");
}

TEST(python_versions) {
    ASSERT_ASCENDING("1.0.dev456", "1.0a1", "1.0a2.dev456", "1.0a12.dev456", "1.0a12",
                     "1.0b1.dev456", "1.0b2", "1.0b2.post345.dev456", "1.0b2.post345", "1.0rc1",
                     "1.0.0rc2", "1.0", "1.0+abc.5", "1.0+cpu", "1.0+cu92", "1.0+cu121", "1.0+5",
                     "1.0.post456.dev34", "1.0.post456", "1.0.15", "1.1.dev1", "1!0.1");
}

TEST(debian_versions_and_tags) {
    ASSERT_ASCENDING("2.27.3~rc1-1", "2.27.3-beta.2", "2.27.3-RC1", "2.27.3", "2.27.3-1",
                     "2.27.3-1+deb12u1", "2.27.3-1+deb12u10", "2.27.3-2", "2.27.3-10", "2.27.3.1",
                     "1:0.5");
    ASSERT_ASCENDING("1.1.1", "1.1.1a", "1.1.1c", "1.1.1w", "1.1.2");
}

TEST(only_equal_text_is_equal) {
    ASSERT_ASCENDING("", "-", "main", "nightly", "1.0", "1.0.0", "v1.0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_sort_by_value),
        cmocka_unit_test(python_versions),
        cmocka_unit_test(debian_versions_and_tags),
        cmocka_unit_test(only_equal_text_is_equal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
