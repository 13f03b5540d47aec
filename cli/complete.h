/*
 * What may be typed next. The scripts in data/completions/ run `sigtrail __complete WORD...`, whose
 * last word is the one under the cursor, so they know no command or option themselves.
 *
 * The answer's first line is "words", "files" or "folders". After "words" come whole words, one a
 * line, each with a tab and its description if it has one; a word that ends in '=' or ':' is to be
 * continued. After the others comes what stands before the path in the word, such as "--db=".
 */
#pragma once

#include "support/text.h"

void complete(StrList words, Text *out);
