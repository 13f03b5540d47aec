#include "signatures/resolve/python_calls.h"
#include "signatures/resolve/release_set.h"
#include "tests/unit/releases.h"

static const char app[] = "python app scope=module module\n"
                          "python app.Model class\n"
                          "  base core.Base\n"
                          "python app.load alias target=core.load\n"
                          "python app.loop alias target=core.loop\n";

static const char core[] = "python core scope=module module\n"
                           "python core.Base class\n"
                           "python core.Base.save function owner=core.Base\n"
                           "python core.load function\n"
                           "  parameter a positional-only\n"
                           "  parameter b\n"
                           "  parameter c value=1\n"
                           "  parameter d keyword-only\n"
                           "python core.loop alias target=app.loop\n";

static Reach reach_in(const TestRelease *first, const TestRelease *second, const char *path) {
    AUTO(release_set_free) ReleaseSet set = {0};
    VEC_PUSH(&set.releases, &first->view);
    if (second)
        VEC_PUSH(&set.releases, &second->view);
    return python_resolve(release_set_python(&set), S(path)).reach;
}

TEST(re_exports_and_bases_lead_into_other_packages) {
    RELEASE(user, "app 1", "python", app);
    RELEASE(full, "core 1", "python", core);
    RELEASE(bare, "core 2", "python", "python core scope=module module\npython core.Base class\n");
    assert_int_equal(reach_in(&user, &full, "app.load"), REACH_FOUND);
    assert_int_equal(reach_in(&user, &full, "app.Model.save"), REACH_FOUND);
    assert_int_equal(reach_in(&user, &bare, "app.load"), REACH_ABSENT);
    assert_int_equal(reach_in(&user, &bare, "app.Model.save"), REACH_ABSENT);
}

TEST(a_package_that_is_not_in_the_set_decides_nothing) {
    RELEASE(user, "app 1", "python", app);
    assert_int_equal(reach_in(&user, NULL, "app.load"), REACH_EXTERNAL);
    assert_int_equal(reach_in(&user, NULL, "app.Model.save"), REACH_UNCERTAIN);
    assert_int_equal(reach_in(&user, NULL, "app.gone"), REACH_ABSENT);
}

TEST(a_loop_of_re_exports_ends) {
    RELEASE(user, "app 1", "python", app);
    RELEASE(full, "core 1", "python", core);
    assert_int_not_equal(reach_in(&user, &full, "app.loop"), REACH_FOUND);
}

TEST(arguments_bind_as_in_cpython) {
    static const struct {
        size_t positional;
        const char *keywords; /* a letter each */
        Cause cause;
        const char *subject;
    } cases[] = {
        {2, "d", CAUSE_NONE, NULL},
        {1, "bcd", CAUSE_NONE, NULL},
        {2, "", CAUSE_ARGUMENT_MISSING, "d"},
        {1, "d", CAUSE_ARGUMENT_MISSING, "b"},
        {2, "bd", CAUSE_ARGUMENT_TWICE, "b"},
        {0, "abd", CAUSE_KEYWORD_UNKNOWN, "a"},
        {2, "de", CAUSE_KEYWORD_UNKNOWN, "e"},
        {4, "d", CAUSE_ARGUMENT_COUNT, NULL},
    };
    RELEASE(full, "core 1", "python", core);
    MemberList parameters = view_first(&full.view, SPACE_PYTHON, S("core.load"))->members;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        AUTO_VEC StrVec keywords = {0};
        for (const char *letter = cases[i].keywords; *letter; letter++)
            VEC_PUSH(&keywords, str_intern_n(letter, 1));
        Verdict verdict = python_bind(parameters, &(PythonCall){.positional = cases[i].positional,
                                                                .keywords = LIST_OF(keywords)});
        assert_int_equal(verdict.cause, cases[i].cause);
        if (cases[i].subject)
            assert_string_equal(verdict.subject, cases[i].subject);
    }
}

TEST(unpacked_arguments_may_give_all_that_is_not_known_to_be_omitted) {
    RELEASE(full, "core 1", "python", core);
    MemberList parameters = view_first(&full.view, SPACE_PYTHON, S("core.load"))->members;
    PythonCall call = {.more_positional = true};
    assert_string_equal(python_bind(parameters, &call).subject, "d");
    call.more_keywords = true;
    assert_int_equal(python_bind(parameters, &call).cause, CAUSE_NONE);
    Str omitted = S("b");
    call.omitted = (StrList){&omitted, 1};
    assert_string_equal(python_bind(parameters, &call).subject, "b");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(re_exports_and_bases_lead_into_other_packages),
        cmocka_unit_test(a_package_that_is_not_in_the_set_decides_nothing),
        cmocka_unit_test(a_loop_of_re_exports_ends),
        cmocka_unit_test(arguments_bind_as_in_cpython),
        cmocka_unit_test(unpacked_arguments_may_give_all_that_is_not_known_to_be_omitted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
