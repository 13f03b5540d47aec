/* Gets the releases that a question needs, from an index or else from their registry. */
#pragma once

#include "consumers/python/installation.h"
#include "workflows/fetch/probes.h"
#include "workflows/index/index.h"
#include "workflows/load.h"
#include "workflows/track/presets.h"

/* A package that a question may be about. */
typedef struct Lead {
    Str package;         /* the history's name */
    Str source;          /* a preset or "pypi:NAME"; NULL if only the index knows the package */
    Str because;         /* what in the question leads to it */
    Str module;          /* the top-level one that it should have; may be NULL */
    Str installed;       /* its version; may be NULL */
    Str architecture;    /* NULL: this machine's */
    unsigned evidence;   /* that the question needs */
    size_t megabytes;    /* of one release; 0 if unknown */
    bool needs_binaries; /* so another system's wheel will not do */
    bool is_weak;        /* the question may well be about another package */
} Lead;

typedef VEC(Lead) Leads;

typedef struct FetchRequest {
    const LoadOptions *load; /* for the database, and --package, --variant and --jobs */
    Str source;              /* takes the place of the one that the question implies; or NULL */
    Str index;               /* may be NULL */
    bool may_download;       /* from registries and repositories */
    /* Asks the user whether to download after all; NULL if nobody can be asked. */
    bool (*agrees)(const Leads *wanted);
} FetchRequest;

/* Set `request` in a zeroed one. */
typedef struct Fetcher {
    FetchRequest request;
    Leads wanted;  /* what it would have downloaded, had it been allowed to */
    size_t stored; /* releases so far, other than an index's */
    Str outage;    /* the last source that the network or this machine failed at, or NULL */
    /* The rest is opened on first use. */
    Db *db;
    Index *index;
    Presets presets;
    const Stack *stack; /* the environment that the question is about; may be empty */
    Stack own_stack;
    Installation installation;
    Map listings; /* source and build -> a Listed, of fetcher.c */
    VEC(struct Listed *) listed;
} Fetcher;

/* Reads the presets, and the environment at `environment` unless that is NULL. */
MUST_CHECK Error *fetcher_open(Fetcher *fetcher, Str environment);
MUST_CHECK Error *fetcher_open_in(Fetcher *fetcher, const Stack *environment);
void fetcher_free(Fetcher *fetcher);

/* Whether it gets releases without asking. */
static inline bool fetches_unasked(const Fetcher *fetcher) {
    return fetcher->request.may_download || fetcher->request.index;
}

/* Calls `fetch`, and again with leave to download if it wanted something and the user agrees. */
MUST_CHECK Error *fetcher_run(Fetcher *fetcher, Error *(*fetch)(Fetcher *, void *), void *question);

/* Leaves `*index` NULL if there is none to use. */
MUST_CHECK Error *fetcher_index(Fetcher *fetcher, Index **index);

/* Fills a zeroed Progress from the selected history, which may be empty. */
typedef Error *Judge(void *question, Db *db, Selection history, Progress *progress);

typedef struct ReleaseSearch {
    Judge *judge;
    void *question;
    bool needs_oldest;
    size_t most_samples;  /* 0: the usual number */
    size_t patience;      /* if not 0, stops after this many releases, unless one is relevant */
    bool skips_installed; /* it is known to fail */
    bool only_installed;  /* reads the lead's installed version and no other */
} ReleaseSearch;

/* Stores releases of the lead until the judge is content. A registry that fails is only noted. */
MUST_CHECK Error *fetcher_search(Fetcher *fetcher, const Lead *lead, const ReleaseSearch *search);

/* How many bytes a search is likely to download; 0 if unknown. */
size_t lead_likely_size(const Lead *lead);
