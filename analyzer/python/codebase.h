/* The names that each module and class binds. Internal to this folder; see python_reader.c. */
#pragma once

#include "analyzer/python/modules.h"
#include "analyzer/python/syntax/ast.h"
#include "analyzer/python/type_memo.h"
#include "signatures/model/python/result.h"

typedef struct Module Module;
typedef struct Scope Scope;
typedef struct Wrapping Wrapping;
typedef struct Adapter Adapter;
typedef struct Evaluator Evaluator;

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

/* An expression that gives a function's result or a variable's value, with its names unresolved. */
typedef struct Provenance {
    /* `name`, `name(...)`, `name[...](...)`, or a value that is annotated with `name` */
    enum { BY_NAME, BY_CALL, BY_CALL_OF_ITEM, BY_ANNOTATION } way;
    ResultForm form;
    Str name;
    const struct Provenance *next; /* another that it may be */
} Provenance;

/* An attribute of a class, as a generated constructor would take it. */
typedef struct Field {
    Str keyword, default_value;
    bool is_keyword_only, is_positional; /* if neither, the class decides */
} Field;

/* How a class gets a constructor from its fields. */
typedef struct Model {
    bool has_fields : 1, generates_init : 1, is_keyword_only : 1, takes_extra : 1;
    bool forbids_extra : 1;
    bool defaults_to_none : 1; /* where the type admits it, as in pydantic 1 */
} Model;

/* What the passes over all bindings test comes first, within one cache line. A field that reading
 * sets must be in module_pack.c too, as must those of Scope and Module. */
typedef struct Binding {
    BindingKind kind;
    uint32_t line;
    bool is_offered : 1;        /* the module deliberately exports it */
    bool is_public : 1;         /* reachable by some public import path */
    bool is_inherited : 1;      /* public, or a base of a public class */
    bool by_star : 1;           /* star-imported from a module that exports it */
    bool is_conditional : 1;    /* an import under `if` or `try` */
    bool is_cimport : 1;        /* only the module's own code sees it */
    bool is_extension_type : 1; /* a cdef class, which a .pxd and a .pyx describe together */
    bool is_starred : 1;        /* bound by `import *` */
    bool is_made : 1;           /* by the module's code, under a name that no statement binds */
    bool is_constant : 1;       /* a deleted one that was a variable or class of a stub */
    bool is_served : 1;         /* by the module's __getattr__, which `import *` does not ask */
    bool is_confirmed : 1;      /* in a stub, and the source has the name too */
    bool is_exposed : 1;        /* a class whose objects are public, though it may not be */
    bool is_declared_only : 1;  /* a member under `if TYPE_CHECKING` */
    bool in_branch : 1, only_raises : 1;
    bool in_stub : 1, in_binary : 1, is_resolving : 1;
    Model transform; /* what it makes of the classes that it decorates, or that derive from it */
    Flags flags;
    Str name;
    struct Binding *hidden; /* the import or reference that this definition in a stub replaced */
    Target target;
    Scope *parent;
    Str from;      /* the module of an import; the dotted name of a reference */
    Str attribute; /* what is imported from the module; NULL for the module itself */
    Str value, note;
    const Type *type;
    MemberList members; /* parameters, or bases as they are written */
    struct Binding *next_overload;
    struct Binding *last_overload; /* set only in the first overload of a chain */
    struct Binding *alternative;   /* the function or import that another branch of an `if` has */
    Scope *body;                   /* of a class */
    const Wrapping *wrapping;      /* of a function that decorates or is decorated */
    const Adapter *partial;        /* of a value that functools.partial makes */
    const Provenance *provenance;
    const Field *field;
    Str aliased; /* of a type alias: the annotation that it stands for */
    Str file;    /* set for Cython, where a module has many files */
} Binding;

struct Scope {
    Str path;
    Module *module;
    Binding *class; /* NULL for a module's scope */
    Map by_name;
    VEC(Binding *) bindings; /* in the order of their first binding */
    StrVec stub_only;        /* names that the binary lacks */
    MemberVec absent;        /* see MEMBER_ABSENT */
    /* The rest is of a class. */
    StrVec makers; /* its decorators and metaclass, as written */
    StrVec
        suffixes; /* pairs: its __getattr__ serves a name with the first for one with the second */
    Model model;
    bool is_past_marker; /* of KW_ONLY */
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
    StrVec gathered;         /* packages whose children's __all__ this lazy module exports */
    StrVec registered;       /* submodules that its code may put into sys.modules */
    StrVec registered_patterns, patterns; /* for submodules and names that are known in part */
    StrVec callees; /* the last names of what its top level calls or decorates with */
    StrVec needed;  /* the paths that importing it surely imports */
    StrVec
        missing; /* the package's modules that it needs, directly or not, and that are not there */
    StrVec methods, name_writers; /* its share of the codebase's, until all of it is read */
    Str lazy_class;               /* of the object that it replaces itself with, as written */
    VEC(Module *) children;
    const InputFile *binary; /* the extension module that makes it, if that was read */
    Str binary_file, binary_hash;
    bool has_all, all_is_partial;
    bool is_open;        /* may have unseen names, apart from `foreign_stars` */
    bool has_unseen;     /* it takes names from an open module, that lists the public ones */
    bool serves_unknown; /* it is open because of its __getattr__ or an unread binary */
    bool is_dynamic;     /* it may compute names; see evaluate/evaluate.h */
    bool has_attached_table, stub_is_partial, sets_attributes;
    bool is_lazy, defines_something;
    bool has_text;     /* its stub, or else its source, is not empty */
    bool is_cut_short; /* a read or syntax error ended parsing early */
    bool is_linked;
};

typedef struct Codebase {
    VEC(Module) modules;
    Map by_name;
    VEC(Scope *) class_scopes;
    Map name_writers;     /* the names of functions that may write to another module */
    Map method_counts;    /* a name -> how many classes have such a method */
    Evaluator *evaluator; /* made when first needed */
    TypeMemo types;
    Arena body_syntax; /* for the body of the function that is being read */
    Arena arena;
} Codebase;

/* The binding of `name`; NULL if there is none or it was deleted. */
Binding *scope_find(const Scope *scope, Str name);

/* Creates a binding, replacing any earlier binding of `name`. */
Binding *scope_bind(Codebase *codebase, Scope *scope, Str name, BindingKind kind, uint32_t line);

/* Notes a name that the source spells and the scope lacks. `message` may be NULL. */
void scope_note_absent(Scope *scope, Str name, Str message);

/* A message on one line, cut at a word boundary; NULL unless `text` is one. */
Str message_line(const char *text);

/* The absolute path of a module that `module` imports by this one. */
Str module_absolute(const Module *module, Str written);

static inline bool module_has_source(const Module *module) {
    return module->files.source && !module->files.is_cython;
}

/* A copy that lives as long as the codebase. */
MemberList codebase_keep_members(Codebase *codebase, MemberList members);

Scope *codebase_add_class(Codebase *codebase, Binding *class);
void codebase_free(Codebase *codebase);

/* link.c: expands star imports and lazy exports, then sets each binding's target and
 * `is_public`. */
void codebase_link(Codebase *codebase);
/* Settles which names one module has. Does nothing if that is done or under way. */
void codebase_expand(Codebase *codebase, Module *module);
/* Resolves a dotted name in `scope`. Ignores the binding `user`, as `class A(A)` requires. */
Target codebase_resolve(Codebase *codebase, const Scope *scope, Str dotted, const Binding *user);
/* The member of a class or of its bases in the package; NULL if none shows. */
Binding *codebase_member(Codebase *codebase, const Binding *class, Str name);
/* The package's class that a base names, or NULL. */
Binding *codebase_base(Codebase *codebase, const Binding *class, const Member *base);

/* Whether the module may have names that its source does not show. */
static inline bool module_is_open(const Module *module) {
    return module->is_open || module->has_unseen || module->foreign_stars.count;
}

/* stubs.c: whether the module is open, but a stub or __all__ lists its public names. */
bool module_is_listed(const Module *module);
/* Whether the module may have this name, although it does not show it. */
bool module_may_make(const Module *module, Str name);
/* Drops what a stub declares and the source beside it lacks. */
void module_drop_stale_names(Module *module);
void class_drop_stale_methods(Scope *body);
/* Drops the methods that only restate an inherited one for type checkers. */
void class_drop_restated_methods(Codebase *codebase, Scope *body);

/* lazy_modules.c: adds the names that a lazy module's class serves for those of its table. */
void codebase_add_suffix_aliases(Codebase *codebase, Module *module);

/* models.c: gives dataclasses and their like their fields. */
void codebase_settle_models(Codebase *codebase);

/* missing_modules.c */
void codebase_find_missing_modules(Codebase *codebase);

/* results.c: what a function returns, or a variable or field holds. `class` may be NULL. */
Result codebase_result(Codebase *codebase, const Scope *scope, const Binding *binding,
                       Binding **class);
/* The annotation, with aliases of Literal[...] spelled out. */
const Type *codebase_expand_choices(Codebase *codebase, const Scope *scope, const Type *annotation);

bool module_is_test(const Module *module);
bool module_is_public(const Module *module);
/* Whether this binding's name is public, provided that its module is. */
bool binding_is_public_path(const Binding *binding);

/* parameters.c: appends what calls of the function take, and returns the flags that its decorators
 * add. */
Flags codebase_parameters(Codebase *codebase, const Scope *scope, const Binding *function,
                          MemberVec *parameters);
/* The function that a value calls, if it is a partial or a bound method; else NULL. Appends what
 * calls of the value take. */
const Binding *codebase_value_parameters(Codebase *codebase, const Binding *value,
                                         MemberVec *parameters);

/* emit.c: adds the linked codebase's entities to `release`. */
void codebase_emit(Codebase *codebase, Snapshot *release);
