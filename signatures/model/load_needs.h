/* The names of a library's members of the kind MEMBER_LOAD_NEED. */
#pragma once

#define NEED_EXECUTABLE_STACK "executable-stack"
#define NEED_STATIC_TLS "static-tls" /* value: its size in bytes */
#define NEED_ISA_LEVEL "isa-level"   /* value: "x86-64-v2" or higher */
#define NEED_PAGE_SIZE "page-size"   /* value: the largest that it loads with, if under 64 KB */
#define NEED_NO_DLOPEN "no-dlopen"
#define NEED_PACKED_RELOCATIONS "DT_RELR"
#define NEED_INHERITED_RUN_PATH "DT_RPATH" /* its run path serves indirect dependencies too */
