#include "support/file.h"
#include "support/path.h"
#include "support/scratch.h"
#include "tests/unit/unit.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void write_text(const char *path, const char *content) {
    AUTO(text_free) Text text = {0};
    text_add(&text, content);
    assert_no_error(folder_create(path_dirname(path)));
    assert_no_error(file_write(path, &text));
}

static size_t count_entries(const char *folder) {
    AUTO_VEC StrVec names = {0};
    assert_true(folder_list(folder, &names));
    return names.count;
}

TEST(writing_replaces_and_leaves_nothing_else) {
    AUTO(scratch_remove) Str folder = NULL;
    AUTO(text_free) Text text = {0};
    assert_no_error(scratch_create(NULL, &folder));
    write_text(path_join(folder, "a b"), "the first content");
    write_text(path_join(folder, "a b"), "second\r\n");
    assert_no_error(file_read_text(path_join(folder, "a b"), &text));
    assert_string_equal(text_string(&text), "second\n");
    assert_int_equal(count_entries(folder), 1);
    assert_non_null(file_read(path_join(folder, "absent"), &text));
}

TEST(removing_a_tree_does_not_follow_links) {
    AUTO(scratch_remove) Str folder = NULL;
    assert_no_error(scratch_create(NULL, &folder));
    write_text(path_join(folder, "kept/file"), "");
    for (int i = 0; i < 300; i++)
        write_text(str_format("%s/gone/deep/%d", folder, i), "");
    assert_int_equal(symlink("../kept", path_join(folder, "gone/link")), 0);
    file_remove_tree(path_join(folder, "gone"));
    assert_int_equal(count_entries(folder), 1);
    assert_true(file_exists(path_join(folder, "kept/file")));
}

/* Returns the wait status of a child that makes a scratch folder and gets a signal, or exits. */
static int end_child(Str parent, int signal_number) {
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        Str own = NULL;
        if (scratch_create(parent, &own) || folder_create(path_join(own, "a/b")))
            _exit(1);
        raise(signal_number);
        exit(0);
    }
    int status = -1;
    waitpid(child, &status, 0);
    return status;
}

TEST(a_process_removes_its_own_scratch_folders_however_it_ends) {
    static const int endings[] = {0, SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    AUTO(scratch_remove) Str folder = NULL;
    assert_no_error(scratch_create(NULL, &folder));
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        /* One that whoever runs the tests ignores stays ignored. */
        struct sigaction action = {0};
        sigaction(endings[i], NULL, &action);
        int expected = action.sa_handler == SIG_IGN ? 0 : endings[i];
        assert_int_equal(end_child(folder, endings[i]), expected);
        assert_int_equal(count_entries(folder), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(writing_replaces_and_leaves_nothing_else),
        cmocka_unit_test(removing_a_tree_does_not_follow_links),
        cmocka_unit_test(a_process_removes_its_own_scratch_folders_however_it_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
