/* cmocka, with the headers that it expects before it. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define TEST(name) static void name(__attribute__((unused)) void **state)

#define assert_no_error(call)                                                                      \
    do {                                                                                           \
        const Error *error_ = (call);                                                              \
        if (error_)                                                                                \
            fail_msg("%s", error_->message);                                                       \
    } while (0)
