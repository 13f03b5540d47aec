#include "signatures/resolve/c_lookup.h"
#include "signatures/resolve/presence.h"
#include "tests/unit/releases.h"

static const char declarations[] =
    "header a.h header\n"
    "source F scope=macro macro target=g file=a.h\n"
    "source LOOP scope=macro macro target=LOOP file=a.h\n"
    "source g function type=int variadic file=a.h\n"
    "  parameter - type=int\n"
    "source n::B scope=tag struct size=4 file=a.h\n"
    "  field x type=int\n"
    "source n::B::m scope=\"(int, int)\" function type=void member file=a.h\n"
    "  parameter a type=int\n"
    "  parameter b type=int value=1\n"
    "source n::D scope=tag struct size=4 file=a.h\n"
    "  base n::B type=\"struct n::B\"\n"
    "source n::Foreign scope=tag struct size=4 file=a.h\n"
    "  base other::Base type=\"struct other::Base\"\n"
    "source n::emit scope=\"(int, R...)\" function type=void template file=a.h\n"
    "  parameter a type=int\n"
    "  parameter r type=\"text R...\"\n";

TEST(calls_and_members_resolve_as_in_a_compiler) {
    static const struct {
        const char *name, *member;
        size_t arguments;
        Cause cause;
    } cases[] = {
        {"F", NULL, 5, CAUSE_NONE},
        {"F", NULL, 0, CAUSE_ARGUMENT_COUNT},
        {"LOOP", NULL, 0, CAUSE_NONE},
        {"n::emit", NULL, 1, CAUSE_NONE},
        {"n::emit", NULL, 4, CAUSE_NONE},
        {"n::emit", NULL, 0, CAUSE_ARGUMENT_COUNT},
        {"n::D", "m", 1, CAUSE_NONE},
        {"n::D::m", NULL, 3, CAUSE_ARGUMENT_COUNT},
        {"n::D", "x", 0, CAUSE_NONE},
        {"n::D", "y", 0, CAUSE_MEMBER_MISSING},
        {"n::Foreign", "y", 0, CAUSE_NO_EVIDENCE},
        {"gone", NULL, 0, CAUSE_NAME_MISSING},
    };
    RELEASE(release, "k 1", "headers", declarations);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        CReference reference = {.name = S(cases[i].name),
                                .member = cases[i].member ? S(cases[i].member) : NULL,
                                .arguments = {cases[i].arguments, cases[i].arguments}};
        assert_int_equal(c_look_up(&release.view, reference, NULL).verdict.cause, cases[i].cause);
    }
}

TEST(what_is_missing_is_absent_only_where_all_was_read) {
    RELEASE(has, "k 1", "headers", declarations);
    RELEASE(lacks, "k 2", "headers", "header a.h header\n");
    RELEASE(unread, "k 3", "headers", "header a.h header unreadable\n");
    RELEASE(other_unread, "k 4", "headers", "header a.h header\nheader b.h header unreadable\n");
    RELEASE(no_headers, "k 5", "symbols", "");
    const Entity *g = view_first(&has.view, SPACE_SOURCE, S("g"));
    assert_int_equal(presence_of_missing(&lacks.view, g), PRESENCE_ABSENT);
    assert_int_equal(presence_of_missing(&unread.view, g), PRESENCE_UNKNOWN);
    assert_int_equal(presence_of_missing(&other_unread.view, g), PRESENCE_ABSENT);
    assert_int_equal(presence_of_missing(&no_headers.view, g), PRESENCE_UNKNOWN);

    CReference reference = {.name = g->name, .arguments = ANY_ARITY};
    assert_int_equal(c_look_up(&lacks.view, reference, g).verdict.cause, CAUSE_NAME_MISSING);
    assert_int_equal(c_look_up(&unread.view, reference, g).verdict.cause, CAUSE_NO_EVIDENCE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(calls_and_members_resolve_as_in_a_compiler),
        cmocka_unit_test(what_is_missing_is_absent_only_where_all_was_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
