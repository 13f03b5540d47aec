/* What is known of the object that a function returns, or that a variable or field holds. */
#pragma once

#include "support/str.h"

typedef enum ResultForm {
    RESULT_OBJECT,  /* stored as "pkg.Class" */
    RESULT_ITEMS,   /* "items[pkg.Class]": a sequence, set or iterator of such objects */
    RESULT_VALUES,  /* "values[pkg.Class]": a mapping to them */
    RESULT_CONTEXT, /* "context[pkg.Class]": a context manager that gives one */
    RESULT_SAME,    /* "same[pkg.function]": it only hands its arguments to that function */
    RESULT_FORM_COUNT,
} ResultForm;

/* The path that stands for the class which a method was called on. */
#define RESULT_SELF "Self"

typedef struct Result {
    ResultForm form;
    Str path; /* NULL if nothing is known */
} Result;

/* These two are inverses, and NULL stands for an unknown result. */
Str result_spell(Result result);
Result result_parse(Str spelled);
