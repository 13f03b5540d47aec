#include "signatures/diff/extents.h"
#include "signatures/model/member_index.h"
#include "signatures/model/snapshot_format.h"
#include "signatures/model/spell.h"
#include "tests/unit/unit.h"

#include <string.h>

static const char sample[] = "sigtrail-snapshot 1\n"
                             "release package=\"a b\" version=1.0\n"
                             "evidence headers\n"
                             "extractor version=1\n"
                             "gap headers - \"tab\\x09 \\\"quoted\\\" \\xff é\"\n"
                             "source f function type=int variadic file=a.h\n"
                             "  parameter - type=\"*const char\"\n"
                             "source p scope=tag struct size=8 alignment=4 file=a.h\n"
                             "  field x type=int offset=32 width=3\n"
                             "lines a.h 7 2\n"
                             "end\n";

TEST(types_spell_as_c) {
    static const char *const cases[][2] = {
        {"*const char", "const char *x"},
        {"const *char", "char *const x"},
        {"[2][3]int", "int x[2][3]"},
        {"*[4]struct point", "struct point (*x)[4]"},
        {"[]*fn(*void,...)size_t", "size_t (*x[])(void *, ...)"},
        {"*fn()*fn(int)void", "void (*(*x)(void))(int)"},
        {"&const struct `a::b<int, (1)>`", "const a::b<int, (1)> &x"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Type *type = type_parse(str_intern(cases[i][0]));
        assert_non_null(type);
        assert_string_equal(type->notation, cases[i][0]);
        assert_string_equal(spell_type(type, "x"), cases[i][1]);
    }
}

TEST(equal_types_are_one_node) {
    assert_ptr_equal(type_builtin("long unsigned int"), type_builtin("unsigned long"));
    const Type *array = type_sequence(TYPE_ARRAY, type_builtin("int"), 2);
    assert_ptr_equal(type_as_parameter(type_qualified(array, QUALIFIER_CONST)),
                     type_parse(str_intern("*const int")));
}

TEST(malformed_types_are_refused) {
    static const char *const cases[] = {"", "*", "[3int", "fn(int", "fn(...,int)void", "`a", "a,b"};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_null(type_parse(str_intern(cases[i])));
}

TEST(a_snapshot_round_trips) {
    AUTO(snapshot_free) Snapshot snapshot = {0};
    AUTO(text_free) Text text = {0};
    assert_no_error(snapshot_parse(sample, strlen(sample), &snapshot));
    assert_int_equal(snapshot_find(&snapshot, SPACE_SOURCE, str_intern("p"), tag_scope())->line, 2);
    snapshot_write(&snapshot, &text);
    assert_string_equal(text_string(&text), sample);
}

TEST(every_cut_of_a_snapshot_is_an_error) {
    for (size_t length = 0; length + 1 < strlen(sample); length++) {
        AUTO(snapshot_free) Snapshot snapshot = {0};
        assert_non_null(snapshot_parse(str_intern_n(sample, length), length, &snapshot));
    }
}

TEST(a_newer_format_says_so) {
    AUTO(snapshot_free) Snapshot snapshot = {0};
    const char *text = "sigtrail-snapshot 999\nend\n";
    assert_non_null(strstr(snapshot_parse(text, strlen(text), &snapshot)->message, "newer"));
}

TEST(a_kind_must_fit_its_space) {
    AUTO(snapshot_free) Snapshot snapshot = {0};
    const char *text = "sigtrail-snapshot 1\npython a scope=module class\n  field x\nend\n";
    assert_string_equal(snapshot_parse(text, strlen(text), &snapshot)->message,
                        "line 2: this space and scope hold no 'class'");
}

TEST(a_definition_wins_over_a_declaration) {
    AUTO(snapshot_free) Snapshot snapshot = {0};
    Entity opaque = {.space = SPACE_DEBUG, .name = str_intern("s"), .flags = FLAGS(FLAG_OPAQUE)};
    Entity defined = {.space = SPACE_DEBUG, .name = opaque.name, .size = 4};
    snapshot_add(&snapshot, &opaque);
    snapshot_add(&snapshot, &defined);
    snapshot_finish(&snapshot);
    assert_int_equal(snapshot.entities.count, 1);
    assert_int_equal(snapshot.entities.items[0].size, 4);
}

TEST(each_of_many_overloads_is_found) {
    enum { MOST = 20 };
    AUTO(snapshot_free) Snapshot snapshot = {0};
    for (int count = 1; count <= MOST; count++)
        for (int i = 0; i < count; i++)
            snapshot_add(&snapshot, &(Entity){.name = str_format("f%02d", count),
                                              .scope = i ? str_format("%d", i) : NULL,
                                              .size = (uint64_t)i});
    snapshot_finish(&snapshot);
    Space space = snapshot.entities.items->space;
    for (int count = 1; count <= MOST; count++) {
        Str name = str_format("f%02d", count);
        assert_int_equal(snapshot_named(&snapshot, space, name).count, count);
        assert_null(snapshot_find(&snapshot, space, name, str_format("%d", count)));
        for (int i = 1; i < count; i++)
            assert_int_equal(snapshot_find(&snapshot, space, name, str_format("%d", i))->size, i);
    }
}

TEST(the_member_index_agrees_with_a_scan) {
    AUTO_VEC MemberVec members = {0};
    for (int i = 0; i < 300; i++)
        VEC_PUSH(&members, (Member){.kind = i % 3 ? MEMBER_FIELD : MEMBER_VIRTUAL,
                                    .name = str_format("m%d", i % 200)});
    Entity record = {.members = {members.items, members.count}};
    AUTO(member_index_free) MemberIndex index = {0};
    FOR_EACH (member, members)
        for (MemberKind kind = 0; kind < MEMBER_KIND_COUNT; kind++)
            assert_ptr_equal(member_index_find(&index, &record, kind, member->name),
                             entity_member(&record, kind, member->name));
}

TEST(an_extent_overlaps_past_those_within_it) {
    AUTO_VEC Extents extents = {0};
    VEC_PUSH(&extents, (Extent){16, 24});
    VEC_PUSH(&extents, (Extent){128, 136});
    VEC_PUSH(&extents, (Extent){8, 64});
    extents_finish(&extents);
    assert_true(extents_overlap(&extents, (Extent){32, 40}));
    assert_true(extents_overlap(&extents, (Extent){135, 200}));
    assert_false(extents_overlap(&extents, (Extent){0, 8}));
    assert_false(extents_overlap(&extents, (Extent){64, 128}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(types_spell_as_c),
        cmocka_unit_test(equal_types_are_one_node),
        cmocka_unit_test(malformed_types_are_refused),
        cmocka_unit_test(a_snapshot_round_trips),
        cmocka_unit_test(every_cut_of_a_snapshot_is_an_error),
        cmocka_unit_test(a_newer_format_says_so),
        cmocka_unit_test(a_kind_must_fit_its_space),
        cmocka_unit_test(a_definition_wins_over_a_declaration),
        cmocka_unit_test(each_of_many_overloads_is_found),
        cmocka_unit_test(the_member_index_agrees_with_a_scan),
        cmocka_unit_test(an_extent_overlaps_past_those_within_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
