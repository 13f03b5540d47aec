/* The site's output folder, which may also hold unrelated files. Each generated file starts with a
 * marker comment, and files without that marker are never replaced or removed. */
#pragma once

#include "support/error.h"
#include "support/map.h"
#include "support/text.h"

typedef struct SiteFolder {
    Str path;
    Map written; /* the names of this run's files */
} SiteFolder;

/* Makes a file name or URL component that is unique to `text`, even if case is ignored. */
Str site_slug(Str text);

/* Fails if `name` exists and was not written by sigtrail. */
MUST_CHECK Error *site_folder_claim(const SiteFolder *folder, Str name);

/* `name` is below the folder, and ends in .html or .js. */
MUST_CHECK Error *site_folder_write(SiteFolder *folder, Str name, const Text *content);

/* Removes the files under `name` that earlier runs wrote and this run did not. */
MUST_CHECK Error *site_folder_sweep(const SiteFolder *folder, const char *name);
