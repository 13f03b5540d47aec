/* A processor's calling convention, in the register numbers of operations.h. */
#pragma once

#include <stdint.h>

typedef struct Processor {
    uint8_t stack_pointer, result;
    uint8_t result_address;    /* where a function builds an object that it returns */
    uint8_t thread_descriptor; /* the argument of a TLS descriptor's function */
    uint8_t argument_count, arguments[8];
    uint8_t return_address_size; /* that a call pushes */
    uint32_t scratch_mask;       /* the registers that another library's function may change */
} Processor;

extern const Processor x86_processor, arm64_processor;
