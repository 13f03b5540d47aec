/* The name under which a library pairs across releases. */
#pragma once

#include "support/str.h"

/*
 * A soname or file name without its folder and without what changes between releases or builds:
 * libcudart.so.12, libfoo-1.2.so, libgomp-a34b3233.so.1 and _C.cpython-311-x86_64-linux-gnu.so
 * give libcudart.so, libfoo.so, libgomp.so and _C.so.
 */
Str library_name(const char *soname_or_file);

/* Whether the file is named after a hash of its content, as a copy that a wheel bundles is. */
bool library_is_bundled(const char *file);
