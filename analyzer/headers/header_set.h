/* A release's headers as text shows them, before any compiler: names, includes and language. */
#pragma once

#include "analyzer/headers/enclosure.h"
#include "analyzer/headers/header_options.h"
#include "analyzer/input/inventory.h"
#include "support/text.h"

/* Of includes or of macros. Walks stop there, to spare the stack; compilers give up sooner. */
enum { LONGEST_CHAIN = 4000 };

typedef struct Header Header;

typedef struct Include {
    Str spelling;
    bool angled, conditional;
    Header *target; /* NULL if it is not the package's */
} Include;

struct Header {
    Str path;          /* on disk */
    Str template_path; /* what is on disk instead, if a build would make the header */
    Str name;          /* as users include it */
    Str root;          /* the folder that its input gave: nothing outside it is the package's */
    bool named_by_user;
    bool is_entry;   /* it is parsed even if no other header includes it */
    bool is_private; /* neither for users nor included by a header that is */

    bool needs_cxx;
    bool offers_cxx;       /* it has C++ under a condition, as for __cplusplus */
    bool lacks_dependency; /* it always includes, if indirectly, a file that is nowhere */
    size_t size;
    double weight; /* its size with all that it includes, counting each way there */
    uint64_t content_hash;
    bool is_guarded; /* against being included twice */
    Str guard;
    Text recoded; /* its content, if libclang could not read the file as it is */
    VEC(Include) includes;
};

typedef VEC(Header *) HeaderVec;

typedef struct MacroDefinition {
    Str name;
    const char *text; /* from the end of the name */
    Header *header;
    size_t start, end; /* in the header, from the word "define" */
} MacroDefinition;

typedef struct HeaderSet {
    HeaderVec headers; /* sorted by name */
    Map by_path, by_name;
    StrVec include_roots;
    Enclosure enclosure;
    VEC(MacroDefinition) definitions;
    StrVec macros;          /* every name that a #define gives, compiled or not */
    Map macro_bodies;       /* macro -> the identifiers of its definitions, as a StrVec */
    Map unsafe_macros;      /* those that cannot stand in an expression, or take arguments */
    Map mentions;           /* identifiers in code that were interned before the scan */
    Map extern_templates;   /* the identifiers that `extern template` declarations instantiate */
    StrVec pasted_suffixes; /* what macros append to names with ## */
    Arena arena;
} HeaderSet;

/* Fills a zeroed set. A header that cannot be read becomes a gap of `release`. */
MUST_CHECK Error *header_set_build(HeaderSet *set, const Inventory *inventory,
                                   const HeaderOptions *options, Snapshot *release);
void header_set_free(HeaderSet *set);

/* Whether the compiler may read this file. */
bool header_set_admits(const HeaderSet *set, const char *path);

/* Whether users are meant to include it themselves. */
bool header_is_for_users(const Header *header);

/* Appends its text as the compiler sees it. False if the file can no longer be read. */
bool header_text(const Header *header, Text *content);

/* header_scan.c: reads one header's text into it and the set. */
MUST_CHECK Error *header_scan(HeaderSet *set, Header *header);

/* header_scan.c: call after the last scan. A macro that uses an unsafe one is unsafe too. */
void header_scan_spread_unsafety(HeaderSet *set);
