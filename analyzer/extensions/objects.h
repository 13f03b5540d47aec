/* Stand-ins for the Python objects that a module makes while it initialises. Each also has a region
 * of the machine's memory, laid out as CPython's inline functions expect. Internal to this folder.
 */
#pragma once

#include "analyzer/extensions/machine/machine.h"
#include "signatures/model/entity.h"

typedef enum ObjectKind {
    OBJECT_OTHER,
    OBJECT_STRING,
    OBJECT_BYTES,
    OBJECT_TUPLE,
    OBJECT_LIST,
    OBJECT_DICT,
    OBJECT_ITERATOR,
    OBJECT_CAPSULE,
    OBJECT_CODE,
    OBJECT_FIELD, /* a member of a C struct */
    OBJECT_PROPERTY,
    OBJECT_FUNCTION,
    OBJECT_CLASS,
    OBJECT_MODULE,
} ObjectKind;

typedef struct Object Object;
typedef VEC(Object *) Objects;

typedef struct Entry {
    Str name;
    Object *value; /* NULL once it is deleted */
} Entry;

typedef struct Overload {
    MemberVec parameters; /* with `self`, if `has_self` */
    const Type *result;
    Address code;             /* tells it from the same overload seen on another path */
    unsigned keyword_divider; /* pybind11's; see pybind11_settle */
    bool has_self;
    bool is_described; /* its types are as descriptor_read left them */
    bool is_unclear;   /* a name is computed, or a bound was passed */
} Overload;

typedef VEC(Overload) Overloads;

/* A PyMethodDef, or a slot's function. */
typedef struct Method {
    Address code;
    unsigned convention; /* METH_ flags */
    Str doc;
} Method;

struct Object {
    ObjectKind kind;
    Flags flags; /* Python's, as an entity has them */
    Address address;
    /* A string's value; the name that a function, class, module or attribute was given. NULL if it
     * is not known. */
    Str text;
    Str literal;   /* a constant as source would spell it */
    Str path;      /* by which it was imported, if it belongs to another module */
    Object *owner; /* a __dict__'s class or module; what an attribute or an iterator is of */
    Object *class; /* of an instance of one of the module's own classes */
    /* What was given to the unknown call that made it. If it takes over that one's name, the call
     * was a decorator, which is assumed to keep a signature and may add to a class. */
    Object *wraps;
    Object *next_value; /* of an enum: what the next member that is not known stands for */
    Object *dict;
    VEC(Entry) entries; /* attributes, or a dict's items */
    Map positions;      /* name -> 1 + its index in `entries` */
    Objects bases;
    Method method;
    Overloads overloads; /* none: the parameters are not known */
    uint64_t number; /* an iterator's position, a capsule's pointer, the size of bytes or of a C++
                        type */
    uint64_t last_finding;
    Str defined_at; /* its path, once emit.c has chosen one */
    bool is_enum;
    bool is_item;     /* of an iterator that is not known */
    bool is_cython;   /* a function of Cython's own type, which gets `self` as an argument... */
    bool is_c_method; /* ...unless it belongs to a cdef class */
    bool is_slot;
};

/* The state of one module's initialisation. */
typedef struct Runtime {
    Machine machine; /* first, so that a Client's function can find the rest */
    Str module_name;
    Str shared_runtime;    /* see cython_note_import */
    unsigned python_minor; /* 11 for a build for 3.11; 0 if the file's name does not say */
    Arena arena;
    Objects objects, scopes;
    Map by_address;
    Address usual_types[OBJECT_MODULE + 1];
    Address thread_state, thread_keys;
    uint64_t dict_version;
    uint64_t findings_seen, fruitful_effort; /* see note_progress */
    Object *modules;                         /* sys.modules */
    Map classes_by_type;                     /* a C++ type's mangled name -> its class */
    Map verdicts;                            /* see binding_tools.c */
    Address registry, registry_pointer; /* a binding tool's state, or where it keeps that address */
    unsigned nanobind_abi;
    Address definition;         /* the last that PyModuleDef_Init was given */
    int votes_for_old_records;  /* see pybind11.c */
    uint32_t impossible_scopes; /* see nanobind.c */
    size_t unknown_values;      /* how many that are not known to be objects went into modules */
    size_t emitted;             /* see emit.c */
    bool has_lost_names;        /* some went to a scope that is not known */
    struct Probe *probe;        /* set while a function is asked for its parameters */
    struct Operators *operators;
} Runtime;

#define EXTENSION_WORDS "python/extensions.txt"

/* For a module's own initialisation; for a static object, of which only the tables matter; for a
 * function up to its argument parser; and for a few lines of generated code. */
#define USUAL_ALLOWANCE ((Allowance){2000000, 1000000})
#define STATIC_ALLOWANCE ((Allowance){2000000, 50000})
#define SHALLOW_ALLOWANCE ((Allowance){2000000, 400})
#define PROBE_ALLOWANCE ((Allowance){40000, 8000})
#define SMALL_ALLOWANCE ((Allowance){4000, 2000})

/* Offsets in CPython's objects. */
enum { OB_TYPE = 8, OB_SIZE = 16, OBJECT_HEADER = 16 };

static inline Runtime *runtime_of(Machine *machine) {
    return (Runtime *)machine;
}

static inline Memory *memory_of(Runtime *runtime) {
    return &runtime->machine.memory;
}

static inline Value argument(const Runtime *runtime, unsigned index) {
    return machine_argument(&runtime->machine, index);
}

/* 0 unless it is known. */
static inline uint64_t known_argument(const Runtime *runtime, unsigned index) {
    return value_or_zero(argument(runtime, index));
}

static inline bool is_scope(const Object *object) {
    return object && object->kind >= OBJECT_CLASS;
}

static inline bool object_is(const Object *object, ObjectKind kind) {
    return object && object->kind == kind;
}

static inline Value value_of(const Object *object) {
    return known(object ? object->address : 0);
}

/* Resets the allowance of the calls in progress, unless no name has come of them for long. */
static inline void note_progress(Runtime *runtime) {
    enum { LONGEST_BARREN_RUN = 5000000 };
    Machine *machine = &runtime->machine;
    if (runtime->findings_seen != machine->findings)
        runtime->fruitful_effort = machine->effort;
    runtime->findings_seen = machine->findings;
    if (machine->effort - runtime->fruitful_effort < LONGEST_BARREN_RUN)
        machine->useful_effort = machine->effort;
}

void objects_free(Runtime *runtime);

/* The address of one of CPython's symbols. That of a type or a constant is an object. */
Address python_symbol(Runtime *runtime, const char *name);

/* Gives a type's empty slots what it would inherit from `object`. */
void type_fill_slots(Runtime *runtime, Address type);

Object *object_new(Runtime *runtime, ObjectKind kind);

/* Makes an object of memory that exists. `type` may be 0 for the usual one of its kind. */
Object *object_adopt(Runtime *runtime, ObjectKind kind, Address address, Address type);

/* NULL if there is none. */
Object *object_at(const Runtime *runtime, Address address);
Object *object_in_word(const Runtime *runtime, Address address);
Object *object_argument(const Runtime *runtime, unsigned index);

/* `object`, or if that is NULL a new one of which nothing is known. */
Object *object_or_other(Runtime *runtime, Object *object);

/* `text` may be NULL for one that is not known. */
Object *string_new(Runtime *runtime, Str text);
Object *literal_new(Runtime *runtime, Str spelling);
Object *integer_new(Runtime *runtime, Value value);
Object *foreign_new(Runtime *runtime, Str path);

/* The text of a C string or a Python string at the address; NULL if it is not known. */
Str text_at(const Runtime *runtime, Address address);
Str text_in_word(const Runtime *runtime, Address address);
Str text_argument(const Runtime *runtime, unsigned index);

/* A tuple or a list. */
Object *sequence_new(Runtime *runtime, ObjectKind kind, uint64_t length);
bool is_sequence(const Object *object);
size_t sequence_length(const Runtime *runtime, const Object *sequence); /* 0 for anything else */
Address sequence_slot(const Runtime *runtime, const Object *sequence, uint64_t index);
Object *sequence_item(const Runtime *runtime, const Object *sequence, uint64_t index);
void list_append(Runtime *runtime, const Object *list, Value item);

/* The object's __dict__, which shares its entries. */
Object *object_dict(Runtime *runtime, Object *object);

/* A __dict__'s owner; any other object itself. */
Object *entry_holder(Object *object);

/* These accept a NULL holder and name, which stand for unknown ones. */
Object *entry_find(Object *holder, Str name);
void entry_set(Runtime *runtime, Object *holder, Str name, Object *value);
void entry_delete(const Runtime *runtime, Object *holder, Str name);

/* Notes that it may have names that were not seen. Accepts NULL. */
void scope_open(const Runtime *runtime, Object *object);

/* A module of this library under the full name, made if there is none yet. */
Object *module_named(Runtime *runtime, Str name);

/* Moves the overload into the function, unless it has one with the same code. */
void function_add_overload(Object *function, Overload *overload);
