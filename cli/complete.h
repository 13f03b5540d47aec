/* Shell completion. The scripts in data/completions/ run `sigtrail __complete WORD...`, so they
 * need not know any command or option. */
#pragma once

#include "support/text.h"

/*
 * Completes the last of `words`, which is the one under the cursor. The first line of output is
 * "words", "files" or "folders". After "words" come the candidates, one a line, each followed by a
 * tab and its description if it has one; a candidate that ends in '=' or ':' is to be continued.
 * After "files" or "folders" comes the text that precedes the path in the word, such as "--db=".
 */
void complete(StrList words, Text *out);
