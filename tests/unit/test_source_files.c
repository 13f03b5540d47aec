#include "analyzer/dwarf/source_files.h"
#include "signatures/model/source_name.h"
#include "tests/unit/unit.h"

static bool is_system(const char *path) {
    return source_file_is_system(path, "/build/demo", "libdemo.so");
}

TEST(system_and_compiler_headers) {
    assert_true(is_system("/usr/include/stdio.h"));
    assert_true(is_system("/usr/lib/gcc/x86_64-linux-gnu/12/include/stddef.h"));
    assert_true(is_system("/usr/lib/llvm-14/lib/clang/14.0.6/include/stddef.h"));
    assert_true(is_system("/usr/aarch64-linux-gnu/include/stdio.h"));
    assert_true(is_system("/opt/env/x86_64-conda-linux-gnu/sysroot/usr/include/time.h"));
    assert_false(is_system("/build/demo/include/api.h"));
    assert_false(is_system("/usr/src/other/include/api.h"));
}

TEST(a_librarys_own_installed_headers) {
    assert_false(is_system("/usr/include/demo.h"));
    assert_false(is_system("/usr/include/libdemo-1.0/api.h"));
    assert_true(is_system("/usr/include/demon.h"));
    assert_false(source_file_is_system("/usr/include/a/b.h", "/usr/include/a", "libdemo.so"));
    assert_true(source_file_is_system("/usr/include/stdio.h", "/", "libdemo.so"));
}

TEST(implementation_files) {
    assert_true(source_file_is_implementation("init.cc"));
    assert_true(source_file_is_implementation("<stdin>"));
    assert_false(source_file_is_implementation("api.h"));
    assert_false(source_file_is_implementation("vector"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(system_and_compiler_headers),
        cmocka_unit_test(a_librarys_own_installed_headers),
        cmocka_unit_test(implementation_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
