#include "packages/file_kind.h"
#include "packages/git/git.h"
#include "packages/metadata.h"
#include "packages/stack/stack.h"
#include "packages/tool.h"
#include "tests/unit/unit.h"

static void assert_identity(const char *name, const char *package, const char *version) {
    Identity identity = identity_of_name(name);
    assert_ptr_equal(identity.package, str_intern(package));
    assert_ptr_equal(identity.version, str_intern(version));
}

TEST(archive_names_give_package_and_version) {
    assert_identity("zlib-1.3.1.tar.gz", "zlib", "1.3.1");
    assert_identity("my-lib-v2.0-rc1.zip", "my-lib", "2.0-rc1");
    assert_identity("nccl_2.27.3-1+cuda12.9_x86_64.txz", "nccl", "2.27.3-1");
    assert_identity("tool-7.tgz", "tool", "7");
    assert_identity("headers-x86_64.tar.gz", NULL, NULL);
    assert_identity("-1.0.zip", NULL, NULL);
}

TEST(pypi_names_are_normalised) {
    assert_string_equal(pypi_normal_name("Nvidia_CUDA-.runtime"), "nvidia-cuda-runtime");
}

TEST(library_names_end_in_so_and_numbers) {
    assert_true(named_like_library("lib/libfoo.so"));
    assert_true(named_like_library("libfoo.solver.so.1.2"));
    assert_false(named_like_library("libfoo.so.1.2-gdb.py"));
    assert_false(named_like_library("ld.so.conf"));
    assert_false(named_like_library("a.so/readme"));
}

TEST(quoted_messages_lose_their_credentials) {
    assert_string_equal(tool_quote("no [https://me:p@ss@host/a] at all\n"),
                        "no [https://host/a] at all");
    assert_string_equal(tool_quote("https://host/t/token/main?key=1 why?"),
                        "https://host/main why?");
    assert_string_equal(tool_quote("with url: /a.whl?Signature=x"), "with url: /a.whl");
}

TEST(a_password_goes_even_without_a_scheme) {
    assert_string_equal(tool_quote("'me:pw@host/simple' git@host"), "'host/simple' git@host");
}

TEST(an_address_loses_its_secrets_and_nothing_else) {
    static const char *const cases[][2] = {
        {"https://token@host/a?key=1", "https://host/a"},
        {"https://me:p@w@host/a", "https://host/a"},
        {"https://me:p/w@host:8/a@b", "https://host:8/a@b"},
        {"https://[::1]:8/@team/a", "https://[::1]:8/@team/a"},
        {"ssh://git:pw@host/a", "ssh://git@host/a"},
        {"git@host:a@b", "git@host:a@b"},
        {"git:pw@host:a", "git@host:a"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(git_without_credentials(cases[i][0]), cases[i][1]);
}

TEST(only_the_end_of_a_long_message_is_quoted) {
    assert_string_equal(tool_quote("1\n2\n3\n4\n5\n6\n7\n8\n"), "3\n4\n5\n6\n7\n8");
    assert_string_equal(tool_quote(""), "");
}

TEST(builds_for_different_cudas_are_one_family) {
    static const char *const cases[][2] = {
        {"nvidia-nccl-cu12", "nvidia-nccl"}, {"cupy-cuda12x", "cupy"},
        {"jax-cuda13-plugin", "jax-plugin"}, {"nvidia-cuda-runtime", "nvidia-cuda-runtime"},
        {"font-cu2qu", "font-cu2qu"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(package_family(str_intern(cases[i][0])), cases[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(builds_for_different_cudas_are_one_family),
        cmocka_unit_test(archive_names_give_package_and_version),
        cmocka_unit_test(pypi_names_are_normalised),
        cmocka_unit_test(library_names_end_in_so_and_numbers),
        cmocka_unit_test(quoted_messages_lose_their_credentials),
        cmocka_unit_test(a_password_goes_even_without_a_scheme),
        cmocka_unit_test(an_address_loses_its_secrets_and_nothing_else),
        cmocka_unit_test(only_the_end_of_a_long_message_is_quoted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
