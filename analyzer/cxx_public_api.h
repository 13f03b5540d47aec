/* Decides whether the headers make a mangled symbol public when no declaration has its exact
 * name. */
#pragma once

#include "signatures/model/snapshot.h"

typedef enum Exposure {
    EXPOSURE_NONE,
    EXPOSURE_PRIVATE, /* in a private header, or a table of a private class */
    EXPOSURE_COPY,    /* defined in the headers, so programs emit their own copy */
    EXPOSURE_NAME,    /* only its name or its class appears in the headers */
    EXPOSURE_SYMBOL,  /* programs link to it */
} Exposure;

typedef struct CxxExposures {
    const Snapshot *snapshot;
    const Map *mentioned;  /* as for public_api_mark */
    Map unparsed_names;    /* names that appear next to a compile error */
    Map inline_namespaces; /* present in mangled names, omitted from declarations' names */
} CxxExposures;

CxxExposures cxx_exposures_of(const Snapshot *snapshot, const Map *mentioned);
void cxx_exposures_free(CxxExposures *exposures);

/* `symbol` must have a qualified name. */
Exposure cxx_symbol_exposure(const CxxExposures *exposures, const Entity *symbol);

/* Whether a declaration makes its symbol public. Declarations in `detail` namespaces do, because
 * inline code in the headers calls them. */
bool offers_its_symbol(const Entity *declaration);
