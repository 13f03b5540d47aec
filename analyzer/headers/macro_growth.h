/*
 * Finds macros that expand past the limit before the compiler tries: forty lines such as
 * `#define A2 A1 A1` would keep it busy until its memory ran out.
 */
#pragma once

#include "analyzer/headers/header_set.h"

/* Replaces each oversized definition with an #error, in the text that the compiler reads. */
void reject_oversized_macros(HeaderSet *set);
