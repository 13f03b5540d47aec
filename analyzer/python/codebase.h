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

/* What a name finally resolves to. If `module` and `binding` are NULL, only the path is known. */
typedef struct Target {
    Str path;
    Module *module;
    struct Binding *binding;
    bool is_conditional; /* some import along the way is under `if` or `try` */
} Target;

typedef struct Binding {
    BindingKind kind;
    uint32_t line;
    Str name;
    Str file; /* set for Cython, where a module has many files */
    Flags flags;
    Scope *parent;
    Str from;      /* the module of an import; the dotted name of a reference */
    Str attribute; /* what is imported from the module; NULL for the module itself */
    Str value, note;
    const Type *type;
    MemberList members; /* parameters, or bases as they are written */
    struct Binding *next_overload;
    struct Binding *last_overload; /* set only in the first overload of a chain */
    Scope *body;                   /* of a class */
    const Wrapping *wrapping;      /* of a function that decorates or is decorated */
    struct Binding *hidden; /* the import or reference that this definition in a stub replaced */
    Target target;
    bool is_offered;        /* the module deliberately exports it */
    bool is_public;         /* reachable by some public import path */
    bool is_inherited;      /* public, or a base of a public class */
    bool by_star;           /* star-imported from a module that exports it */
    bool is_conditional;    /* an import under `if` or `try` */
    bool is_cimport;        /* only the module's own code sees it */
    bool is_extension_type; /* a cdef class, which a .pxd and a .pyx describe together */
    bool in_stub, in_binary, is_resolving;
} Binding;

struct Scope {
    Str path;
    Module *module;
    Binding *class; /* NULL for a module's scope */
    Map by_name;
    VEC(Binding *) bindings; /* in the order of their first binding */
    StrVec stub_only;        /* names that the binary lacks */
};

typedef struct Star {
    Str module;
    uint32_t line; /* 0 in an except clause, whose names never replace others */
    bool typing_only, is_conditional;
} Star;

struct Module {
    ModuleFiles files;
    Scope scope;
    VEC(Star) stars;
    VEC(Star) foreign_stars; /* star imports from other packages, direct or indirect */
    StrVec cimported;        /* modules whose declarations it cimports with `*` */
    StrVec all;              /* the literal part of __all__ */
    StrVec all_sources;      /* the modules, as written, whose __all__ it includes */
    StrVec gathered;         /* packages whose children's __all__ this lazy module exports */
    StrVec registered;       /* submodules that its code may put into sys.modules */
    VEC(Module *) children;
    const InputFile *binary; /* the extension module that makes it, if that was read */
    Str binary_file, binary_hash;
    bool has_all, all_is_partial;
    bool is_open; /* may have unseen names, apart from `foreign_stars` */
    bool is_lazy, defines_something;
    bool is_cut_short; /* a read or syntax error ended parsing early */
    bool is_linked;
};

typedef struct Codebase {
    VEC(Module) modules;
    Map by_name;
    VEC(Scope *) class_scopes;
    Arena arena;
} Codebase;

/* The binding of `name`; NULL if there is none or it was deleted. */
Binding *scope_find(const Scope *scope, Str name);

/* Creates a binding, replacing any earlier binding of `name`. */
Binding *scope_bind(Codebase *codebase, Scope *scope, Str name, BindingKind kind, uint32_t line);

Scope *codebase_add_class(Codebase *codebase, Binding *class);
void codebase_free(Codebase *codebase);

/* link.c: expands star imports and lazy exports, then sets each binding's target and
 * `is_public`. */
void codebase_link(Codebase *codebase);
/* Resolves a dotted name in `scope`. Ignores the binding `user`, as `class A(A)` requires. */
Target codebase_resolve(Codebase *codebase, const Scope *scope, Str dotted, const Binding *user);
/* Whether the module may have names that its source does not show. */
static inline bool module_is_open(const Module *module) {
    return module->is_open || module->foreign_stars.count;
}

bool module_is_public(const Module *module);
/* Whether this binding's name is public, provided that its module is. */
bool binding_is_public_path(const Binding *binding);

/* wrappers.c: adds the keywords that `function`'s decorators accept. Requires its `wrapping`. */
void codebase_add_wrapped_keywords(Codebase *codebase, const Scope *scope, const Binding *function,
                                   MemberVec *parameters);

/* emit.c: adds the linked codebase's entities to `release`. */
void codebase_emit(Codebase *codebase, Snapshot *release);
