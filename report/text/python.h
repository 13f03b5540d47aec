/* Python declarations, written as Python. */
#pragma once

#include "report/terminal.h"
#include "results/history.h"

/* The declarations of a match in the Python namespace, then its other import paths. */
void text_python_declarations(Terminal *terminal, const Match *match);
