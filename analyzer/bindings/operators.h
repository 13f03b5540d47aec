/* Reads PyTorch operator schemas from source. A schema that cannot be parsed becomes a gap. */
#pragma once

#include "analyzer/bindings/source.h"

/* The "- func:" entries of a native_functions.yaml. */
void operators_read_table(Str file, const char *text, Snapshot *release);

/* The m.def("...") calls in TORCH_LIBRARY blocks. */
void operators_read_source(const Source *source, Snapshot *release);

/* One that a library registers when it loads. The namespace or the schema is NULL if it is not
 * known. */
void operators_add_registered(Str file, Str namespace, Str schema, Snapshot *release);

/* A namespace that is open in one of the places that define it is open. Call this before the
 * snapshot is finished, which keeps only one of them. */
void operators_share_openness(Snapshot *release);
