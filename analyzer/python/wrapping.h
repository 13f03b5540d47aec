/* How decorators and partials change what calls take. Internal to this folder. */
#pragma once

#include "analyzer/python/codebase.h"

/* A function that calls another, as `def wrapper(a, *args, **kwargs): f(x, *args, **kwargs)`. */
struct Adapter {
    Str callee;            /* of a partial, as written */
    MemberList parameters; /* its own */
    size_t supplied;       /* the positional arguments that come before *args */
    MemberList keywords;   /* those that it supplies, with their values */
    bool lifts_keywords;   /* it turns surplus positional arguments into keywords */
    bool is_method;        /* partialmethod */
};

struct Wrapping {
    StrList decorators;   /* of this function, as written, from the outermost */
    unsigned called;      /* a bit for each decorator that has arguments */
    StrList keywords;     /* popped from its wrapper's **kwargs, or from its `kwargs` parameter */
    StrList helpers;      /* functions that its wrapper passes the kwargs dict to, as written */
    MemberList renamed;   /* the old keywords that its wrapper turns into new ones */
    bool renames_as_told; /* by its arguments, which the decorated function has as `told` */
    MemberList told;
    const Adapter *adapter; /* the wrapper that it returns as a decorator, if that is understood */
};

/* adapters.c: NULL unless the function is a decorator, or makes one, with such a wrapper. */
const Adapter *read_adapter(Codebase *codebase, const PyNode *function, const PyNode *body);
