/* Turns inputs into snapshots, whether they name files, a registry or a stored release. */
#pragma once

#include "analyzer/analyze.h"

typedef struct LoadOptions {
    AnalysisOptions analysis;
    Str database;                  /* NULL: the default one */
    Str package, version, variant; /* override what the inputs say */
    bool is_one_of_many;           /* a --header or --path may be meant for other releases */
} LoadOptions;

/* Whether the input is PACKAGE@VERSION[/VARIANT], and no file has that name. */
bool names_stored_release(const char *input);

/* Whether the input is a path, not a registry, git or stored release. The file need not exist. */
bool names_path(const char *input);

/* Whether the input is a path with wildcards, and no file has that literal name. */
bool names_pattern(const char *input);

/* Whether an input is a path within the folder `top`. */
bool leads_into(Str top, StrList inputs);

/* Fills each request's empty snapshot. Fails if a request has nothing to analyse. */
MUST_CHECK Error *load_releases(const AnalysisRequest *requests, size_t count,
                                const LoadOptions *options);
