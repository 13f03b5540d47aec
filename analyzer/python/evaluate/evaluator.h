/* The evaluator's terms and state. Internal to this folder. */
#pragma once

#include "analyzer/python/evaluate/evaluate.h"
#include "analyzer/python/syntax/conditions.h"
#include "analyzer/python/syntax/walk.h"
#include "support/text.h"

/* In a string, this stands for any text that the package does not spell; see served.c. */
#define OTHER_TEXT "\1"

/* Real modules need a small part of these. Past them, a module may have any name. */
enum { MOST_CALL_STEPS = 1 << 16, MOST_MODULE_STEPS = 1 << 21, MOST_STEPS = 1 << 23 };
enum { BYTES_PER_STEP = 16 }; /* of work on a string */

typedef enum TermKind {
    TERM_UNKNOWN, /* text: a shell pattern, if it is a string that is known in part */
    TERM_NONE,
    TERM_NUMBER,   /* number; booleans too */
    TERM_STRING,   /* text */
    TERM_LIST,     /* items; tuples and sets too */
    TERM_DICT,     /* items are its keys. Namespaces too */
    TERM_FUNCTION, /* node; text: its path, if it is at module level */
    TERM_PATH,     /* text: a module, a builtin or a name in one, not yet looked up */
} TermKind;

typedef struct Term Term;
typedef VEC(Term *) Terms;

struct Term {
    TermKind kind;
    bool is_partial; /* its length is unknown; then it has an unknown item */
    bool has_unknown_item;
    bool has_run; /* a function */
    long number;
    Str text; /* of a list or dict: the first name that its module gave it */
    const PyNode *node;
    struct Run *run; /* the module that has it as a function, a named table or its namespace */
    Term *outer;     /* the namespace around a function or a local namespace */
    struct Deferred *deferred; /* of an unknown term: the call that gives it, not yet followed */
    Terms items, values;
    Map places; /* a string among the items -> 1 + its index */
};

/* A module whose code has been followed. */
typedef struct Run {
    Module *module;
    Text source;
    const PyNode *statements;
    Term *globals;
    bool is_done;
    bool is_cut_short; /* by a limit */
    Terms made;        /* the keys that were written to `globals` as to a dict */
} Run;

typedef struct Assignment {
    Term *namespace, *before;
    Str name;
} Assignment;

/* The state of one question to a __getattr__. */
typedef struct Inquiry {
    Str name;
    StrVec proposed, delegated; /* the names that would have been answered otherwise */
    Terms tables;               /* those that the name was looked up in */
    bool reaches_unseen;        /* it was looked up in a module that only stubs describe in full */
    Str warning;                /* "" if its text is not known */
} Inquiry;

struct Evaluator {
    Codebase *codebase;
    Map runs; /* by module */
    VEC(Run *) all_runs;
    Terms collections;
    VEC(Assignment) journal; /* of the uncertain branches under way */
    Inquiry *inquiry;
    Str raised, message; /* the class and text of the exception under way */
    size_t steps, last_step;
    unsigned depth;
    Arena arena;
};

typedef enum Flow { FLOW_ON, FLOW_CONTINUE, FLOW_BREAK, FLOW_RETURN, FLOW_RAISE } Flow;

/* One pass through a module or function. */
typedef struct Activation {
    Evaluator *evaluator;
    Run *run;
    Term *names, *result;
    const PyNode *statement; /* the one under way */
    Flow flow;
    unsigned tries;    /* the try statements around it */
    bool is_uncertain; /* control may not get here */
    bool may_have_returned, is_generator;
    StrVec global_names;
} Activation;

typedef struct Arguments {
    Terms positional;
    Term *keywords;  /* a dict */
    bool is_partial; /* there may be more positional ones */
} Arguments;

/* A part of the work, with a limit of its own. */
typedef struct Allowance {
    size_t start, outer_last_step;
} Allowance;

/* terms.c */
Allowance allowance_open(Evaluator *evaluator, size_t steps);
/* Returns whether the steps sufficed. They do not count against the allowance around it. */
bool allowance_close(Evaluator *evaluator, Allowance allowance);
Term *term_new(Evaluator *evaluator, Term term);
Term *term_unknown(void);
Term *term_none(void);
Term *term_of_truth(Truth truth);
Term *term_text(Evaluator *evaluator, TermKind kind, Str text);
Truth term_truth(const Term *term);
/* What is either of the two. `left` may be NULL. */
Term *term_either(Evaluator *evaluator, Term *left, Term *right);
/* Appends to a list, with a NULL `value`, or sets a dict's key. */
void term_put(Evaluator *evaluator, Term *collection, Term *key, Term *value);
/* Adds all that `source` has, or an unknown item if it is no collection. */
void term_put_all(Evaluator *evaluator, Term *collection, const Term *source);
void term_remove(Evaluator *evaluator, Term *collection, const Term *key);
/* A dict's value for a string; NULL if it shows none. */
Term *term_get(const Term *dict, Str key);
Truth term_contains(Evaluator *evaluator, Term *collection, const Term *key);
Truth term_equals(Evaluator *evaluator, const Term *left, const Term *right);
/* Counts work, and returns whether more may be done. */
bool evaluator_spend(Evaluator *evaluator, size_t steps);

static inline bool term_is_collection(const Term *term) {
    return term->kind == TERM_LIST || term->kind == TERM_DICT;
}

/* strings.c */
Term *string_join(Evaluator *evaluator, Terms parts, const char *separator);
Term *string_of_fstring(Activation *at, const PyNode *node);
/* For the operator %. */
Term *string_interpolate(Evaluator *evaluator, const Term *format, Term *values);
Term *string_slice(Evaluator *evaluator, const Term *string, long first, long end);
/* A list of its characters, if they are known. */
Term *string_letters(Evaluator *evaluator, const Term *string);
Term *string_method(Evaluator *evaluator, Term *string, Str name, const Arguments *arguments);

/* paths.c */
Run *run_of(Evaluator *evaluator, Module *module);
/* What a path into the package holds, if that is known; else the term itself. */
Term *path_follow(Evaluator *evaluator, Term *term);
/* The scope of the package's module or class that the term is, or NULL. */
Scope *path_scope(Evaluator *evaluator, const Term *term);
/* The package's module that the term is, or NULL. */
Module *path_module(Evaluator *evaluator, const Term *term);
Term *path_attribute(Evaluator *evaluator, Term *owner, Str name);
Truth path_has_attribute(Evaluator *evaluator, Term *owner, const Term *name);
/* As dir() does. */
Term *path_names(Evaluator *evaluator, Term *owner);

/* expressions.c */
/* Leaves a path unfollowed, so that modules are read only when their values matter. */
Term *compute(Activation *at, const PyNode *node);
Term *compute_value(Activation *at, const PyNode *node);
/* What a loop over the expression goes through, as a list of its own. */
Term *compute_items(Activation *at, const PyNode *node);
Term *compute_operation(Activation *at, const char *sign, Term *left, Term *right);
Term *raise_error(Activation *at, const char *name);

/* calls.c */
Term *compute_call(Activation *at, const PyNode *call);
Term *call_term(Activation *at, Term *callee, const Arguments *arguments);

/* Follows a deferred call, once. */
Term *call_deferred(Evaluator *evaluator, Term *term);

/* library.c: builtins, methods and the standard library. */
Term *call_library(Activation *at, Str path, const Arguments *arguments);
Term *call_method(Activation *at, Term *owner, Str name, const Arguments *arguments);
/* As setattr() does, on a module or class of the package. */
void set_attribute(Activation *at, const Term *owner, Term *name, Term *value);
/* `owner[key] = value`. */
void set_item(Activation *at, Term *owner, Term *key, Term *value);

static inline Term *argument_at(const Arguments *arguments, size_t index) {
    return index < arguments->positional.count ? arguments->positional.items[index] : NULL;
}

/* statements.c */
void follow_block(Activation *at, const PyNode *statements);
void store(Activation *at, const PyNode *target, Term *value);

/* served.c: binds the names that the module's __getattr__ serves. */
void bind_served_names(Evaluator *evaluator, Run *run, Term *function);
/* Tells the inquiry under way that `text`, if it has OTHER_TEXT, was compared with `known`. */
void inquiry_propose(Evaluator *evaluator, Str text, const char *known, StrVec *proposals);

/* evaluate.c */
/* Binds a name to what the term is known to be. */
Binding *bind_term(Evaluator *evaluator, Module *module, Str name, Term *value);
/* Notes that the module may have any name that the unknown string can be. */
void note_unknown_name(Module *module, const Term *name);
