/* A call that binds in two releases, and means something else in the second. */
#pragma once

#include "signatures/resolve/python_calls.h"

typedef enum ShiftKind {
    SHIFT_NONE,
    SHIFT_POSITION,  /* the argument for `parameter` goes to `after` */
    SHIFT_SWALLOWED, /* the keyword `parameter` goes to **kwargs */
    SHIFT_CHOICE,    /* the Literal type of `parameter` no longer lists the argument `before` */
    SHIFT_DEFAULT,   /* `parameter` is left out, and its default changes from `before` to `after` */
    SHIFT_DEPRECATED, /* the name, or the keyword `parameter`; `after` is the message, or NULL */
} ShiftKind;

typedef struct Shift {
    ShiftKind kind;
    Str parameter, before, after;
} Shift;

/* The gravest difference. `literals` spells the call's positional and then its keyword arguments,
 * with NULL for one that is no literal. */
Shift python_call_shift(MemberList old, MemberList new, const PythonCall *call, StrList literals);
