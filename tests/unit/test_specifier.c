#include "signatures/versions/specifier.h"
#include "tests/unit/unit.h"

static const char *const versions[] = {"1.9", "2.0.0", "2.1.0", "2.10.0+cu12"};

TEST(a_specifier_admits_exactly_the_chosen_versions) {
    StrList stored = {versions, COUNT_OF(versions)};
    for (unsigned subset = 1; subset < 16; subset++) {
        bool chosen[] = {subset & 1, subset & 2, subset & 4, subset & 8};
        Str specifier = specifier_of(stored, chosen);
        for (size_t i = 0; i < COUNT_OF(versions); i++)
            assert_int_equal(specifier_admits(specifier, versions[i]), chosen[i]);
    }
    assert_null(specifier_of(stored, (bool[]){false, false, false, false}));
    assert_string_equal(specifier_of(stored, (bool[]){false, true, false, true}),
                        ">=2.0.0,!=2.1.0");
}

TEST(clauses_mean_what_they_mean_to_pip) {
    static const struct {
        const char *specifier, *version;
        bool admits;
    } cases[] = {
        {"==2.1", "2.1.0", true},   {"==2.1.*", "2.1.2", true},   {"==2.1.*", "2.10.0", false},
        {"~=2.1.0", "2.1.5", true}, {"~=2.1.0", "2.2.0", false},  {"~=2.1", "2.9", true},
        {">2.0", "2.0.0", false},   {"(>= 1, <2)", "1.10", true}, {"<=2", "2.0+cpu", true},
        {"<2+cpu", "2", true},      {"<2+cpu", "2+cpu", false},   {"<2", "2rc1", false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(specifier_admits(cases[i].specifier, cases[i].version), cases[i].admits);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_specifier_admits_exactly_the_chosen_versions),
        cmocka_unit_test(clauses_mean_what_they_mean_to_pip),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
