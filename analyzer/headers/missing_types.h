/* clang gives a field the type `int` if it cannot resolve the real one, and drops such a base. This
 * reads both from the text, so that a missing dependency does not hide the rest of the struct. */
#pragma once

#include "analyzer/headers/unit.h"

/* A field that clang dropped, as places in its header's text. */
typedef struct LostField {
    const char *start, *name, *end;
} LostField;

typedef VEC(LostField) LostFields;

/* Whether the record has errors, and all of them come from unknown names. After any other, the
 * parser may have lost its place. Appends the fields that those names cost, in order. */
bool record_only_lacks_names(Unit *unit, CXCursor record, LostFields *lost);

/* Its type is NULL if it cannot be read. */
Member lost_field_member(Unit *unit, CXCursor record, LostField field);

/* Whether an error lies in the member's own declaration, before any body or initializer. */
bool member_has_error(Unit *unit, CXCursor member);

/* Whether the struct or union has no tag and declares no field, so that its own are hoisted. */
bool record_is_anonymous_member(Unit *unit, CXCursor record);

/* The field's type as it is written; NULL if a macro declares the field. */
const Type *field_written_type(Unit *unit, CXCursor field);

/* The access of the section that the field stands in. clang makes an invalid field public. */
Flags field_written_access(Unit *unit, CXCursor field);

/* Appends the bases that have an error, as they are written. */
void add_missing_bases(Unit *unit, CXCursor record, MemberVec *members);
