/* Heap allocation that cannot fail, and scoped cleanup so that early returns cannot leak. */
#pragma once

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MUST_CHECK __attribute__((warn_unused_result))
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* `AUTO(text_free) Text line = {0};` calls `text_free(&line)` when the scope ends. */
#define AUTO(release) __attribute__((cleanup(release)))
#define AUTO_FREE AUTO(memory_release)

/* These exit with status 2 when memory runs out. */
__attribute__((returns_nonnull)) void *memory_zeroed(size_t count, size_t size);
__attribute__((returns_nonnull)) void *memory_resize(void *block, size_t count, size_t size);

/* As memory_zeroed, for a block that will be written all over. A large one gets its pages in one
 * call, which is cheaper than a fault for each. */
__attribute__((returns_nonnull)) void *memory_populated(size_t count, size_t size);

/* Call before work that allocates and frees many megabytes: freed memory is then kept for reuse,
 * where the system would have to supply it again page by page. */
void memory_expect_churn(void);

/* Frees the block that `*pointer_address` points to. */
void memory_release(void *pointer_address);

/* Expands a row of an X-macro table to its first column, the enumerator. */
#define AS_ENUMERATOR(id, ...) id,
