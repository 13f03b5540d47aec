/* The state of a trace. Internal to this folder. */
#pragma once

#include "consumers/python/trace.h"

typedef enum Truth { TRUTH_NO, TRUTH_YES, TRUTH_MAYBE } Truth;

typedef enum ValueKind {
    VALUE_UNKNOWN,
    VALUE_NONE,
    VALUE_NUMBER,   /* number; booleans too */
    VALUE_STRING,   /* text */
    VALUE_VERSION,  /* text, parsed */
    VALUE_TUPLE,    /* items, number */
    VALUE_FOREIGN,  /* text: a builtin, or a path in some other package */
    VALUE_ENTITY,   /* entity, of the package; text: the path as written */
    VALUE_INSTANCE, /* likewise, of its class */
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
    bool is_new;      /* an instance that its class was called for */
    bool unbound;     /* a method that takes its object as the first argument */
    long number;
    Str text;
    const Entity *entity;
    struct Scope *scope;
    const PyNode *node;
    const struct Value **items;
} Value;

typedef VEC(const Value *) Values;

typedef struct Scope {
    Map names;
    struct Scope *outer;
    ProgramFile *file;
    bool is_class;
    bool is_plain; /* a class with one base and no decorator */
    bool has_many_stars;
    const Value *star; /* the module that it last imported everything from */
    const Value *base; /* a class's first */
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

/* The body of a try statement. */
typedef struct Attempt {
    unsigned catches, caught; /* Exception */
    bool touched, unsure;     /* it uses the package; in a way that may fail */
    struct Attempt *outer;
} Attempt;

typedef struct Binding {
    Str name;
    const Value *value;
} Binding;

typedef VEC(Binding) Bindings;

/* One run through a module, class or function. */
typedef struct Frame {
    struct Tracer *tracer;
    Scope *scope;
    Bindings journal; /* earlier values, for taking a branch back */
    Attempt *attempt;
    const Value *result;
    bool ended;    /* control does not get here */
    bool doubtful; /* see PythonUse */
    bool is_call;  /* evaluating a call: record no uses, as each function is traced once */
} Frame;

typedef struct Pending {
    const Value *function;
    bool doubtful;
} Pending;

typedef struct Tracer {
    const Program *program;
    Str package, version;
    const Map *tops;
    ReleaseSet *set;
    PythonView *view; /* the set's */
    PythonUses *uses;
    Map *untraced;
    Map modules; /* by ProgramFile */
    Map patched; /* paths in the package that the consumer assigns to */
    VEC(Scope *) scopes;
    VEC(Pending) pending;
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
Truth value_truth(const Value *value);
/* Merges the values of two branches. Either may be NULL. */
const Value *value_either(const Value *left, const Value *right, bool versioned);
const Value *value_compare(const char *sign, const Value *left, const Value *right);

/* builtins.c: operations on version numbers. */
const Value *release_version(Frame *frame, bool computed);
const Value *version_attribute(Frame *frame, const Value *version, Str name);
const Value *call_builtin(Frame *frame, Str path, Values arguments);
const Value *call_string_method(Frame *frame, const Value *string, Str name, Values arguments);

/* package.c: these record uses. */
const Value *import_module(Frame *frame, const PyNode *at, Str module);
const Value *attribute_of(Frame *frame, const PyNode *at, const Value *owner, Str name);
void miss_starred_name(Frame *frame, const PyNode *name, const Scope *module, bool is_sure);
const Value *has_attribute(Frame *frame, const Value *owner, Str name);
const Value *call_entity(Frame *frame, const PyNode *call, const Value *callee);
/* Ends the frame and returns true if a handler takes the exception. */
bool raise_exception(Frame *frame, Exception exception);

/* expressions.c */
const Value *evaluate(Frame *frame, const PyNode *node);
/* The object that an annotation promises. */
const Value *evaluate_annotation(Frame *frame, const PyNode *annotation);

/* statements.c */
void run_block(Frame *frame, const PyNode *statements);
void assign(Frame *frame, const PyNode *target, const Value *value);

/* trace.c */
Scope *scope_new(Tracer *tracer, Scope *outer);
void bind_name(Frame *frame, Str name, const Value *value);
const Value *look_up(Frame *frame, Str name);
const Value *own_module(Frame *frame, ProgramFile *file);
const Value *define_function(Frame *frame, const PyNode *node);
const Value *call_function(Frame *frame, const Value *function, const PyNode *call,
                           Values arguments);
