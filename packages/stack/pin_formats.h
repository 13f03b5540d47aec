/* The readers of each kind of pins. Errors do not name the file. */
#pragma once

#include "packages/stack/pin_list.h"

/* Whether every line is an option or a requirement, and one of them pins a version. */
bool reads_like_requirements(const char *text);
void requirement_pins_read(PinList *list, const char *text);

/* What `conda list` prints with --explicit or --export. */
bool reads_like_conda_list(const char *text);
void conda_pins_read(PinList *list, const char *text);

/* uv.lock or pylock.toml. */
bool reads_like_lock(const char *text);
MUST_CHECK Error *lock_pins_read(PinList *list, const char *text);
