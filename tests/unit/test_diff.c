#include "signatures/diff/diff.h"
#include "signatures/model/downgrade.h"
#include "tests/unit/releases.h"

/* "KIND NAME[.MEMBER] [< CAUSE]" for each change, in order. */
static Str summary(const TestRelease *old, const TestRelease *new) {
    AUTO(diff_free) Diff diff = {0};
    diff_snapshots(&old->snapshot, &new->snapshot, &diff);
    AUTO(text_free) Text text = {0};
    FOR_EACH (change, diff.changes) {
        text_printf(&text, "%s%s %s", text.length ? "; " : "", rules[change->kind].kind,
                    change->name);
        if (change->member)
            text_printf(&text, ".%s", change->member);
        if (change->folded)
            text_printf(&text, " < %s", change->cause ? change->cause->name : "nothing");
        assert_true(!change->cause || (change->folded && !change->cause->folded));
    }
    return text_intern(&text);
}

static Str changes_between(const char *evidence, const char *before, const char *after) {
    RELEASE(old, "k 1", evidence, before);
    RELEASE(new, "k 2", evidence, after);
    return summary(&old, &new);
}

#define HEADER "header a.h header\n"
#define FUNCTION "source f function type=int file=a.h\n  parameter n type=int\n"
#define LIBRARY "library libk.so library value=libk.so.1\n"
#define SYMBOL "symbol f scope=libk.so function owner=libk.so\n"
#define PACKAGE "python k scope=module module\n"

TEST(each_pass_finds_its_change_and_nothing_in_equal_releases) {
    static const struct {
        const char *evidence, *old, *new, *changes;
    } cases[] = {
        {"symbols", LIBRARY SYMBOL, LIBRARY, "symbol-removed f"},
        {"symbols", LIBRARY, "library libk.so library value=libk.so.2\n", "soname-changed libk.so"},
        {"headers", HEADER FUNCTION, HEADER, "function-removed f"},
        {"headers", HEADER FUNCTION, HEADER FUNCTION "  parameter m type=int\n",
         "parameter-added f.m"},
        {"headers", HEADER "source s scope=tag struct size=4 file=a.h\n  field x type=int\n",
         HEADER "source s scope=tag struct size=4 file=a.h\n  field y type=int\n",
         "field-renamed s.x"},
        {"headers", HEADER "source N scope=macro macro value=1 file=a.h\n", HEADER,
         "macro-removed N"},
        {"python", PACKAGE "python k.f function\n  parameter a\n", PACKAGE "python k.f function\n",
         "parameter-removed k.f.a"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(changes_between(cases[i].evidence, cases[i].old, cases[i].new),
                            cases[i].changes);
        assert_string_equal(changes_between(cases[i].evidence, cases[i].old, cases[i].old), "");
    }
}

TEST(a_folded_change_points_at_its_cause) {
    assert_string_equal(
        changes_between("symbols headers", LIBRARY HEADER FUNCTION SYMBOL, LIBRARY HEADER),
        "symbol-removed f < f; function-removed f");
    assert_string_equal(changes_between("symbols", LIBRARY SYMBOL, ""),
                        "symbol-removed f < libk.so; library-removed libk.so");
}

TEST(a_chain_of_causes_ends_at_the_listed_one) {
    assert_string_equal(
        changes_between("python",
                        PACKAGE "python k.a scope=module module\n"
                                "python k.a.b scope=module module\n"
                                "python k.a.b.f function\n",
                        PACKAGE),
        "module-removed k.a; module-removed k.a.b < k.a; function-removed k.a.b.f < k.a");
}

TEST(what_was_not_read_is_not_removed) {
    assert_string_equal(
        changes_between("headers", HEADER FUNCTION, "header a.h header unreadable\n"), "");
    RELEASE(old, "k 1", "symbols headers", LIBRARY HEADER FUNCTION SYMBOL);
    RELEASE(new, "k 2", "symbols", LIBRARY SYMBOL);
    assert_string_equal(summary(&old, &new), "");
}

TEST(facts_that_an_older_extractor_lacks_are_dropped_before_comparing) {
    RELEASE(new, "k 1", "python", PACKAGE "python k.f function conditional\n");
    AUTO(snapshot_free) Snapshot copy = {0};
    assert_ptr_equal(snapshot_as_of(&new.snapshot, EXTRACTOR_VERSION, &copy), &new.snapshot);
    const Snapshot *older = snapshot_as_of(&new.snapshot, 1, &copy);
    assert_int_equal(older->release.extractor, 1);
    assert_true(HAS(snapshot_find(&new.snapshot, SPACE_PYTHON, S("k.f"), NULL), CONDITIONAL));
    assert_false(HAS(snapshot_find(older, SPACE_PYTHON, S("k.f"), NULL), CONDITIONAL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_pass_finds_its_change_and_nothing_in_equal_releases),
        cmocka_unit_test(a_folded_change_points_at_its_cause),
        cmocka_unit_test(a_chain_of_causes_ends_at_the_listed_one),
        cmocka_unit_test(what_was_not_read_is_not_removed),
        cmocka_unit_test(facts_that_an_older_extractor_lacks_are_dropped_before_comparing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
