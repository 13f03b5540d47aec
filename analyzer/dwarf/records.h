/* The members of a struct, class or union. */
#pragma once

#include "analyzer/dwarf/converter.h"

/* Completes and adds the entity of a defined record. */
void records_add(Converter *converter, const Die *die, Entity *entity);
