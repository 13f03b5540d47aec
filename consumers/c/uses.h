/* Tells the names that code uses from those that it declares, by the tokens around them. */
#pragma once

#include "consumers/c/sources.h"

/* Adds to the file's uses and the declared names. `macro` is set if the words are a macro's body.
 */
void c_find_uses(CSources *sources, CFile *file, CWordList words, const CDirective *macro);
