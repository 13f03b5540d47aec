/* Normalises sonames and file names, so that a library has the same name in every release. */
#pragma once

#include "support/str.h"

/*
 * A soname or file name without its folder and without what changes between releases or builds:
 * libcudart.so.12, libfoo-1.2.so, libgomp-a34b3233.so.1 and _C.cpython-311-x86_64-linux-gnu.so
 * give libcudart.so, libfoo.so, libgomp.so and _C.so. libfoo-1.2.a gives libfoo.a.
 */
Str library_name(const char *soname_or_file);

/* "libfoo.so" for "libfoo.a"; NULL for any other kind of name. */
Str shared_name_of_archive(Str archive);

/* Whether the name has a content hash, as auditwheel gives to the libraries that it bundles. */
bool library_is_bundled(const char *file);
