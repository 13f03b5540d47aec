/*
 * The folder that a site is written to, which may hold other people's files. Each of ours starts
 * with a comment that names it, and no other file is ever replaced or removed.
 */
#pragma once

#include "support/error.h"
#include "support/map.h"
#include "support/text.h"

typedef struct SiteFolder {
    Str path;
    Map written; /* the names of this run's files */
} SiteFolder;

/* One component of a file name or URL, distinct for each text even where case is ignored. */
Str site_slug(Str text);

/* Fails if something other than a file of the site has this name. */
MUST_CHECK Error *site_folder_claim(const SiteFolder *folder, Str name);

/* `name` is below the folder, and ends in .html or .js. */
MUST_CHECK Error *site_folder_write(SiteFolder *folder, Str name, const Text *content);

/* Removes what only earlier runs wrote under `name`. */
MUST_CHECK Error *site_folder_sweep(const SiteFolder *folder, const char *name);
