/* The addresses of remote repositories: URLs, and "user@host:path". */
#pragma once

#include "support/error.h"

/* The rest of the address from the '/' or ':' that ends the host; "" if there is none. */
const char *address_path(const char *address);

/* Refuses what git or ssh could take for an option or a command, whatever their settings. */
MUST_CHECK Error *address_check(const char *address);
