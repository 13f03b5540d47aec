/* Ships with the CUDA compiler, and gives all CUDA source the C library. */
#pragma once
#include <assert.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
