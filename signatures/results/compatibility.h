/* Which releases a consumer works with, as plain data. */
#pragma once

#include "signatures/specifier.h"

/* Why a use fails with a release, or could not be checked. `subject` is what the comment names. */
typedef enum Cause {
    CAUSE_NAME_MISSING,
    CAUSE_MODULE_MISSING,
    CAUSE_HEADER_MISSING,
    CAUSE_MEMBER_MISSING,   /* the field */
    CAUSE_KEYWORD_UNKNOWN,  /* the keyword */
    CAUSE_ARGUMENT_MISSING, /* the parameter */
    CAUSE_ARGUMENT_TWICE,   /* the parameter */
    CAUSE_ARGUMENT_COUNT,   /* what the release declares, spelled */
    CAUSE_SYMBOL_MISSING,   /* the symbol, as the loader would print it */
    CAUSE_NODE_MISSING,     /* the version node */
    CAUSE_SONAME_MISSING,   /* the soname that the release has */
    CAUSE_STRING_ABI,       /* the ABI that the release has */
    /* The rest leave a use unchecked. */
    CAUSE_NEVER_SEEN,    /* no stored release has the name */
    CAUSE_DYNAMIC,       /* the release may make the name at run time */
    CAUSE_NO_EVIDENCE,   /* the release lacks the evidence */
    CAUSE_UNKNOWN_GUARD, /* a condition that could not be evaluated may prevent the failure */
} Cause;

/* One use by the consumer, and what is wrong with it. */
typedef struct Objection {
    Str name; /* as the consumer spells it, qualified and demangled */
    Str file;
    uint32_t line; /* 0 in a binary */
    Cause cause;
    Str subject;
} Objection;

typedef struct Blocker {
    Objection objection;
    VersionRanges versions;
} Blocker;

typedef VEC(Blocker) BlockerVec;

/* A requirement that the consumer declares, and that admits versions which fail. */
typedef struct LooseRequirement {
    Str text, file;
    uint32_t line;
    VersionRanges failing;
} LooseRequirement;

typedef struct PackageFit {
    Str package, variant;
    size_t uses, stored;
    VersionRanges works, fails;
    Str specifier; /* "" if all stored versions work; NULL if none does */
    BlockerVec blockers, unchecked;
    VEC(LooseRequirement) loose_requirements;
} PackageFit;

typedef struct Compatibility {
    VEC(PackageFit) packages;
    Str against;  /* the one version that was asked about, or NULL */
    size_t files; /* of the consumer */
    StrVec stored_packages;
    GapVec gaps; /* files of the consumer that could not be read */
} Compatibility;

void compatibility_free(Compatibility *compatibility);
