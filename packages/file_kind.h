/* Classifies files: by content where possible, otherwise by name. */
#pragma once

#include "support/error.h"

#include <stdbool.h>

typedef enum FileKind {
    KIND_FOREIGN,
    KIND_EMPTY,
    KIND_SHARED_OBJECT, /* or an ELF file too damaged to tell, which its reader will report */
    KIND_EXECUTABLE,    /* dynamically linked */
    KIND_OTHER_ELF,     /* a static program, a core dump or the like */
    KIND_DEBUG_INFO,    /* detached from its library: a .debug, dwz, .dwo or .dwp file */
    KIND_STATIC_LIBRARY,
    KIND_EMPTY_STATIC_LIBRARY, /* a placeholder that keeps a -l option working */
    KIND_OBJECT,
    KIND_GPU_MODULE,   /* a cubin, PTX or a fat binary */
    KIND_FOREIGN_CODE, /* a library or object file in a format that is not read */
    KIND_LINKER_SCRIPT,
    KIND_ARCHIVE,
    KIND_HEADER,
    KIND_SNAPSHOT,
} FileKind;

/* Reads the start of a regular file. The error is the bare cause, without the path. */
MUST_CHECK Error *file_kind_of(const char *path, FileKind *kind);

/* Whether the start of the file has C directives or declarations, whatever the file's name. */
bool file_reads_like_c(const char *path);

/* "libfoo.so" or "libfoo.so.1.2". */
bool named_like_library(const char *path);
/* "foo.o", or its like on Windows or in bitcode. */
bool named_like_object(const char *path);
/* A static library, an object file, a GPU module or another system's library. */
bool named_like_unlinked_code(const char *path);
bool named_like_header(const char *path);
/* Source, a stub or a Cython file. */
bool named_like_python(const char *path);
/* A .pyx, .pxd or .pxi file, or a template of one. */
bool named_like_cython(const char *path);
/* "foo.pyx.in" or "foo.pxd.tp", from which a build makes the file. */
bool named_like_cython_template(const char *path);
/* As path_extension, but ".pyx.in" for such a template. */
const char *python_extension(const char *path);

/* "foo.h.in" or "foo.h.cmake", from which a build makes "foo.h". */
bool named_like_header_template(const char *path);

/* "foo.inl" and the like, which only a header includes. */
bool named_like_header_part(const char *path);

/* A file without an extension below an include folder, such as "include/Eigen/Core". Only its
 * content shows whether it is a header. */
bool placed_like_header(const char *path);

/* A header, a header template or part, or any file below an include folder that is not hidden. */
bool named_like_includable(const char *path);

/* "CMakeLists.txt", "pyproject.toml" and the like, which mark a source tree. */
bool named_like_build_file(const char *path);

/* A pkg-config or CMake file that tells users' builds how to compile against the package. */
bool named_like_package_file(const char *path);

/* The rest of `name` below the last folder called "include"; NULL if there is none. */
const char *below_include_folder(const char *name);

/* Whether these leading bytes are an ELF header of type ET_DYN: a shared object or a PIE. */
bool starts_like_shared_object(const char *bytes, size_t length);

bool starts_like_fatbin(const char *bytes, size_t length);

/* "LLVM bitcode" or the like, if these leading bytes are compiled code in a format that is not
 * read; else NULL. */
const char *foreign_format_of(const char *bytes, size_t length);

/* The same for a file, worded as the reason for a gap. */
Str why_foreign(const char *path);

/* Whether this is native_functions.yaml, PyTorch's table of operators. */
bool named_like_operator_table(const char *path);

/* Whether this is the operator table, C++ or CUDA source, or a header outside an include folder. */
bool named_like_binding_file(const char *path);

/* Whether the file at `path` is the operator table, or is named like a binding file and mentions
 * pybind11, nanobind or TORCH_LIBRARY. `name` is its path within the input. */
bool is_binding_file(const char *path, const char *name);
