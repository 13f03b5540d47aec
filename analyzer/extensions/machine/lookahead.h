/* What can be told about code without following its data. */
#pragma once

#include "analyzer/extensions/machine/machine.h"

/* OUTLOOK_RETURNS, unless every path from the block soon ends in an error. */
Outlook block_outlook(Machine *machine, Block *block);

/* As images_function_end, but remembered. */
Address block_function_end(const Machine *machine, Block *block);

/* If it does, a call at its end cannot return. */
static inline bool block_ends_function(const Machine *machine, Block *block) {
    return block_function_end(machine, block) == block->end;
}

/* Appends the addresses of data that the function's own code computes or loads. */
void function_list_constants(Machine *machine, Address function, Addresses *constants);
