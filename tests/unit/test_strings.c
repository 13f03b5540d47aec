#include "support/encoding.h"
#include "support/path.h"
#include "support/similarity.h"
#include "support/text.h"
#include "tests/unit/unit.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

TEST(equal_text_is_one_pointer_as_the_pool_grows) {
    Str first = str_intern("name");
    for (int i = 0; i < 5000; i++)
        assert_ptr_equal(str_format("n%d", i), str_format("n%d", i));
    assert_ptr_equal(str_intern_n("names", 4), first);
    assert_ptr_equal(str_find("name", 4), first);
    assert_null(str_find("unseen", 6));
    assert_int_equal(str_length(first), 4);
}

/* The text ends where readable memory does, so a load past it would crash. */
TEST(text_of_any_length_is_scanned_within_its_pages) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_int_equal(mprotect(pages + page, page, PROT_NONE), 0);
    memset(pages, 'a', page - 1);
    for (size_t length = 2; length < 300; length++) {
        char *text = pages + page - 1 - length;
        assert_int_equal(count_char(text, 'a'), length);
        assert_ptr_equal(str_intern(text), str_intern_n(pages, length));
        assert_int_equal(str_length(str_intern_n(text + 1, length)), length);
        assert_ptr_not_equal(str_intern_n(text, length + 1), str_intern(text));
    }
    munmap(pages, 2 * page);
}

TEST(words_match_whole) {
    assert_true(word_in(".h", ".hh .h"));
    assert_false(word_in(".h", ".hh a.h"));
    assert_false(word_in("", "a b"));
}

TEST(long_formatted_text_is_whole) {
    AUTO(text_free) Text text = {0};
    text_printf(&text, "%300s", "end");
    assert_int_equal(strlen(text_string(&text)), 300);
    assert_true(ends_with(text_string(&text), " end"));
}

TEST(control_characters_and_bad_utf8_are_escaped) {
    AUTO(text_free) Text text = {0};
    text_add_printable(&text, "\xC3\xA9\033[m\xFF\xC2\x9B");
    assert_string_equal(text_string(&text), "\xC3\xA9\\x1b[m\\xff\\xc2\\x9b");
}

static void assert_cleans(const char *bytes, size_t length, const char *expected) {
    AUTO(text_free) Text text = {0};
    text_add_n(&text, bytes, length);
    encoding_clean(&text);
    assert_string_equal(text_string(&text), expected);
}

TEST(encodings_become_utf8) {
    assert_cleans("\xEF\xBB\xBFx\r\ny\r", 8, "x\ny\n");
    assert_cleans("\xFF\xFE\xE9\0\r\0\n\0", 8, "\xC3\xA9\n");
    assert_cleans("\xFE\xFF\0x", 4, "x");
}

TEST(paths_normalise) {
    assert_string_equal(path_normalize("a//./b/../c/"), "a/c");
    assert_string_equal(path_normalize("a/../../b"), "../b");
    assert_string_equal(path_normalize("/../a/.."), "/");
    assert_string_equal(path_normalize(""), ".");
}

TEST(paths_split_and_join) {
    assert_string_equal(path_dirname("/a"), "/");
    assert_string_equal(path_dirname("a"), ".");
    assert_string_equal(path_join(".", "a"), "a");
    assert_string_equal(path_from("/a", "b"), "/a/b");
    assert_string_equal(path_from("/a", "/b"), "/b");
    assert_string_equal(path_extension("a.d/b"), "");
    assert_string_equal(path_below("/a/b/c", "/a"), "b/c");
    assert_null(path_below("/ab/c", "/a"));
}

TEST(edit_distance_counts_swaps_and_ignores_case) {
    assert_int_equal(edit_distance("kitten", "sitting", 5), 3);
    assert_int_equal(edit_distance("Create", "craete", 5), 1);
    assert_int_equal(edit_distance("abcdef", "uvwxyz", 2), 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_text_is_one_pointer_as_the_pool_grows),
        cmocka_unit_test(text_of_any_length_is_scanned_within_its_pages),
        cmocka_unit_test(words_match_whole),
        cmocka_unit_test(long_formatted_text_is_whole),
        cmocka_unit_test(control_characters_and_bad_utf8_are_escaped),
        cmocka_unit_test(encodings_become_utf8),
        cmocka_unit_test(paths_normalise),
        cmocka_unit_test(paths_split_and_join),
        cmocka_unit_test(edit_distance_counts_swaps_and_ignores_case),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
