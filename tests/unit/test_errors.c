#include "support/error.h"
#include "tests/unit/unit.h"

#include <errno.h>

TEST(the_words_of_a_message_do_not_decide_its_code) {
    assert_false(error_is_temporary(error_about("cannot reach.whl", "no room for its header")));
    assert_true(error_is_temporary(error_coded(ERROR_NETWORK, "anything")));
}

TEST(errno_tells_the_machine_from_the_input) {
    static const struct {
        int number;
        ErrorCode code;
    } cases[] = {{ENOSPC, ERROR_NO_ROOM}, {EACCES, ERROR_SYSTEM}, {ENOENT, ERROR_INPUT}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        errno = cases[i].number;
        assert_int_equal(error_from_errno("file")->code, cases[i].code);
    }
}

TEST(context_keeps_the_code_and_the_cause) {
    const Error *inner = error_as(ERROR_NO_ROOM, error_about("a: b.h", "too %s", "large"));
    assert_string_equal(inner->cause, "too large");
    const Error *outer = error_in("x.whl", inner);
    assert_int_equal(outer->code, ERROR_NO_ROOM);
    assert_string_equal(outer->message, "x.whl: a: b.h: too large");
    assert_string_equal(error_with_subject("pypi:x", outer)->message, "pypi:x: a: b.h: too large");
    assert_null(error_in("x.whl", NULL));
}

TEST(an_error_that_was_cut_off_blames_the_machine) {
    assert_int_equal(error_unpack(&(Text){0})->code, ERROR_SYSTEM);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_words_of_a_message_do_not_decide_its_code),
        cmocka_unit_test(errno_tells_the_machine_from_the_input),
        cmocka_unit_test(context_keeps_the_code_and_the_cause),
        cmocka_unit_test(an_error_that_was_cut_off_blames_the_machine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
