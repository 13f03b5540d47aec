/* Reading one file's syntax tree into its module's scope. Internal to this folder. */
#pragma once

#include "analyzer/python/codebase.h"

typedef struct Reading {
    Codebase *codebase;
    Module *module;
    Arena *syntax;       /* holds the tree */
    Map assignments;     /* a module-level name -> the expression last assigned to it */
    size_t export_steps; /* spent on lists of exported names */
    bool is_stub;
    bool writes_modules; /* it is a package that mentions sys.modules */
    bool edits_all;      /* it mentions a method of __all__ */
    bool typing_only;    /* inside `if TYPE_CHECKING` */
    bool in_handler;     /* inside an except clause */
    bool conditional;    /* inside any branch */
} Reading;

/* Whether the node is a string that spells a name. */
static inline bool is_word(const PyNode *node) {
    return node && node->kind == PY_STRING && is_identifier(node->text);
}

/* statements.c */
void read_block(Reading *reading, Scope *scope, const PyNode *statements);
/* A new binding; NULL where an earlier one should stand, as a definition does over a fallback. */
Binding *reading_bind(Reading *reading, Scope *scope, Str name, BindingKind kind, uint32_t line);
/* The last name of `a.b.c` or of what `a.b.c(...)` calls or subscripts; "" if there is none. */
const char *leaf_name(const PyNode *expression);
const PyNode *keyword_argument(const PyNode *arguments, const char *keyword);
const Type *annotation_type(const PyNode *annotation);

/* functions.c */
void read_function(Reading *reading, Scope *scope, const PyNode *function);
/* Marks the binding if the decorator deprecates all of it. */
void read_deprecation(Binding *binding, const PyNode *decorator);
/* Bodies are parsed only when their text shows that it may pay. */
bool body_mentions(const PyNode *function, const char *text);

/* keywords.c */
bool handles_old_keywords(const PyNode *decorator);
/* Reads ("old", "new"), (old_name="old", new_name="new"), (old="new") and ({"old": "new"}). */
void read_old_keywords(const PyNode *decorator, MemberVec *parameters);
/* Which keywords the body takes out of **kwargs, and whether the rest goes to a base class. */
void read_keyword_uses(Reading *reading, const PyNode *function, MemberVec *parameters);
/* The parameter for a keyword that code takes out of **kwargs. */
Member consumed_keyword(Str name);

/* wrappers.c */
void read_wrapping(Reading *reading, const Scope *scope, const PyNode *function, Binding *binding);

/* classes.c */
void read_class(Reading *reading, Scope *scope, const PyNode *class);
/* Makes an attribute of a dataclass or its like a constructor parameter, if it is one. */
void read_init_field(Scope *scope, Binding *field, const PyNode *assignment);
/* Reads `Name = namedtuple("Name", ...)`; false for any other value. */
bool read_named_tuple(Reading *reading, Scope *scope, Str name, const PyNode *value);

/* exports.c: what module-level code says about the names that the module offers. */
void read_export_statement(Reading *reading, const PyNode *statement);
void read_module_getattr(Reading *reading, const PyNode *function);
/* Names that a function declares global and imports, as is done to break a cycle. */
void read_late_imports(Reading *reading, const PyNode *function);
/* Collects the strings of a collection, or a dict's keys. False if some are computed. */
bool collect_strings(Reading *reading, const PyNode *node, StrVec *strings, int depth);

/* lazy_modules.c */
/* Reads a call that makes a module's __getattr__. False unless it has a table that says all. */
bool read_attached_table(Reading *reading, const PyNode *call);
void read_lazy_exports(Reading *reading, const PyNode *statements);
