/* Prepares a worker's heap for libclang, whose syntax tree is large and read all over. */
#pragma once

/* Call before the first parse. It only saves time, and does nothing where it cannot. */
void parser_heap_prepare(void);
