/* Finds a short text in a long one, several times faster than memmem and strstr. */
#pragma once

#include <stddef.h>

/* The first occurrence of `wanted`, which is not empty, in the `length` bytes; or NULL. */
const char *search_bytes(const char *bytes, size_t length, const char *wanted);

/* The last occurrence. Fastest if it is near the end. */
const char *search_last(const char *bytes, size_t length, const char *wanted);
