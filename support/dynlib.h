/*
 * Libraries loaded on first use, so that commands which do not need them start fast and work
 * without them. List the functions once in an X-macro, and expand it with the two helpers:
 *
 *     #define FUNCTIONS(X) X(archive_read_new) X(archive_read_free)
 *     static struct { FUNCTIONS(DYNLIB_POINTER) } api;
 *     static const char *const names[] = {FUNCTIONS(DYNLIB_NAME)};
 *     dynlib_load("libarchive.so.13", names, COUNT_OF(names), &api);
 */
#pragma once

#include "support/error.h"

#define DYNLIB_POINTER(function) __typeof__(function) *function;
#define DYNLIB_NAME(function) #function,

/* Fills `pointers`, a struct of `count` function pointers, in the order of `names`. */
MUST_CHECK Error *dynlib_load(const char *library, const char *const *names, size_t count,
                              void *pointers);
