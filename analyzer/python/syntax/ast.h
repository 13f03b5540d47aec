/* Python syntax trees. All nodes share one struct, so one loop can visit any tree. Each child is a
 * list chained by `next`; most lists hold one node, and unused ones are NULL. Parentheses leave no
 * node. */
#pragma once

#include "support/str.h"

#include <stdint.h>

typedef enum PyKind {
    /* Expressions. Each comment shows which PyNode fields hold which part of the syntax. */
    PY_NAME,           /* text */
    PY_CONSTANT,       /* text: None, True, False, ..., or a number in one spelling per value */
    PY_STRING,         /* text: the value, with neighbours joined and a NUL as \0; PY_BYTES */
    PY_FSTRING,        /* text: the source; items: its fields' expressions. T-strings too */
    PY_ATTRIBUTE,      /* value.text */
    PY_SUBSCRIPT,      /* value[target]; several indexes are a tuple */
    PY_SLICE,          /* target:value:otherwise */
    PY_CALL,           /* value(items) */
    PY_KEYWORD,        /* text=value, among arguments */
    PY_STARRED,        /* *value */
    PY_DOUBLE_STARRED, /* **value */
    PY_UNARY,          /* text value: -, +, ~, not, await, yield, yield from */
    PY_BINARY,         /* target text value: arithmetic, and, or, := */
    PY_COMPARISON,     /* target items, each a PY_UNARY such as "<" or "not in" */
    PY_CONDITIONAL,    /* body if value else otherwise */
    PY_LAMBDA,         /* lambda items: value */
    PY_TUPLE,          /* items */
    PY_LIST,           /* items */
    PY_SET,            /* items */
    PY_DICT,           /* items: PY_PAIR or PY_DOUBLE_STARRED */
    PY_PAIR,           /* target: value */
    PY_COMPREHENSION,  /* text: "(", "[" or "{"; value; items: PY_FOR, with the ifs in body */
    PY_PARAMETER,      /* text: annotation = value; its kind is in flags */

    /* Statements. An expression statement is just the expression's node. */
    PY_FUNCTION, /* @target def text(items) -> annotation: body. Type parameters are in otherwise */
    PY_CLASS,    /* @target class text(items): body. Type parameters are in otherwise */
    PY_ASSIGN,   /* target = value, with a target for each =; or target: annotation [= value] */
    PY_AUGMENT,  /* target text= value */
    PY_TYPE,     /* type target = value */
    PY_IMPORT,   /* import items */
    PY_FROM,     /* from text import items; text keeps its leading dots */
    PY_ALIAS,    /* text as target, a PY_NAME; text may be dotted, or "*" */
    PY_IF,       /* if value: body else: otherwise; elif is an if inside otherwise */
    PY_WHILE,    /* while value: body else: otherwise */
    PY_FOR,      /* for target in value: body else: otherwise */
    PY_TRY,      /* try: body, items (PY_EXCEPT), else: otherwise, finally: target */
    PY_EXCEPT,   /* except value as text: body */
    PY_WITH,     /* with items: body; each item is a PY_PAIR for "value as target" */
    PY_MATCH,    /* match value: items (PY_CASE) */
    PY_CASE,   /* case target if value: body. A pattern reads as an expression, "as" as PY_BINARY */
    PY_SIMPLE, /* text items: pass, break, continue, return, raise, assert, del, global, nonlocal */
    PY_SKIPPED, /* a function's body that was not parsed; see `source` */

    /* Cython's statements that amount to no Python. */
    PY_INCLUDE,    /* include "text" */
    PY_C_VARIABLE, /* cdef annotation text = value; body: its property, if it is public */
    PY_CPDEF_ENUM, /* like PY_CLASS, but not scoped; text is NULL if it has no name */
} PyKind;

typedef enum PyFlag {
    PY_ASYNC = 1 << 0,
    PY_BYTES = 1 << 1,
    PY_POSITIONAL_ONLY = 1 << 2,
    PY_KEYWORD_ONLY = 1 << 3,
    PY_VAR_POSITIONAL = 1 << 4,
    PY_VAR_KEYWORD = 1 << 5,
    PY_ESCAPED = 1 << 6, /* keeps \0, \N{...} or \ud800 escaped; other backslashes are doubled */
    PY_CDEF = 1 << 7,    /* a cdef class or function, or a cimport */
} PyFlag;

typedef struct PyNode {
    uint8_t kind; /* PyKind */
    uint8_t flags;
    uint32_t line; /* of `def` or `class`, not of a decorator */
    Str text;
    struct PyNode *next;
    struct PyNode *target, *value, *annotation, *items, *body, *otherwise;
} PyNode;

#define FOR_EACH_NODE(node, list) for (const PyNode *node = (list); node; node = node->next)

/* The full struct behind a PY_SKIPPED node. Its `items` list the attributes that the body sets on
 * FIRST, the function's first parameter, as found by a quick scan at any depth: assignments to
 * "FIRST.name", and statements that start with "setattr(FIRST" or "object.__setattr__(FIRST",
 * or call an attribute setter (data/python/idioms.txt) on FIRST. Each is a PY_NAME, whose text is
 * NULL if the name is computed. */
typedef struct PySkipped {
    PyNode node;
    const char *source; /* not NUL-terminated */
    size_t length;
    bool is_cython;
    const PyNode *parsed; /* by py_function_body */
} PySkipped;
