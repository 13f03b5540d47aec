/* Strips secrets from URLs before they are shown or stored. */
#pragma once

#include "support/str.h"

/* Skips the user and password, if any, in the text after a URL's "://". Returns the host's
 * start. */
const char *url_host(const char *authority);

/* Removes the user, password, query and conda token from each URL in `text`. */
Str credentials_drop(const char *text);

/* As credentials_drop, for another program's output, where a URL may lack its scheme or host. */
Str credentials_drop_loosely(const char *text);
