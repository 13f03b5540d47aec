#include "support/arena.h"
#include "support/map.h"
#include "support/str.h"
#include "tests/unit/unit.h"

TEST(map_keeps_its_values_as_it_grows) {
    AUTO(map_free) Map map = {0};
    assert_null(map_find(&map, 1));
    for (uintptr_t key = 1; key <= 5000; key++)
        map_slot(&map, key << 12)->number = key;
    for (uintptr_t key = 1; key <= 5000; key++)
        assert_int_equal(map_slot(&map, key << 12)->number, key);
    assert_int_equal(map.count, 5000);
    assert_true(map_add(&map, &map));
    assert_false(map_add(&map, &map));
}

TEST(vec_sorts_and_drops_repeats) {
    AUTO_VEC StrVec names = {0};
    for (int i = 999; i >= 0; i--)
        VEC_PUSH(&names, str_format("%d", i % 10));
    str_sort_unique(&names);
    assert_int_equal(names.count, 10);
    assert_string_equal(names.items[0], "0");
    assert_string_equal(VEC_LAST(names), "9");
}

TEST(arena_memory_is_zeroed_and_aligned) {
    AUTO(arena_free) Arena arena = {0};
    for (size_t size = 1; size < 4000000; size *= 3) {
        unsigned char *bytes = arena_alloc(&arena, size);
        assert_int_equal((uintptr_t)bytes % _Alignof(uint64_t), 0);
        assert_int_equal(bytes[0] | bytes[size - 1], 0);
        bytes[0] = bytes[size - 1] = 1;
    }
}

TEST(a_cleared_arena_gives_zeroed_memory_again) {
    AUTO(arena_free) Arena arena = {0};
    for (size_t count = 1; count < 100000; count *= 3) {
        for (size_t i = 0; i < count; i++)
            assert_int_equal(++*(uint64_t *)arena_alloc(&arena, 24), 1);
        arena_clear(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(map_keeps_its_values_as_it_grows),
        cmocka_unit_test(vec_sorts_and_drops_repeats),
        cmocka_unit_test(arena_memory_is_zeroed_and_aligned),
        cmocka_unit_test(a_cleared_arena_gives_zeroed_memory_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
