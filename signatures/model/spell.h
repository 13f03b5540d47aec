/* Prints types and entities as source code. */
#pragma once

#include "signatures/model/entity.h"

/* A C declarator such as "int (*name)[4]"; `name` may be NULL. */
Str spell_type(const Type *type, const char *name);

/* A field or parameter: "unsigned int flags : 3". */
Str spell_member(const Member *member);

/* One line: "int f(int x)", "#define N 4", "struct point" (without its fields), "f@@V1". */
Str spell_entity(const Entity *entity);

/* "declaration = value", unless `value` is NULL. */
Str spell_with_value(Str declaration, Str value);
