/* One package of an environment, an image or a file of pins; see stack/stack.h. */
#pragma once

#include "support/error.h"
#include "support/map.h"

typedef struct Distribution {
    Str package, version;
    Str root;       /* of an editable install, the folder on sys.path that has its source */
    StrVec files;   /* relative to `root`: its code, headers and metadata */
    StrVec folders; /* of a toolkit, its folders below `root`; then `files` may be empty */
    Str input;      /* of a pin, which has no root until it is installed: "pypi:NAME==VERSION" */
    Str pinned_at;  /* of a pin: "FILE:LINE" */
    Str build;      /* tells builds of one version apart: conda's build string, a wheel's tags */
    /* A file that another package lists too -> the hash that the installer recorded, as text. */
    Map hashes;
    StrVec requirements; /* Requires-Dist, or conda's depends */
    Str requires_python; /* may be NULL */
    Str site;            /* the folder that its Python modules are imported from; may be NULL */
    Str record;          /* its .dist-info, .egg-info or file in conda-meta; may be NULL */
    StrVec outside_libraries; /* the paths of those that lie outside `root`, as in PREFIX/lib */
    StrVec python_names, python_requirements; /* from a conda package's own .dist-info folders */
    bool is_conda, is_editable;
    bool is_guessed;  /* no whole record lists its files, so they were found by their names */
    bool is_damaged;  /* and there should be such a record; the stack has a gap for it */
    bool is_borrowed; /* a folder has it from elsewhere, as from the system's site */
    bool is_inactive; /* it belongs to another Python, or an earlier site has the same package */
} Distribution;

typedef VEC(Distribution) DistributionVec;

/* Lists a file that a record names relative to `root`, if it is of a kind that is read. */
void distribution_add_file(Distribution *distribution, const char *recorded);

void distribution_free(Distribution *distribution);
void distributions_free(DistributionVec *distributions);
