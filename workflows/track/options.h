/* What to track. */
#pragma once

#include "analyzer/input/registry/download.h"

/* Part `index` of `count`, from 1. Zeroed: the whole. */
typedef struct Shard {
    unsigned index, count;
} Shard;

/* Which releases make the history. These are remembered with it. */
typedef struct TrackChoice {
    Str since, until; /* inclusive; "2.5" covers 2.5.1 */
    Str commits;      /* a range, instead of tags */
    bool latest_patch, prereleases;
    BuildTarget target;
} TrackChoice;

/* How one run works. */
typedef struct TrackRun {
    Shard shard;
    unsigned cache_megabytes; /* 0: the default */
    bool dry_run, retry, replace;
} TrackRun;
