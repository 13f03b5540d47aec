/* Writes the database as static pages, one release or shard at a time to bound memory. */
#pragma once

#include "report/html/site_folder.h"
#include "results/history.h"

/*
 * The files of a site:
 *
 *   index.html                  the search box, and a chart for each history
 *   packages/HISTORY/index.html the same for one history, with a table of its releases
 *   packages/HISTORY/vN.html    a release's report
 *   names/N.js                  a shard: the timelines of a range of site_search_key values
 */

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
    StrVec shard_keys;         /* the first search key of each shard */
    size_t names;
} Site;

/* Fails early if the folder has an index.html that sigtrail did not write. */
MUST_CHECK Error *site_start(const Site *site);

/* Writes a release's report. `variant` is its history's; `old` may be NULL. */
MUST_CHECK Error *site_add_release(Site *site, Str variant, const Snapshot *old,
                                   const Snapshot *new);

/* The words of a name in lower case and reverse order, so that suffix search is prefix search. */
Str site_search_key(Str name, Str member);

/* Writes the next shard. Shards must be added in increasing order of `first_key`. */
MUST_CHECK Error *site_add_shard(Site *site, Str first_key, const Answer *answer);

/* Writes the index pages, and removes obsolete files from earlier runs. */
MUST_CHECK Error *site_finish(Site *site);
void site_free(Site *site);

/* These print a summary of what was written. */
void site_write_text(const Site *site, Text *out);
void site_write_json(const Site *site, Text *out);
