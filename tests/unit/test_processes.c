#include "support/dynlib.h"
#include "support/process.h"
#include "support/workers.h"
#include "tests/unit/unit.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

TEST(arguments_pass_through_no_shell) {
    AUTO(process_free) Process process = {0};
    PROCESS_ADD(&process, "printf", "[%s]", "a b; $HOME", "*");
    assert_no_error(process_run(&process));
    assert_string_equal(text_string(&process.output), "[a b; $HOME][*]");
}

TEST(both_streams_are_captured_past_a_full_pipe) {
    AUTO(process_free) Process process = {.folder = "/"};
    VEC_PUSH(&process.environment, "WORD=set");
    PROCESS_ADD(&process, "sh", "-c", "head -c 300000 /dev/zero >&2; cat; echo $WORD $PWD; exit 3");
    assert_no_error(process_run(&process));
    assert_int_equal(process.status, 3);
    assert_int_equal(process.errors.length, 300000);
    assert_string_equal(text_string(&process.output), "set /\n");
}

TEST(a_missing_program_has_its_own_status) {
    AUTO(process_free) Process process = {0};
    PROCESS_ADD(&process, "/absent/program");
    assert_no_error(process_run(&process));
    assert_int_equal(process.status, PROCESS_NOT_FOUND);
}

TEST(a_daemon_that_keeps_the_pipes_is_not_waited_for) {
    AUTO(process_free) Process process = {0};
    PROCESS_ADD(&process, "sh", "-c", "sleep 9999 & echo $!");
    assert_no_error(process_run(&process));
    long daemon = strtol(text_string(&process.output), NULL, 10);
    assert_true(daemon > 1);
    assert_int_equal(kill((pid_t)daemon, SIGKILL), 0);
}

static Error *act(const void *context, Text *output) {
    if (str_equal(context, "crash"))
        raise(SIGKILL);
    text_add(output, context);
    return str_equal(context, "fail") ? error_in("a.so", error_coded(ERROR_NETWORK, "it failed"))
                                      : NULL;
}

TEST(a_failing_worker_costs_one_job) {
    Job jobs[] = {{.label = "a", .run = act, .context = "crash"},
                  {.label = "b", .run = act, .context = "fail"},
                  {.label = "c", .run = act, .context = "work"}};
    workers_run(jobs, COUNT_OF(jobs), 2);
    assert_non_null(strstr(jobs[0].failure->message, "crashed"));
    assert_string_equal(jobs[1].failure->message, "a.so: it failed");
    assert_string_equal(jobs[1].failure->subject, "a.so");
    assert_int_equal(jobs[1].failure->code, ERROR_NETWORK);
    assert_null(jobs[2].failure);
    assert_string_equal(text_string(&jobs[2].output), "work");
    for (size_t i = 0; i < COUNT_OF(jobs); i++)
        text_free(&jobs[i].output);
}

TEST(libraries_load_or_say_what_is_missing) {
    static const char *const names[] = {"ilogb", "absent_function"};
    int (*functions[2])(double) = {0};
    assert_no_error(dynlib_load("libm.so.6", names, 1, functions));
    assert_int_equal(functions[0](8.0), 3);
    assert_non_null(strstr(dynlib_load("libm.so.6", names, 2, functions)->message, names[1]));
    assert_non_null(dynlib_load("libabsent.so.0", names, 1, functions));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arguments_pass_through_no_shell),
        cmocka_unit_test(both_streams_are_captured_past_a_full_pipe),
        cmocka_unit_test(a_missing_program_has_its_own_status),
        cmocka_unit_test(a_daemon_that_keeps_the_pipes_is_not_waited_for),
        cmocka_unit_test(a_failing_worker_costs_one_job),
        cmocka_unit_test(libraries_load_or_say_what_is_missing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
