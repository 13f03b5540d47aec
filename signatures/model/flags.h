/* Boolean properties of an entity or member, as a bit set with one word for each language. */
#pragma once

#include "support/memory.h"

#include <stdbool.h>
#include <stdint.h>

/*
 * LANGUAGE(id, stored name, the EXTRACTOR_VERSION that first set it). NATIVE is C and ELF.
 * Snapshots list flags in this order, and stored digests depend on it: append, and never reorder.
 */
#define FLAG_TABLE(SHARED, NATIVE, CXX, PYTHON)                                                    \
    SHARED(PRIVATE, "private", 1)       /* queryable, but ignored by the verdict */                \
    SHARED(FOREIGN, "foreign", 1)       /* a system or third-party type that the package uses */   \
    SHARED(UNREADABLE, "unreadable", 1) /* it exists, but nothing else about it is known */        \
    NATIVE(UNDECLARED, "undeclared", 1) /* in a library, but in no header */                       \
    NATIVE(UNEXPORTED, "unexported", 1) /* in a header, but in no library */                       \
    NATIVE(BEHIND_HANDLE, "behind-handle", 1)   /* in DWARF: callers hold only a handle */         \
    NATIVE(UNKNOWN_LAYOUT, "unknown-layout", 1) /* it embeds a type from a missing header */       \
    SHARED(LONE, "lone", 1)           /* given as a file, so its name may mean nothing */          \
    NATIVE(READ_AS_C, "read-as-c", 1) /* a header parsed as C; C++ may differ */                   \
    SHARED(DEPRECATED, "deprecated", 1)                                                            \
    SHARED(OPAQUE, "opaque", 1) /* never defined; a binding's unnamed parameters */                \
    NATIVE(ANONYMOUS, "anonymous", 1)                                                              \
    NATIVE(VARIADIC, "variadic", 1)                                                                \
    NATIVE(INLINE, "inline", 1) /* callers may compile a copy of their own */                      \
    NATIVE(THREAD_LOCAL, "thread-local", 1)                                                        \
    NATIVE(FUNCTION_LIKE, "function-like", 1)                                                      \
    NATIVE(CONSTANT, "constant", 1)         /* a macro whose value is an evaluated number */       \
    PYTHON(OPEN, "open", 1)                 /* it may have names that its source does not show */  \
    PYTHON(PRIVATE_PATH, "private-path", 1) /* public only by a re-export */                       \
    PYTHON(TYPING_ONLY, "typing-only", 1)   /* defined under TYPE_CHECKING alone */                \
    PYTHON(OVERLOADED, "overloaded", 1)     /* another overload follows */                         \
    PYTHON(ASYNC, "async", 1)                                                                      \
    SHARED(STATIC, "static", 1)                                                                    \
    PYTHON(CLASS_METHOD, "class-method", 1)                                                        \
    PYTHON(PROPERTY, "property", 1)                                                                \
    PYTHON(WRITABLE, "writable", 1) /* a property with a setter */                                 \
    SHARED(ABSTRACT, "abstract", 1)                                                                \
    SHARED(OVERRIDE, "override", 1)             /* overrides a virtual, or calls it on super() */  \
    PYTHON(GENERATED_INIT, "generated-init", 1) /* a dataclass, attrs class or NamedTuple */       \
    PYTHON(INIT_FIELD, "init-field", 1)         /* a parameter of a generated constructor */       \
    PYTHON(INSTANCE, "instance", 1) /* an attribute that a method sets; a class with any */        \
    PYTHON(POSITIONAL_ONLY, "positional-only", 1)                                                  \
    PYTHON(KEYWORD_ONLY, "keyword-only", 1)                                                        \
    PYTHON(VAR_POSITIONAL, "var-positional", 1)                                                    \
    PYTHON(VAR_KEYWORD, "var-keyword", 1)                                                          \
    PYTHON(FORWARDED, "forwarded", 1) /* **kwargs that go on to the base's constructor */          \
    PYTHON(CONSUMED, "consumed", 1)   /* a keyword that the body takes out of **kwargs */          \
    PYTHON(LEGACY, "legacy", 1)       /* a decorator's old keyword; value: the new one, or "" */   \
    PYTHON(INHERITED, "inherited", 1) /* never stored: a parameter that a base contributes */      \
    CXX(CLASS_MEMBER, "member", 1)    /* C++: a method, static field or nested type */             \
    CXX(ACCESS_PROTECTED, "access-protected", 1)                                                   \
    CXX(ACCESS_PRIVATE, "access-private", 1)                                                       \
    CXX(VIRTUAL, "virtual", 1)       /* a method or a base; a pure method is ABSTRACT too */       \
    CXX(MAYBE_PURE, "maybe-pure", 1) /* virtual; DWARF does not say if it is pure */               \
    CXX(FINAL, "final", 1)                                                                         \
    CXX(CONST_THIS, "const", 1)                                                                    \
    CXX(VOLATILE_THIS, "volatile", 1)                                                              \
    CXX(LVALUE_THIS, "lvalue", 1)                                                                  \
    CXX(RVALUE_THIS, "rvalue", 1)                                                                  \
    CXX(NOEXCEPT, "noexcept", 1)                                                                   \
    CXX(EXPLICIT, "explicit", 1)                                                                   \
    CXX(DELETED, "deleted", 1)                                                                     \
    CXX(TEMPLATE, "template", 1)                                                                   \
    CXX(HIDDEN_FRIEND, "hidden-friend", 1)                                                         \
    CXX(SCOPED, "scoped", 1)           /* an enum class */                                         \
    CXX(NON_TRIVIAL, "non-trivial", 1) /* a class that is passed by address */                     \
    NATIVE(WEAK, "weak", 1)                                                                        \
    NATIVE(UNIQUE, "unique", 1)                                                                    \
    NATIVE(PROTECTED, "protected", 1)                                                              \
    NATIVE(INDIRECT, "indirect", 1)       /* an IFUNC symbol */                                    \
    NATIVE(OLD_VERSION, "old-version", 1) /* name@NODE, not name@@NODE: a hidden version */        \
    PYTHON(CONDITIONAL, "conditional", 2) /* another package's name, imported under if or try */   \
    PYTHON(OPEN_BY_STARS, "open-by-stars", 2) /* OPEN only because of `import *` */                \
    NATIVE(ARCHIVE, "archive", 3) /* a static archive or object file, or a symbol of one */        \
    NATIVE(STUB, "stub", 3)       /* a GPU target that only a few of the kernels have code for */  \
    NATIVE(GUARDED, "guarded", 3) /* an include that stands under an #if */                        \
    NATIVE(UNKNOWN_TYPE, "unknown-type", 3) /* a field whose type is from a missing header */      \
    SHARED(EXTRA, "extra", 3) /* from a package that was joined to the release; see extras.h */    \
    CXX(MUTABLE, "mutable", 3)                                                                     \
    CXX(NON_POD, "non-pod", 3)      /* a class whose tail padding a subclass may use */            \
    NATIVE(EXTERN_C, "extern-c", 3) /* a C function that C++ users link to by its plain name */    \
    NATIVE(MANGLED_IN_CXX, "mangled-in-cxx", 3) /* one for which they ask by a mangled name */     \
    CXX(CONCEPT, "concept", 3)                  /* a variable template that is a concept */        \
    CXX(COMPILED_IN, "compiled-in", 3)          /* private, but public inline code uses it */      \
    CXX(HOST, "host", 3)                        /* __host__, set only beside DEVICE */             \
    CXX(DEVICE, "device", 3)                                                                       \
    CXX(KERNEL, "global", 3)                                                                       \
    CXX(CONSTANT_MEMORY, "constant-memory", 3)                                                     \
    CXX(SHARED_MEMORY, "shared-memory", 3)                                                         \
    CXX(MANAGED, "managed", 3)                                                                     \
    CXX(UNKNOWN_SPACE, "unknown-space", 3)              /* it could not be read as CUDA */         \
    NATIVE(OF_PRIVATE_LIBRARY, "of-private-library", 4) /* PRIVATE for no other reason */          \
    NATIVE(REFUSES, "refuses", 4) /* a header with an #error that always fires, and no code */     \
    NATIVE(UNPROTOTYPED, "unprototyped", 4) /* C's `f()`, which leaves the parameters open */      \
    CXX(UNCALLED, "uncalled", 4)      /* users cannot call it, and no code in the headers does */  \
    PYTHON(LIKE_STUB, "like-stub", 5) /* from a binary, with the parameters of its stub */         \
    PYTHON(LISTED, "listed", 6)       /* OPEN, but a stub or __all__ lists the public names */     \
    PYTHON(ADAPTED, "adapted", 6)     /* a decorator or a base decides what calls it takes */      \
    PYTHON(ALTERNATIVE, "alternative", 6) /* what another branch of an `if` defines */             \
    PYTHON(SWITCHED, "switched", 6)       /* an alias that has an ALTERNATIVE */                   \
    PYTHON(DISPATCHES, "dispatches", 6)   /* a __new__ that may make another class's object */     \
    PYTHON(TAKES_EXTRA, "takes-extra", 6) /* its generated constructor takes any keyword */        \
    PYTHON(HANDED_ON, "handed-on", 6)     /* **kwargs that go on to the function in `value` */

enum { FLAG_WORDS = 4, FLAGS_PER_WORD = 32 };

#define AS_FLAG(id, ...) FLAG_##id,
#define NOT_A_FLAG(...)

/* A flag's number is its bit in a Flags. Each language's numbers start in a new word. */
// clang-format off
typedef enum Flag {
    FLAG_TABLE(AS_FLAG, NOT_A_FLAG, NOT_A_FLAG, NOT_A_FLAG) SHARED_FLAGS_END,
    BEFORE_NATIVE_FLAGS = 1 * FLAGS_PER_WORD - 1,
    FLAG_TABLE(NOT_A_FLAG, AS_FLAG, NOT_A_FLAG, NOT_A_FLAG) NATIVE_FLAGS_END,
    BEFORE_CXX_FLAGS = 2 * FLAGS_PER_WORD - 1,
    FLAG_TABLE(NOT_A_FLAG, NOT_A_FLAG, AS_FLAG, NOT_A_FLAG) CXX_FLAGS_END,
    BEFORE_PYTHON_FLAGS = 3 * FLAGS_PER_WORD - 1,
    FLAG_TABLE(NOT_A_FLAG, NOT_A_FLAG, NOT_A_FLAG, AS_FLAG) PYTHON_FLAGS_END,
} Flag;
// clang-format on

_Static_assert(SHARED_FLAGS_END <= 1 * FLAGS_PER_WORD, "the shared flags need another word");
_Static_assert(NATIVE_FLAGS_END <= 2 * FLAGS_PER_WORD, "the flags of C and ELF need another word");
_Static_assert(CXX_FLAGS_END <= 3 * FLAGS_PER_WORD, "the flags of C++ need another word");
_Static_assert(PYTHON_FLAGS_END <= FLAG_WORDS * FLAGS_PER_WORD, "Python's flags need another word");

/* A set of flags. A zeroed one is empty. */
typedef struct Flags {
    uint32_t words[FLAG_WORDS];
} Flags;

#define NO_FLAGS ((Flags){{0}})

/* The set of the given flags: FLAGS(FLAG_INLINE, FLAG_TEMPLATE). */
#define FLAGS(...) flags_of((const Flag[]){__VA_ARGS__}, COUNT_OF(((const Flag[]){__VA_ARGS__})))

#define FLAGS_UNION(...)                                                                           \
    flags_union((const Flags[]){__VA_ARGS__}, COUNT_OF(((const Flags[]){__VA_ARGS__})))

/* For anything with a `flags` field: HAS(entity, PRIVATE). */
#define HAS(item, id) flags_has((item)->flags, FLAG_##id)

static inline bool flags_has(Flags flags, Flag flag) {
    return (flags.words[flag / FLAGS_PER_WORD] & 1U << flag % FLAGS_PER_WORD) != 0;
}

/* Sets the flag if `condition` holds; never clears it. */
static inline void flags_set_if(Flags *flags, Flag flag, bool condition) {
    flags->words[flag / FLAGS_PER_WORD] |= condition ? 1U << flag % FLAGS_PER_WORD : 0;
}

static inline void flags_set(Flags *flags, Flag flag) {
    flags_set_if(flags, flag, true);
}

static inline void flags_clear(Flags *flags, Flag flag) {
    flags->words[flag / FLAGS_PER_WORD] &= ~(1U << flag % FLAGS_PER_WORD);
}

static inline Flags flags_of(const Flag *list, size_t count) {
    Flags flags = NO_FLAGS;
    for (size_t i = 0; i < count; i++)
        flags_set(&flags, list[i]);
    return flags;
}

static inline void flags_add(Flags *flags, Flags more) {
    for (size_t i = 0; i < FLAG_WORDS; i++)
        flags->words[i] |= more.words[i];
}

/* The set of one flag if `condition` holds, else the empty set. */
static inline Flags flag_if(Flag flag, bool condition) {
    Flags flags = NO_FLAGS;
    flags_set_if(&flags, flag, condition);
    return flags;
}

static inline Flags flags_union(const Flags *sets, size_t count) {
    Flags all = NO_FLAGS;
    for (size_t i = 0; i < count; i++)
        flags_add(&all, sets[i]);
    return all;
}

static inline Flags flags_without(Flags flags, Flags unwanted) {
    for (size_t i = 0; i < FLAG_WORDS; i++)
        flags.words[i] &= ~unwanted.words[i];
    return flags;
}

static inline Flags flags_among(Flags flags, Flags wanted) {
    return flags_without(flags, flags_without(flags, wanted));
}

static inline bool flags_equal(Flags left, Flags right) {
    uint32_t differences = 0;
    for (size_t i = 0; i < FLAG_WORDS; i++)
        differences |= left.words[i] ^ right.words[i];
    return !differences;
}

static inline bool flags_overlap(Flags left, Flags right) {
    return !flags_equal(flags_among(left, right), NO_FLAGS);
}

#define AS_ONE_MORE(...) +1
enum { FLAG_COUNT = 0 FLAG_TABLE(AS_ONE_MORE, AS_ONE_MORE, AS_ONE_MORE, AS_ONE_MORE) };

/* Both are in the table's order. */
extern const Flag all_flags[FLAG_COUNT];
extern const char *const flag_names[FLAG_COUNT];

/* Removes the first flag, in the table's order, and returns its name; NULL if none is left. */
const char *flags_take_name(Flags *flags);
