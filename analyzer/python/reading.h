/* Reading one file's syntax tree into its module's scope. Internal to this folder. */
#pragma once

#include "analyzer/python/codebase.h"
#include "analyzer/python/cython_files.h"
#include "analyzer/python/syntax/parser.h"
#include "analyzer/python/syntax/walk.h"

typedef struct CythonReading CythonReading;

typedef struct ModuleParser {
    Codebase *codebase;
    Module *module;
    Arena *syntax;           /* holds the tree */
    Map assignments;         /* a module-level name -> the expression last assigned to it */
    size_t export_steps;     /* work done by collect_strings, which is bounded */
    size_t provenance_steps; /* likewise, for local names */
    CythonReading *cython;   /* NULL unless the module is Cython */
    Str file;                /* the Cython file that is being read */
    bool is_stub;
    bool typing_only; /* inside `if TYPE_CHECKING` */
    bool in_handler;  /* inside an except clause */
    bool conditional; /* inside any branch */
    bool in_if;
    uint32_t else_line;   /* where the `if` starts whose less usual branch this is; or 0 */
    uint32_t branch_line; /* where the innermost branch starts */
} ModuleParser;

/* The statements of the function that read_function is reading, valid until it returns. */
static inline const PyNode *reading_body(ModuleParser *reading, const PyNode *function) {
    return py_function_body(function, &reading->codebase->body_syntax);
}

static inline const Type *reading_type(ModuleParser *reading, const PyNode *annotation) {
    return type_memo_of_tree(&reading->codebase->types, annotation);
}

/* Whether the node is a string literal that is a valid identifier. */
static inline bool is_word(const PyNode *node) {
    return node && node->kind == PY_STRING && is_identifier(node->text);
}

/* statements.c */
void read_block(ModuleParser *reading, Scope *scope, const PyNode *statements);
/* Creates a binding. NULL if the earlier binding wins, as a definition does over a fallback. */
Binding *reading_bind(ModuleParser *reading, Scope *scope, Str name, BindingKind kind,
                      uint32_t line);

/* functions.c */
void read_function(ModuleParser *reading, Scope *scope, const PyNode *function);
/* Marks the binding deprecated if the decorator deprecates all of it, not just some arguments. */
void read_deprecation(Binding *binding, const PyNode *decorator);

/* keywords.c */
/* `new` may be NULL. */
void accept_old_keyword(MemberVec *parameters, Str old, Str new);
bool handles_old_keywords(const PyNode *decorator);
/* Reads ("old", "new"), (old_name="old", new_name="new"), (old="new"), ({"old": "new"}) and two
 * lists. */
void read_old_keywords(const PyNode *decorator, MemberVec *parameters);
/* Appends the keywords that the body takes from **kwargs, and marks **kwargs FORWARDED if the rest
 * goes to a base class's __init__, or HANDED_ON if to another function, named as it is written. */
void read_keyword_uses(ModuleParser *reading, const PyNode *function, MemberVec *parameters);
/* The parameter for a keyword that code takes out of **kwargs. */
Member consumed_keyword(Str name);

/* wrappers.c */
void read_wrapping(ModuleParser *reading, const Scope *scope, const PyNode *function,
                   const MemberVec *parameters, Binding *binding);

/* Notes a value that functools.partial makes. */
void read_partial(ModuleParser *reading, Binding *binding, const PyNode *value);

/* provenance.c */
void read_result(ModuleParser *reading, const PyNode *function, Binding *binding);
void read_value(ModuleParser *reading, Binding *binding, const PyNode *value);
/* Notes what a constructor assigns to the attributes of its object. */
void read_attribute_values(ModuleParser *reading, Scope *scope, const PyNode *function);

/* models.c */
void read_class_model(Binding *class, const PyNode *definition);
/* Notes whether the function, as a decorator or as __init_subclass__, makes dataclasses. */
void read_transform(ModuleParser *reading, Scope *scope, const PyNode *function, Binding *binding);
void read_field(ModuleParser *reading, Scope *scope, Binding *binding, const PyNode *assignment);

/* classes.c */
void read_class(ModuleParser *reading, Scope *scope, const PyNode *class);
/* For a syntax error after `statements`: the class that it interrupts may have more members. */
void open_last_class(const Scope *scope, const PyNode *statements);
/* Reads `Name = namedtuple("Name", ...)`; false for any other value. */
bool read_named_tuple(ModuleParser *reading, Scope *scope, Str name, const PyNode *value);

/* exports.c: reads a module-level statement for its effect on the module's exports. */
void read_export_statement(ModuleParser *reading, const PyNode *statement);
/* Notes whether the file may compute names in ways that no single statement shows. */
void read_dynamic_signs(ModuleParser *reading, const char *source);
/* For a module-level function. */
void read_export_function(ModuleParser *reading, const PyNode *function);
/* Collects the strings of a list, tuple or set. False if some are computed. */
bool collect_strings(ModuleParser *reading, const PyNode *node, StrVec *strings, int depth);

/* cython.c */
void read_cython_module(Codebase *codebase, Module *module, const CythonFiles *files,
                        Snapshot *release);
/* False if the statement means what it does in Python, and is left to the caller. */
bool read_cython_statement(ModuleParser *reading, Scope *scope, const PyNode *statement);

/* lazy_modules.c */
/* Reads a call that creates a module's __getattr__. False unless its table is fully literal. */
bool read_attached_table(ModuleParser *reading, const PyNode *call);
/* Reads the fallbacks of a class's __getattr__ from one ending of a name to another. */
void read_suffix_fallbacks(ModuleParser *reading, Scope *scope, const PyNode *function);
void read_lazy_exports(ModuleParser *reading, const PyNode *statements);
