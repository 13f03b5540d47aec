/* A release's headers, as found by scanning their text: names, include graph, macros and
 * language. */
#pragma once

#include "analyzer/headers/allowlist.h"
#include "analyzer/headers/header_options.h"
#include "analyzer/headers/structure.h"
#include "packages/inventory.h"
#include "support/text.h"

/* The depth limit for walks over includes or macros, to protect the stack. Compilers stop
 * sooner. */
enum { LONGEST_CHAIN = 4000 };

typedef struct Header Header;

typedef struct Include {
    Str spelling;
    bool angled, conditional;
    Header *target; /* NULL if the included file is not in the package */
    int branch;
    bool has_c_linkage; /* it stands within extern "C" */
} Include;

struct Header {
    Str path;          /* on disk */
    Str template_path; /* the file on disk, if the header is built from a template */
    Str name;          /* as users include it */
    Str root;          /* its input's top folder; files outside it are not the package's */
    bool named_by_user;
    bool is_entry;   /* it is parsed even if no other header includes it */
    bool is_private; /* neither public nor included by a public header */

    bool needs_cxx;
    bool offers_cxx; /* differs for C++, as under #ifdef __cplusplus */
    bool needs_cxx20;
    bool has_c_linkage;    /* another header includes it within extern "C" */
    bool uses_cuda;        /* names an execution or memory space, directly or by a macro */
    bool lacks_dependency; /* unconditionally includes a missing file, directly or not */
    bool always_fails;     /* has an #error outside every #if */
    bool has_code;         /* has tokens outside directives */
    size_t size;
    double weight; /* its size plus the weight of each header that it includes */
    uint64_t content_hash, token_hash;
    bool is_guarded; /* has an include guard or #pragma once */
    Str guard;
    Text recoded; /* text to give libclang instead of the file; usually empty */
    VEC(Include) includes;
    Structure structure;
    StrVec macro_uses; /* its words that may be macros, outside directives and bodies */
};

typedef VEC(Header *) HeaderVec;

typedef struct MacroDefinition {
    Str name;
    const char *text; /* the definition after the macro's name */
    Header *header;
    size_t start, end; /* offsets in the header, starting at the word "define" */
    int branch;
    const struct MacroDefinition *next; /* of the same name */
} MacroDefinition;

typedef struct HeaderSet {
    const CommitTree *commit; /* the inventory's */
    HeaderVec headers;        /* sorted by name */
    Map by_path, by_name;
    StrVec include_roots;
    Allowlist allowlist;
    VEC(MacroDefinition) definitions;
    Map first_definitions;       /* macro -> its first MacroDefinition */
    StrVec user_definitions;     /* from -D, as NAME or NAME=VALUE */
    StrVec exported_definitions; /* those that the package gives its users' builds */
    StrVec macros;               /* every #defined name, even in inactive branches */
    Map macro_bodies;            /* macro -> the identifiers of its definitions, as a StrVec */
    Map unsafe_macros;           /* macros that are function-like or not valid as an expression */
    Map mentions;                /* identifiers in code that were interned before the scan */
    Map defined_classes;         /* last names of the classes whose body the text has */
    Map extern_templates;        /* template names in `extern template` declarations */
    StrVec pasted_suffixes;      /* suffixes that macros append with ## */
    Arena arena;
} HeaderSet;

/* Fills a zeroed set. A header that cannot be read becomes a gap of `release`. */
MUST_CHECK Error *header_set_build(HeaderSet *set, const Inventory *inventory,
                                   const HeaderOptions *options, Snapshot *release);
void header_set_free(HeaderSet *set);

/* Adds to `matched` those of the --header values that name a header of the inventory. */
void header_set_match(const Inventory *inventory, const StrVec *wanted, Map *matched);

/* Whether the compiler may read this file. */
bool header_set_admits(const HeaderSet *set, const char *path);

bool has_stand_in(Str spelling);

/* Guesses whether the system, the compiler or a stand-in has a header of this name. */
bool header_seems_installed(Str spelling);

/* Whether users are meant to include the header directly. */
bool header_is_for_users(const Header *header);

/* Whether it holds no code, and an #error that always fires. */
static inline bool header_only_refuses(const Header *header) {
    return header->always_fails && !header->has_code;
}

/* Appends the header's text as the compiler sees it. False if the file can no longer be read. */
bool header_text(const Header *header, Text *content);

/* header_scan.c: scans one header's text, filling in `header` and the set's macro tables. */
MUST_CHECK Error *header_scan(HeaderSet *set, Header *header);

/* header_scan.c: call after the last scan, to work out what depends on other headers' macros. */
void header_scan_finish(HeaderSet *set);

/* "array" for CCCL's "cuda/std/array"; NULL for any other kind of header. */
const char *cuda_standard_header(const char *spelling);

/* Whether the folder holds a bundled copy of the standard library, nested among other headers. */
bool is_bundled_standard_library(const char *folder);
