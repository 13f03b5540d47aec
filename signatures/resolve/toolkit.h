/* Whether a CUDA toolkit compiles for a GPU architecture, by data/cuda-toolkits.txt. */
#pragma once

#include "signatures/resolve/release_view.h"
#include "signatures/resolve/verdict.h"

/* "12.8" if the release is of that toolkit; NULL if it is of none. */
Str toolkit_of(const ReleaseView *release);

/* `architecture` is such as "compute_70" or "sm_90a". */
Verdict toolkit_accepts(Str toolkit, Str architecture);
