/*
 * The database as static pages. It is fed one release and one shard at a time, so that it never
 * holds a whole history:
 *
 *   index.html                  the search box, and a chart for each history
 *   packages/HISTORY/index.html the same for one history, with a table of its releases
 *   packages/HISTORY/vN.html    a release's report
 *   names/N.js                  the timelines of some neighbours in the order of site_search_key
 */
#pragma once

#include "report/html/site_folder.h"
#include "signatures/results/history.h"

typedef struct SiteRelease {
    Str history, folder; /* "nccl (x86_64)", and where its pages are */
    Str version, date;
    Str previous, report; /* NULL if there is nothing to compare it with */
    size_t counts[SEVERITY_COUNT];
    size_t gaps;
} SiteRelease;

typedef struct Site {
    SiteFolder folder;
    bool with_private;
    VEC(SiteRelease) releases; /* by history, oldest first */
    StrVec shard_keys;         /* the first of each shard */
    size_t names;
} Site;

/* Fails early if the folder has a front page of its own. */
MUST_CHECK Error *site_start(const Site *site);

/* Writes a release's report. `variant` is its history's; `old` may be NULL. */
MUST_CHECK Error *site_add_release(Site *site, Str variant, const Snapshot *old,
                                   const Snapshot *new);

/* The words of a name in lower case, last first, so that any suffix of the name is a prefix. */
Str site_search_key(Str name, Str member);

/* Writes the next shard. No later one may hold a key below `first_key`. */
MUST_CHECK Error *site_add_shard(Site *site, Str first_key, const Answer *answer);

/* Writes the pages that lead to the rest, and removes what is left of earlier runs. */
MUST_CHECK Error *site_finish(Site *site);
void site_free(Site *site);

/* What was written. */
void site_write_text(const Site *site, Text *out);
void site_write_json(const Site *site, Text *out);
