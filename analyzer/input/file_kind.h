/* What a file is: told by its content where that is possible, else by its name. */
#pragma once

#include "support/error.h"

typedef enum FileKind {
    KIND_FOREIGN,
    KIND_EMPTY,
    KIND_SHARED_OBJECT, /* or an ELF file too damaged to tell, which its reader will report */
    KIND_EXECUTABLE,    /* dynamically linked */
    KIND_OTHER_ELF,     /* an object file, a static program or GPU code */
    KIND_DEBUG_INFO,    /* detached from its library: a .debug, dwz, .dwo or .dwp file */
    KIND_STATIC_LIBRARY,
    KIND_LINKER_SCRIPT,
    KIND_ARCHIVE,
    KIND_HEADER,
    KIND_SNAPSHOT,
} FileKind;

/* Reads the start of a regular file. The error is the bare cause, without the path. */
MUST_CHECK Error *file_kind_of(const char *path, FileKind *kind);

/* Whether it starts with directives or declarations, whatever its name. */
bool file_reads_like_c(const char *path);

/* "libfoo.so" or "libfoo.so.1.2". */
bool named_like_library(const char *path);
bool named_like_header(const char *path);
bool named_like_python(const char *path);

/* "foo.h.in" or "foo.h.cmake", from which a build makes "foo.h". */
bool named_like_header_template(const char *path);

/* "foo.inl" and the like, which only a header includes. */
bool named_like_header_part(const char *path);

/* "include/Eigen/Core", where only the content can tell. */
bool placed_like_header(const char *path);

/* Any of those, or whatever an include folder holds and does not hide. */
bool named_like_includable(const char *path);

/* "CMakeLists.txt", "pyproject.toml" and the like, which mark a source tree. */
bool named_like_build_file(const char *path);

/* The rest of `name` below the last folder called "include"; NULL if there is none. */
const char *below_include_folder(const char *name);

/* Whether a file that starts with these bytes is a shared object or a position-independent program.
 */
bool starts_like_shared_object(const char *bytes, size_t length);
