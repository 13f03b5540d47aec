/* What suggests that a name which no release has is meant to be a package's. */
#pragma once

#include "support/str.h"

/* "c10" for c10::Device::str, "nccl" for ncclAllReduce, "SSL" for SSL_new. */
Str family_of(const char *name);
