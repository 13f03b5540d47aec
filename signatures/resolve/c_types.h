/* C and C++ types in one release, and which convert to which. In doubt, anything converts. */
#pragma once

#include "signatures/resolve/release_view.h"

/* What is evident about an argument. */
typedef struct CArgument {
    const Type *type; /* NULL if it is not evident */
    bool is_null;     /* a literal that is also a null pointer */
} CArgument;

/* The type that a written name stands for; NULL if it is no type of the release or the C library.
 */
const Type *c_type_named(const ReleaseView *release, Str written);

/*
 * Without typedefs, qualifiers and references, and with a pointer for an array. It stops at a
 * typedef that the release does not define. NULL stays NULL.
 */
const Type *c_plain_type(const ReleaseView *release, const Type *type);

/* The result of arithmetic on two plain types; NULL unless it is evident. */
const Type *c_arithmetic_result(const Type *left, const Type *right);

/* False only if the compiler must refuse the argument. C's compilers refuse much less. */
bool c_may_convert(const ReleaseView *release, CArgument argument, const Type *parameter,
                   bool in_c);
