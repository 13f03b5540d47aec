/* Offsets hold an ELF file together, so a mutation keeps every byte outside its window in place. */
#include "tests/fuzz/mutator.h"

#include <stdlib.h>

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed) {
    enum { WINDOW = 32, RESIZE_ONE_IN = 64 };
    if (size < WINDOW || rand_r(&seed) % RESIZE_ONE_IN == 0)
        return LLVMFuzzerMutate(bytes, size, capacity);
    LLVMFuzzerMutate(bytes + (size_t)rand_r(&seed) % (size - WINDOW + 1), WINDOW, WINDOW);
    return size;
}
