#include "signatures/model/library_name.h"
#include "tests/unit/unit.h"

TEST(versions_are_dropped) {
    assert_string_equal(library_name("libcudart.so.12"), "libcudart.so");
    assert_string_equal(library_name("lib/libnccl.so.2.27.3"), "libnccl.so");
    assert_string_equal(library_name("libfoo-1.2.so"), "libfoo.so");
    assert_string_equal(library_name("libLLVM-14.so.1"), "libLLVM.so");
}

TEST(hashes_of_vendored_copies_are_dropped) {
    assert_string_equal(library_name("libgomp-a34b3233.so.1"), "libgomp.so");
    assert_string_equal(library_name("libgfortran-040039e1-0352e75f.so.5.0.0"), "libgfortran.so");
    assert_string_equal(library_name("libopenblas-r0-2d23e62b.3.17.so"), "libopenblas-r0.so");
    assert_string_equal(library_name("libz.37eba27a.so.1"), "libz.so");
}

TEST(a_hash_marks_a_bundled_copy) {
    assert_true(library_is_bundled("torch/lib/libgomp-a34b3233.so.1"));
    assert_true(library_is_bundled("libz.37eba27a.so.1"));
    assert_false(library_is_bundled("libfoo-1.2.so"));
    assert_false(library_is_bundled("plugin"));
}

TEST(python_tags_are_dropped) {
    assert_string_equal(library_name("_C.cpython-311-x86_64-linux-gnu.so"), "_C.so");
    assert_string_equal(library_name("_rust.abi3.so"), "_rust.so");
}

TEST(the_rest_of_a_name_stays) {
    assert_string_equal(library_name("libc10.so"), "libc10.so");
    assert_string_equal(library_name("libnvrtc-builtins.so.12.9"), "libnvrtc-builtins.so");
    assert_string_equal(library_name("libmy.solver.so.3"), "libmy.solver.so");
    assert_string_equal(library_name("plugin"), "plugin");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(versions_are_dropped),
        cmocka_unit_test(hashes_of_vendored_copies_are_dropped),
        cmocka_unit_test(a_hash_marks_a_bundled_copy),
        cmocka_unit_test(python_tags_are_dropped),
        cmocka_unit_test(the_rest_of_a_name_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
