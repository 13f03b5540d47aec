/* Keeps the secrets in URLs out of all that is shown or stored. */
#pragma once

#include "support/str.h"

/* Where the host starts in what follows a URL's "://": after the user and password, if any. */
const char *url_host(const char *authority);

/* The text with each URL less its user, password, query and conda token. */
Str credentials_drop(const char *text);

/* The same for another program's words, which may show a URL without its scheme or host. */
Str credentials_drop_loosely(const char *text);
