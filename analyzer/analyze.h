/* Entry point of the analyzer: turns the inputs of one or more releases into snapshots. */
#pragma once

#include "analyzer/headers/header_options.h"
#include "packages/git/checkout.h"
#include "signatures/model/snapshot.h"
#include "support/error.h"

typedef struct AnalysisOptions {
    unsigned evidence;    /* Evidence bits to read */
    StrVec debug_folders; /* --debug-dir */
    StrVec paths;         /* --path */
    HeaderOptions headers;
    bool checks_bodies; /* see python_check_bodies */
    unsigned jobs;      /* 0: one for each processor */
} AnalysisOptions;

/* Which values of --header and --path the inputs have. */
typedef struct Matches {
    Map headers, paths;
    bool has_files; /* they are more than snapshots, which the options do not narrow */
} Matches;

/* Several inputs make one release. */
typedef struct AnalysisRequest {
    StrList inputs;
    Snapshot *snapshot;       /* pass it empty; it is finished on success */
    StrList listed_files;     /* see InputOptions */
    const Checkout *checkout; /* likewise */
    Map *paths;               /* filled as by inventory_locate, unless it is NULL */
    Matches *matches;         /* added to, unless it is NULL */
    bool may_be_unreadable;   /* to load_releases, that is a result and no error */
    StrVec public_headers;    /* unless empty, they replace those of the options; borrowed */
} AnalysisRequest;

/* Fills each request's snapshot. Exactly two requests, as in a diff, may be read in parallel. */
MUST_CHECK Error *analyze_releases(const AnalysisRequest *requests, size_t count,
                                   const AnalysisOptions *options);
