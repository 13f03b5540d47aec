/* The state of a trace. Internal to this folder. */
#pragma once

#include "analyzer/python/syntax/conditions.h"
#include "analyzer/python/syntax/walk.h"
#include "consumers/python/trace.h"

typedef enum ValueKind {
    VALUE_UNKNOWN, /* text: the package's function or attribute that gave it, if one did */
    VALUE_NONE,
    VALUE_NUMBER,   /* number; booleans too */
    VALUE_STRING,   /* text */
    VALUE_VERSION,  /* text, parsed */
    VALUE_TUPLE,    /* items, number */
    VALUE_FOREIGN,  /* text: a builtin, or a path in some other package */
    VALUE_ENTITY,   /* entity, of the package; text: the path as written */
    VALUE_INSTANCE, /* likewise, of its class */
    VALUE_HOLDER,   /* a container or context manager: form, element */
    VALUE_MODULE,   /* the consumer's own from here on: scope */
    VALUE_FUNCTION, /* node; scope: where it is defined */
    VALUE_CLASS,    /* scope */
    VALUE_OBJECT,   /* scope: its class's */
    VALUE_SUPER,    /* likewise */
} ValueKind;

typedef struct Value {
    ValueKind kind;
    bool versioned;   /* it depends on the release */
    bool computed;    /* a __version__ that may be of a class with its own order */
    bool approximate; /* see PythonUse */
    bool switched;    /* see Resolution */
    bool is_new;      /* an instance that its class was called for */
    bool is_fixed;    /* an installed module's tuple or set, whose items are all known */
    bool unbound;     /* a method that takes its object as the first argument */
    long number;
    Str text;
    const Entity *entity;
    struct Scope *scope;
    const PyNode *node;
    const struct Value **items;
    ResultForm form;
    const struct Value *element;
    const Entity *receiver; /* of a method: the class that it was asked of */
    const void *origin;     /* of an installed version: its package, or the interpreter */
    const PythonUse *lost;  /* the import that failed to bind this name, and was caught */
} Value;

typedef VEC(const Value *) Values;

typedef struct Scope {
    Map names;
    struct Scope *outer;
    ProgramFile *file;
    Str path; /* of an installed module or class */
    bool is_class;
    bool is_generic; /* a class that derives from Generic or the like */
    bool is_plain;   /* a class with no decorator or metaclass */
    Values stars;    /* the modules that it imported everything from */
    Values lineage;  /* a class's ancestors, in the order in which attributes are sought */
} Scope;

typedef enum Exception {
    EXCEPTION_IMPORT = 1,
    EXCEPTION_ATTRIBUTE = 2,
    EXCEPTION_TYPE = 4,
    EXCEPTION_OTHER = 8,
    EXCEPTION_MODULE = 16,
    EXCEPTION_NAME = 32,
    EXCEPTION_ANY = 63,
} Exception;

typedef struct Binding {
    Str name;
    const Value *value;
} Binding;

typedef VEC(Binding) Bindings;

/* The body of a try statement. */
typedef struct Attempt {
    unsigned catches, caught; /* Exception */
    bool touched, unsure;     /* it uses the package; in a way that may fail */
    const PythonUse *failure; /* the last one that it caught */
    const PyNode *import;     /* the statement that failed so, if it is an import */
    const Scope *scope;       /* of the statement */
    struct Attempt *outer;
} Attempt;

/* One run through a module, class or function. */
typedef struct Frame {
    struct Tracer *tracer;
    Scope *scope;
    Bindings journal; /* earlier values, for taking a branch back */
    Attempt *attempt;
    const PythonUse *handled; /* what the handler that surely runs has caught, or NULL */
    const void *tested; /* in a branch that an installed version decides on: see Value.origin */
    const Value *result;
    ProgramFile *importer;  /* the module whose import runs this, or NULL */
    const PyNode *function; /* see PythonUse */
    unsigned branches;      /* undecided conditions around it */
    unsigned jumps;         /* how often control has left a block other than by failing */
    bool in_fallback;       /* in a handler that may be meant for versions that are not stored */
    bool in_script;         /* under `if __name__ == "__main__"` */
    bool ended;             /* control does not get here */
    bool doubtful;          /* see PythonUse */
    bool has_raised;        /* to a handler of the caller's */
    bool is_unrolling;      /* a loop, so that one inside it is not */
    bool is_declaring;      /* under `if TYPE_CHECKING` in an installed module */
    bool is_call;           /* evaluating a call: record no uses, as each function is traced once */
} Frame;

typedef struct Pending {
    const Value *function;
    const PyNode *outermost;
    bool doubtful, in_script;
} Pending;

/* One module of the consumer imports another. */
typedef struct Import {
    const ProgramFile *from, *to;
    bool is_eager;   /* as `from` is imported */
    bool is_guarded; /* under a handler, or dead */
    bool is_dead;    /* in a branch that this release does not take */
} Import;

typedef struct Tracer {
    const Program *program;
    struct Interpreter *interpreter; /* set instead of a program; see import_trace.h */
    Str package;
    unsigned python;     /* its minor version; 0 for any */
    bool knows_versions; /* of all releases of the set, and not of the first alone */
    const Map *tops;
    ReleaseSet *set;
    PythonView *view; /* the set's */
    PythonUses *uses;
    Map *untraced;
    Map modules; /* by ProgramFile */
    Map patched; /* paths in the package that the consumer assigns to */
    VEC(Scope *) scopes;
    VEC(Pending) pending;
    VEC(Import) imports;
    Map importers; /* a node that a call at import reaches -> the module that makes the call */
    Map live_names,
        dead_names; /* private names that code mentions where it runs; where it does not */
    unsigned depth;
    size_t steps, last_step; /* a call is given up at `last_step` */
    size_t version_reads;
    Arena arena;
} Tracer;

/* values.c */
const Value *value_new(Frame *frame, Value value);
const Value *value_unknown(bool versioned);
const Value *value_of_truth(Truth truth, bool versioned);
const Value *value_tuple(Frame *frame, const Value *const *items, size_t count);
/* An installed module's dictionary, of which only this is known: it is not empty. */
const Value *value_with_items(Frame *frame);
/* The items of two fixed tuples; unknown if either is anything else. */
const Value *value_joined(Frame *frame, const Value *left, const Value *right);
Truth value_truth(const Value *value);
/* Merges the values of two branches. Either may be NULL. */
const Value *value_either(const Value *left, const Value *right, bool versioned);
const Value *value_compare(const char *sign, const Value *left, const Value *right);

/* builtins.c: operations on version numbers. */
const Value *release_version(Frame *frame, Str version, bool computed);
const Value *version_attribute(Frame *frame, const Value *version, Str name);
bool names_version_parser(Str path);
const Value *call_builtin(Frame *frame, Str path, Values arguments);
const Value *call_string_method(Frame *frame, const Value *string, Str name, Values arguments);

/* package.c: these record uses. */
void record_use(Frame *frame, const PyNode *at, PythonUse use, Exception exception);
/* The release that has the path's package; else the one being tried. */
const ReleaseView *provider_of(Tracer *tracer, Str path);
const Value *import_module(Frame *frame, const PyNode *at, Str module);
const Value *import_from_set(Frame *frame, const PyNode *at, Str module);
const Value *package_attribute(Frame *frame, const PyNode *at, const Value *owner, Str name);
Resolution resolve_attribute(Frame *frame, const Value *owner, Str name);
/* A use of the package that cannot be followed. */
void record_unfollowed(Frame *frame, const PyNode *at, Str name, Cause cause, Str subject);
/* Ends the frame and returns true if a handler takes the exception. */
bool raise_exception(Frame *frame, Exception exception);

/* calls.c */
/* `skips_object`: the first argument is a method's object. */
BoundCall *arguments_of(Tracer *tracer, const PyNode *node, bool skips_object);
const Value *call_entity(Frame *frame, const PyNode *call, const Value *callee);

/* attributes.c */
const Value *attribute_of(Frame *frame, const PyNode *at, const Value *owner, Str name);
const Value *has_attribute(Frame *frame, const Value *owner, Str name);
/* What a module's star imports bind to the name; NULL if none does. */
const Value *starred_value(Frame *frame, const PyNode *at, const Scope *module, Str name);
/* Records the use of a name whose import failed. */
void use_lost_name(Frame *frame, const PyNode *at, const Value *value, Exception exception);
void add_base(Scope *class, const Value *base);
/* The package's class whose constructor gets the arguments, or NULL. */
const Value *inherited_constructor(Frame *frame, const Scope *class, bool skips_own);

/* results.c */
/* What a found function returns or attribute holds. `path` is as written. */
const Value *result_of(Frame *frame, Resolution found, const Entity *receiver, Str path);
const Value *value_holding(Frame *frame, ResultForm form, const Value *element);
/* What a loop, a subscript or a with statement gets from the value. */
const Value *element_of(Frame *frame, const Value *value, ResultForm form);
/* For methods such as dict.values and builtins such as sorted; NULL for others. */
const Value *call_on_holder(Frame *frame, Str name, const Value *holder);
/* The object that an annotation promises. */
const Value *evaluate_annotation(Frame *frame, const PyNode *annotation);

/* handlers.c */
unsigned exceptions_named(const PyNode *node);
/* Those after which the handler really carries on. */
unsigned exceptions_handled(Frame *frame, const PyNode *handler);

/* stages.c */
void note_import(Frame *frame, const ProgramFile *file);
void note_live_name(Frame *frame, Str name);
/* Notes what statements would import and call, that do not run with this release. */
void note_dead_code(Frame *frame, const PyNode *statements);
/* Gives each use its stage, and excuses those in code that never runs. */
void settle_stages(Tracer *tracer);

/* expressions.c */
const Value *evaluate(Frame *frame, const PyNode *node);

/* control.c */
void run_if(Frame *frame, const PyNode *node);
void run_loop(Frame *frame, const PyNode *node);
void run_try(Frame *frame, const PyNode *node);
void run_with(Frame *frame, const PyNode *node);
/* Follows statements that may or may not run. */
void run_perhaps(Frame *frame, const PyNode *statements, bool versioned);

/* statements.c */
void run_block(Frame *frame, const PyNode *statements);
void assign(Frame *frame, const PyNode *target, const Value *value);

/* trace.c */
Scope *scope_new(Tracer *tracer, Scope *outer);
void tracer_free(Tracer *tracer);
/* Binds for good, whatever branch is being followed. */
void bind_in(Scope *scope, Str name, const Value *value);
void bind_name(Frame *frame, Str name, const Value *value);
const Value *look_up(Frame *frame, Str name);
const Value *own_module(Frame *frame, ProgramFile *file);
/* An installed module evaluates its annotations, unless it defers them. */
void run_annotation(Frame *frame, const PyNode *annotation);
const Value *define_function(Frame *frame, const PyNode *node);
const Value *call_function(Frame *frame, const Value *function, const PyNode *call,
                           Values arguments);
