/* Writes the result of `track` as text or JSON. */
#pragma once

#include "report/terminal.h"
#include "results/tracking.h"

void text_track(Terminal *terminal, const TrackResult *result);
void json_track(const TrackResult *result, Text *out);
