/* The headers of the C and C++ libraries: where libclang finds them, and what to say without them.
 */
#pragma once

#include "analyzer/headers/header_options.h"
#include "signatures/model/architecture.h"

/* Whether the include names a header of a compiler, its libraries or an operating system. */
bool is_system_header(const char *spelling);

/* The folder that holds <stdio.h>: the machine's, or else the portable build's own. */
Str system_include_folder(void);

/* NULL if it is an unknown one. */
const Architecture *architecture_of_this_machine(void);

/* Adds the options for this machine's processor. Only the portable build needs any. */
void system_headers_add_own(StrVec *arguments);

/* Adds the options for another processor. Returns whether its own C library is installed; if not,
 * the host's stands in. */
bool system_headers_add_foreign(StrVec *arguments, const Architecture *target);

/* If the compiler's message shows that the C or the C++ library's headers are not installed, says
 * what to install; else NULL. */
Str system_headers_advice(const char *message, Language language);
