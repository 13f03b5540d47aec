/* Tells the names that code uses from those that it declares, by the tokens around them. */
#pragma once

#include "analyzer/usage/c/sources.h"

/* Adds to the file's uses and the declared names. `macro` is the #define, if the words are one's.
 */
void c_find_uses(CSources *sources, CFile *file, CWordList words, const CDirective *macro);
