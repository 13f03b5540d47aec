/* PyTorch's operator schemas: "aten::add.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)". */
#pragma once

#include "signatures/model/entity.h"

static inline bool space_has_operators(Space space) {
    return space == SPACE_OPERATOR || space == SPACE_BINARY_OPERATOR;
}

/* Parses a schema into the entity's name, overload, type and members. The members point into
 * `parameters`. Returns false unless the whole text is a schema. */
bool operator_parse(const char *schema, Entity *entity, MemberVec *parameters);

/* The part before "::", or NULL. Source that defines a namespace's operators adds a module of that
 * name to SPACE_OPERATOR; without that module, the release's operators there are unknown. */
Str operator_namespace(Str name);

/* "aten::add.out". */
Str operator_overload_name(const Entity *entity);

/* The schema; its name alone if the source leaves the rest to be inferred. */
Str spell_operator(const Entity *entity);

/* Whether the word is a plain type that an operator may return. */
bool operator_is_result_type(Str word);

/* Whether a parameter of type `declared` accepts a `given` value, as float accepts int. */
bool operator_type_takes(Str declared, Str given);
