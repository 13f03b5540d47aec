/* The paths that URLs stand for. */
#pragma once

#include "support/str.h"

/* Decodes a URL's "%2B" and the like. */
Str url_decoded(const char *text);

/* The path of a "file:" URL, pointing into it; NULL for any other text. As for pip, it may be
 * relative. */
const char *url_local_path(const char *url);
