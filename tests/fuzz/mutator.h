/* libFuzzer's hooks for a target that mutates its inputs in a way of its own. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Each changes `bytes` in place and returns the new size. The first is libFuzzer's own way. */
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed);
