/* What `track` did, or would do. */
#pragma once

#include "report/terminal.h"
#include "signatures/results/tracking.h"

void text_track(Terminal *terminal, const TrackResult *result);
void json_track(const TrackResult *result, Text *out);
