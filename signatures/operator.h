/* PyTorch's operator schemas: "aten::add.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)". */
#pragma once

#include "signatures/entity.h"

static inline bool space_has_operators(Space space) {
    return space == SPACE_OPERATOR || space == SPACE_BINARY_OPERATOR;
}

/*
 * Fills the name, scope, results and parameters, which it keeps in `parameters`. False unless the
 * whole text is a schema.
 */
bool operator_parse(const char *schema, Entity *entity, MemberVec *parameters);

/*
 * The part before "::", or NULL. Source that defines a namespace's operators leaves a module of
 * that name in SPACE_OPERATOR; a release without one says nothing of them.
 */
Str operator_namespace(Str name);

/* "aten::add.out". */
Str operator_overload_name(const Entity *entity);

/* The schema; its name alone if the source leaves the rest to be inferred. */
Str spell_operator(const Entity *entity);
