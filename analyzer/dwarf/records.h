/* Converts the bases, fields and virtual functions of a struct, class or union. */
#pragma once

#include "analyzer/dwarf/converter.h"

/* Fills in `entity` from a record's definition and adds it to the converter's snapshot. */
void records_add(Converter *converter, const Die *die, Entity *entity);
