/*
 * Works out the names that a module makes by computation: its __all__, what it writes to globals()
 * and sys.modules, and what its __getattr__ serves.
 *
 * Module-level code is followed as far as it is constant, into the package's own functions too.
 * Anything else is an unknown term, and both branches of an unknown condition are followed.
 * Nothing is executed, and nothing has an effect outside the evaluator's memory.
 */
#pragma once

#include "analyzer/python/codebase.h"

/* Updates the module's names. Call once its star imports are expanded. */
void evaluate_module(Codebase *codebase, Module *module);

void evaluator_free(Evaluator *evaluator);
