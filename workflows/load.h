/* Turns inputs into snapshots, whether they name files, a registry or a stored release. */
#pragma once

#include "analyzer/analyze.h"

typedef struct LoadOptions {
    AnalysisOptions analysis;
    Str database;                  /* NULL: the default one */
    Str package, version, variant; /* override what the inputs say */
} LoadOptions;

/* PACKAGE@VERSION[/VARIANT], unless a file has that name. */
bool names_stored_release(const char *input);

/* Not a registry, a commit or a stored release. The file need not exist. */
bool names_path(const char *input);

/* A path with wildcards, unless a file has that name. */
bool names_pattern(const char *input);

MUST_CHECK Error *load_releases(const AnalysisRequest *requests, size_t count,
                                const LoadOptions *options);
