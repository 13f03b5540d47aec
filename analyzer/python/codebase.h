/* The names that each module and class binds. Internal to this folder; see python_reader.c. */
#pragma once

#include "analyzer/python/modules.h"
#include "analyzer/python/syntax/ast.h"

typedef struct Module Module;
typedef struct Scope Scope;
typedef struct Wrapping Wrapping;

typedef enum BindingKind {
    BINDING_DELETED,
    BINDING_VALUE,
    BINDING_REFERENCE, /* `name = other.name`: an alias if that is a definition, else a value */
    BINDING_IMPORT,
    BINDING_FUNCTION,
    BINDING_CLASS,
} BindingKind;

/* What a name finally stands for. With neither a module nor a binding, `path` is elsewhere. */
typedef struct Target {
    Str path;
    Module *module;
    struct Binding *binding;
} Target;

typedef struct Binding {
    BindingKind kind;
    uint32_t line;
    Str name;
    Flags flags;
    Scope *parent;
    Str from;      /* the module of an import; the dotted name of a reference */
    Str attribute; /* what is imported from the module; NULL for the module itself */
    Str value, note;
    const Type *type;
    MemberList members; /* parameters, or bases as they are written */
    struct Binding *next_overload;
    struct Binding *last_overload; /* in the first of a chain */
    Scope *body;                   /* of a class */
    const Wrapping *wrapping;      /* of a function that decorates or is decorated */
    Target target;
    bool is_offered;   /* the module offers it on purpose */
    bool is_public;    /* some public path leads to it */
    bool is_inherited; /* a public class derives from it */
    bool by_star;      /* a star brought it from a module that offers it */
    bool in_stub, is_resolving;
} Binding;

struct Scope {
    Str path;
    Module *module;
    Binding *class; /* NULL for a module's scope */
    Map by_name;
    VEC(Binding *) bindings; /* in the order of their first binding */
};

typedef struct Star {
    Str module;
    uint32_t line; /* 0 in an except clause, whose names never replace others */
    bool typing_only;
} Star;

struct Module {
    ModuleFiles files;
    Scope scope;
    VEC(Star) stars;
    StrVec all;         /* the literal part of __all__ */
    StrVec all_sources; /* the modules, as written, whose __all__ it includes */
    StrVec gathered;    /* packages whose children's __all__ a lazy module offers */
    StrVec registered;  /* submodules that its code may put into sys.modules */
    VEC(Module *) children;
    bool has_all, all_is_partial;
    bool is_open, is_lazy, defines_something;
    bool is_cut_short; /* by a syntax error */
    bool is_linked;
};

typedef struct Codebase {
    VEC(Module) modules;
    Map by_name;
    VEC(Scope *) class_scopes;
    Arena arena;
} Codebase;

/* The live binding of a name, or NULL. */
Binding *scope_find(const Scope *scope, Str name);

/* Binds the name anew, in the place of any earlier binding. */
Binding *scope_bind(Codebase *codebase, Scope *scope, Str name, BindingKind kind, uint32_t line);

Scope *codebase_add_class(Codebase *codebase, Binding *class);
void codebase_free(Codebase *codebase);

/* link.c: expands stars and lazy exports, then sets each binding's target and publicity. */
void codebase_link(Codebase *codebase);
/* What a dotted name means in a scope. */
Target codebase_resolve(Codebase *codebase, const Scope *scope, Str dotted, const Binding *user);
bool module_is_public(const Module *module);
/* Whether a public module would offer the name by this binding. */
bool binding_is_public_path(const Binding *binding);

/* wrappers.c: adds the keywords that the decorators of a function with a `wrapping` take. */
void codebase_add_wrapped_keywords(Codebase *codebase, const Scope *scope, const Binding *function,
                                   MemberVec *parameters);

/* emit.c */
void codebase_emit(Codebase *codebase, Snapshot *release);
