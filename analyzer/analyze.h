/* From inputs to snapshots. */
#pragma once

#include "analyzer/headers/header_options.h"
#include "signatures/snapshot.h"
#include "support/error.h"

typedef struct AnalysisOptions {
    unsigned evidence;    /* Evidence bits to read */
    StrVec debug_folders; /* --debug-dir */
    StrVec paths;         /* --path */
    HeaderOptions headers;
    unsigned jobs; /* 0: one for each processor */
} AnalysisOptions;

/* Several inputs make one release. */
typedef struct AnalysisRequest {
    StrList inputs;
    Snapshot *snapshot;          /* empty; finished on success */
    StrList listed_files, parts; /* see InputOptions */
    Map *paths;                  /* filled as by inventory_locate, unless it is NULL */
} AnalysisRequest;

/* Two releases, as the sides of a diff, are read at once. */
MUST_CHECK Error *analyze_releases(const AnalysisRequest *requests, size_t count,
                                   const AnalysisOptions *options);
