/* The state of a trace of installed packages; see import_trace.h. Internal to this folder. */
#pragma once

#include "consumers/python/import_trace.h"
#include "consumers/python/tracer.h"

/* A failure that leaves a module's import, and so reaches whatever imports it. */
typedef struct Escape {
    size_t failure; /* its index in the trace */
    Exception exception;
    bool is_certain;
} Escape;

/* An import under `if TYPE_CHECKING`, which says where a lazy module gets a name. */
typedef struct Declaration {
    Str module;
    bool is_certain; /* under no further condition that is undecided */
} Declaration;

/* An imported module. It is the `file` of its scopes. */
typedef struct ModuleRun {
    ProgramFile file;
    const InstalledModule *module;
    const Value *value;
    Text source;         /* see source_of */
    uintptr_t parsed_at; /* where it lay when the tree was made, whose skipped bodies point there */
    StrVec names;        /* that it has bound, in order */
    VEC(Escape) escapes;
    Map escape_numbers;    /* 1 + a failure's index -> 1 + that of its escape */
    Map declared;          /* a name that only type checkers import -> its Declaration */
    StrVec binaries;       /* the extension modules whose names it has by `import *`; or itself */
    StrVec declared_stubs; /* the modules that only type checkers import all from, as paths */
    Values stars;          /* the modules that it has imported all from */
    Map evidence;          /* what evidence_for has answered */
    bool is_done, is_unread;
    bool is_open;   /* it may have names that the trace did not see */
    bool is_opaque; /* it has names that the resolver would not see either */
    bool is_lazy;   /* it makes names when they are asked for */
    bool defers_annotations;
} ModuleRun;

struct Interpreter {
    Tracer tracer;
    Map untraced; /* the tracer's, which nothing reads */
    Installation *installation;
    const Map *unloadable;
    ImportTrace *trace;
    VEC(ModuleRun *) runs;
    Map by_module;       /* an InstalledModule -> its run */
    Map failure_numbers; /* a node and name -> 1 + the failure's index */
    Map met;             /* the trace's paths, as a set */
    Map tested;          /* the paths that code has asked hasattr about, and got no answer */
    Map assigned;        /* the attributes that code has set on objects which are not known */
    Map registered;      /* the names that code has put into sys.modules */
    Map path_changers;   /* the packages that have changed sys.path, sys.meta_path or sys.modules */
    Map idle_calls;      /* a function's node -> how many of its calls have told nothing */
    const void *compared; /* the origin of the version that was compared last */
    unsigned depth;
    Arena syntax;
};

static inline ModuleRun *run_of(const Scope *scope) {
    return (ModuleRun *)scope->file;
}

static inline const InstalledPackage *package_of(const Scope *scope) {
    return run_of(scope)->module->package;
}

/* imports.c */
/* Whether the interpreter has the top-level module, or something installed serves it as if so. */
bool is_standard_here(Installation *installation, Str top);
/* Whether the parent may have a submodule that has no file. */
bool may_register(const ModuleRun *parent, Str name);
/* Few modules' source is wanted after their import, so it is dropped then, and read again. */
const char *source_of(const ModuleRun *run);
/* `module` may be relative. */
const Value *import_installed(Frame *frame, const PyNode *at, Str module);
/* Whether an import of the top-level module succeeds in finding it. */
Truth module_is_found(Frame *frame, Str module);

/* failures.c */
void record_failure(Frame *frame, const PyNode *at, const PythonUse *use, Exception exception);
/* For a name that the provider's module has not bound, where the resolver is not asked. */
void record_miss(Frame *frame, const PyNode *at, Problem problem, const InstalledPackage *provider);
bool is_caught(const Frame *frame, Exception exception);
/* Raises in the frame what leaves an imported module. */
void pass_on_escapes(Frame *frame, const ModuleRun *run);
/* For a `raise` statement that is reached. */
void record_raise(Frame *frame, const PyNode *statement);
/* For an `assert` about a version. */
void record_failed_assertion(Frame *frame, const PyNode *statement);
/* Something was done that surely raises none of these, or that may raise them. */
void note_success(Frame *frame, unsigned exceptions);
void note_doubt(Frame *frame, unsigned exceptions);

/* evidence.c */
/* What speaks for a name that the module's source has not bound. */
Truth evidence_for(const ModuleRun *run, Str name);
/* Whether one of the extension modules that the module has names from spells this one. */
Truth binaries_mention(const ModuleRun *run, Str name);
/* Whether its text suggests that the module makes names by code. */
bool writes_names(const ModuleRun *run);

/* installed_names.c */
const Value *installed_attribute(Frame *frame, const PyNode *at, const Value *module, Str name);
Truth installed_has(Frame *frame, const Value *module, Str name);
/* Call it before the resolver is asked about a module, which may have names from binaries. */
void want_binaries(Frame *frame, const ModuleRun *run);
/* For a bare name that nothing has bound, though a star may have been meant to. */
void check_starred_name(Frame *frame, const PyNode *name);
void import_star(Frame *frame, const Value *module);
/* Follows a block for type checkers, only to note its imports. */
void run_declarations(Frame *frame, const PyNode *statements);
void note_declaration(Frame *frame, const PyNode *import);
/* The resolver's view of what is defined at `path`, or an unknown value. */
const Value *defined_entity(Frame *frame, Str path, Str written);

/* installed_calls.c */
/* `owner` is the object of a method, or NULL. `call` is NULL for a decorator without arguments. */
const Value *call_installed(Frame *frame, const PyNode *at, const PyNode *call, const Value *owner,
                            const Value *callee, Values arguments);
/* Whether a function's or class's own parameters, as they are written, refuse the arguments. */
bool seems_refused(const Value *callee, const PythonCall *call);
/* For an attribute that the class's own code does not bind. */
void check_class_attribute(Frame *frame, const PyNode *at, const Value *class, Str name);

/* language.c */
/* Records a failure if the node is written in a way that came with a later Python. */
void check_language(Frame *frame, const PyNode *node);

/* standard.c: the standard library of the stack's Python. These return NULL to say nothing. */
const Value *standard_attribute(Frame *frame, const PyNode *at, Str path);
const Value *standard_call(Frame *frame, const PyNode *call, Str path, Values arguments);
Truth standard_has(Frame *frame, Str path);
/* Records a failure and returns true if this Python lacks the path. */
bool standard_lacks(Frame *frame, const PyNode *at, Str path, Exception exception);
/* Notes whose version is being tested, if any is. */
void note_comparison(Frame *frame, const Value *left, const Value *right);
/* For a condition that has been decided. */
void note_test(Frame *frame, const Value *condition);
void note_path_change(Frame *frame);
/* `name` is NULL if it is computed. */
void note_attribute_assignment(Frame *frame, const Value *owner, Str name, const Value *value);
/* For `whole[key] = ...`, which may register a module or change the path. */
void note_item_assignment(Frame *frame, const Value *whole, const Value *key);
const Value *installed_version(Frame *frame, const InstalledPackage *package, Str version);
