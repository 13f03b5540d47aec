/* Prints Python entities as source code. */
#pragma once

#include "signatures/model/entity.h"

/* "name: type = default", "*args". */
Str spell_python_member(const Member *member, bool annotated);

/* "(a, /, b=1, *, c)". Keywords that the signature itself does not show are left out. */
Str spell_python_parameters(MemberList parameters, bool annotated);

Str spell_python_entity(const Entity *entity, bool annotated);
