/* The headers that C, C++ and CUDA source needs and no stored package has. */
#pragma once

#include "consumers/c/sources.h"
#include "signatures/resolve/release_view.h"

/* Appends them, but not the consumer's own or the system's. `sources` is a CSources. */
void c_list_unstored(const void *sources, const HistoryVec *histories, StrVec *unstored);
