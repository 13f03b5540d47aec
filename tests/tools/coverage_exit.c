/* Workers end with _exit, which would lose their line counts. The linker routes that call here. */
#include "analyzer/headers/open_guard.h"

void dump_counts(void) __asm__("__gcov_dump");
void real_exit(int status) __asm__("__real__exit");
void exit_with_counts(int status) __asm__("__wrap__exit");

void exit_with_counts(int status) {
    open_guard_set(NULL, NULL); /* or a header worker could not open the files of counts */
    dump_counts();
    real_exit(status);
}
