/*
 * Repositories, read through the user's own git. A repository is a path or a URL; a URL is
 * mirrored into the cache, and fetched again by each listing.
 */
#pragma once

#include "support/error.h"

typedef struct GitRevision {
    Str ref; /* for "git:REPO@REF" */
    Str version;
    Str date;   /* YYYY-MM-DD */
    Str commit; /* the full hash */
} GitRevision;

typedef VEC(GitRevision) GitRevisionVec;

/* Appends the version tags, oldest version first and one tag per version. Skips the tags of side
 * projects in the same repository, which have a different prefix. */
MUST_CHECK Error *git_list_tags(Str repository, GitRevisionVec *out);

/*
 * Appends the base of `range` ("A..B", "A.." or "B"), then each first-parent commit that touches
 * a file that sigtrail reads below `paths`, oldest first. An untagged commit has a version such as
 * "1.7+12.gabc1234", which sorts between the tags around it.
 */
MUST_CHECK Error *git_list_commits(Str repository, Str range, StrList paths, GitRevisionVec *out);

/* The last part of the URL or of the repository's folder, without ".git". */
Str git_package_name(Str repository);

/* The repository as it may be shown or stored: a URL loses its credentials. */
Str git_without_credentials(Str repository);

/* Whether `repository` is a URL or an scp-style "user@host:path". */
bool git_is_remote(const char *repository);
