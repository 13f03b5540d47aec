/* Joins the names that uses.c has found into expressions, where that is evident from the tokens. */
#pragma once

#include "consumers/c/sources.h"

/* The operand that ends at a word, such as `a`, `a.b` or `a.b(c)[0]`. */
typedef struct COperand {
    bool is_present;
    bool is_type;             /* it is the consumer's name for the type of `value` */
    bool is_callee;           /* `value` is what calling it gives */
    size_t first;             /* its first word */
    size_t use;               /* 1 + the index of the use that it ends with, or 0 */
    const CExpression *value; /* NULL if it is not evident */
} COperand;

typedef struct CExpressions {
    CWordList words;
    COperand *operands; /* one for each word; the caller sets those of names */
    CFile *file;
    Arena *arena;
} CExpressions;

/* A copy that lasts; NULL if its `inner` is needed and is NULL. */
CExpression *c_expression_new(const CExpressions *all, CExpression expression);

/* An object of the type whose name, or last built-in word, is at `last`. Sets its `first` word. */
const CExpression *c_object_of_type(const CExpressions *all, size_t last, size_t *first);

/* An object of the type that the words from `first` up to `end` spell, as in a cast. */
const CExpression *c_object_between(const CExpressions *all, size_t first, size_t end);

/* Fills in the other operands, and each use's object and arguments. */
void c_expressions_join(const CExpressions *all);

/* The words from `first` up to `end`, once joined. NULL if their type cannot be evident. */
const CExpression *c_expression_between(const CExpressions *all, size_t first, size_t end);
