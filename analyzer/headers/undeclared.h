/* repairs.h makes up a type or macro that nothing declares, so the header seems to compile. Its
 * users have no such help, and this keeps the names for the diff. */
#pragma once

#include "analyzer/headers/unit.h"

/* Appends the header's made-up names, unless an include that is missing could declare them. */
void undeclared_names_list(const Unit *unit, const Header *header, MemberVec *members);
