/* Converts text files to UTF-8 with
 * line ends. */
#pragma once

#include "support/text.h"

/* Drops a byte-order mark, decodes UTF-16 and unifies line ends. Returns whether anything
 * changed. */
bool encoding_clean(Text *content);

/* Converts from an iconv encoding. On failure returns false and leaves `content` alone. */
bool encoding_convert(Text *content, const char *encoding);
