/*
 * One named thing in a release, in the one shape that every extractor fills. Its key is
 * (space, name, scope). What each kind uses:
 *
 *   function    type: the result; members: parameters; target: its symbol, if spelled otherwise;
 *               value: the calling convention, unless it is the default
 *   variable    type; target as for a function
 *   typedef     type: what it stands for
 *   struct,     size, alignment (0: unknown); members: fields, with those of anonymous members
 *   union       hoisted; scope: tag_scope()
 *   enum        size; scope: tag_scope(). Its enumerators are entities of their own
 *   enumerator  value: in decimal; owner: its enum, unless that has neither tag nor typedef
 *   macro       value: the evaluated constant, else the definition's tokens; target: the
 *               declaration that it finally names; members: parameters; scope: macro_scope()
 *   header      members: the package's headers that it includes, and names in doubt
 *   symbol      kind function or variable; owner: its library; value: its version node; size, for
 *               a variable; scope: "LIBRARY" or "LIBRARY@NODE"
 *   import      as a symbol, with owner the importing library; target: the soname of the node
 *   library     name: without its version; value: soname; target: architecture; size: of a
 *               pointer; members: needed libraries, run paths, version nodes and requirements
 *
 * C++ names are qualified, without inline namespaces; signatures/cxx/names.h has the conventions.
 *
 *   function    a method too; scope: cxx_overload_scope(), unless it has C linkage; target: its
 *               mangled symbol, unless it is inline; members: template parameters, then parameters
 *               with their default arguments as values
 *   struct      a class too; members: template parameters, bases (named as their type, with an
 *               offset where it is known), fields, then virtual functions in their order
 *   typedef     a using-declaration or alias template too; the latter's type is verbatim
 *   symbol      target: the qualified name that it demangles to, without template arguments;
 *               INLINE if programs may have a copy of their own
 *
 * Extensions:
 *
 *   operator    kind function; name: "aten::add"; scope: the overload's name; members: parameters
 *               as Python's; type: the results, verbatim, or NULL if only the name is known
 *   gpu         kind target; name: "sm_80", or "compute_80" for PTX; scope and owner: its library
 *
 * Python's entities are named by the dotted path of their definition. Types are verbatim text.
 *
 *   module      scope: module_scope(); members: incidental imports, each with its target as value
 *   class       members: its direct bases by path, then its attributes as fields
 *   function    owner: its class; members: parameters, without self or cls, each with its default
 *               as value; scope: "2", "3"... for overloads after the first; OPAQUE if binding
 *               source does not name its parameters
 *   variable    value: a short literal
 *   alias       a re-export or another name; target: the definition, which may be another package's
 *
 * An anonymous type is named after its use: the typedef, "parent.field" or the variable.
 */
#pragma once

#include "signatures/type.h"

#include <stdint.h>

/* What a release was read from. */
typedef enum Evidence {
    EVIDENCE_SYMBOLS = 1,
    EVIDENCE_DWARF = 2,
    EVIDENCE_HEADERS = 4,
    EVIDENCE_PYTHON = 8,
} Evidence;

enum { EVIDENCE_COUNT = 4, EVIDENCE_ALL = (1 << EVIDENCE_COUNT) - 1 };

/* X(id, stored name, the namespace that users see, the one kind of evidence that fills it) */
#define SPACES(X)                                                                                  \
    X(SPACE_LIBRARY, "library", "library", EVIDENCE_SYMBOLS)                                       \
    X(SPACE_HEADER, "header", "header", EVIDENCE_HEADERS)                                          \
    X(SPACE_SOURCE, "source", "source", EVIDENCE_HEADERS)                                          \
    X(SPACE_DEBUG, "debug", "source", EVIDENCE_DWARF)                                              \
    X(SPACE_PYTHON, "python", "python", EVIDENCE_PYTHON)                                           \
    X(SPACE_OPERATOR, "operator", "operator", EVIDENCE_PYTHON)                                     \
    X(SPACE_BINARY_OPERATOR, "binary-operator", "operator", EVIDENCE_SYMBOLS)                      \
    X(SPACE_GPU, "gpu", "gpu", EVIDENCE_SYMBOLS)                                                   \
    X(SPACE_SYMBOL, "symbol", "symbol", EVIDENCE_SYMBOLS)                                          \
    X(SPACE_IMPORT, "import", "import", EVIDENCE_SYMBOLS)

#define ENTITY_KINDS(X)                                                                            \
    X(ENTITY_FUNCTION, "function")                                                                 \
    X(ENTITY_VARIABLE, "variable")                                                                 \
    X(ENTITY_TYPEDEF, "typedef")                                                                   \
    X(ENTITY_STRUCT, "struct")                                                                     \
    X(ENTITY_UNION, "union")                                                                       \
    X(ENTITY_ENUM, "enum")                                                                         \
    X(ENTITY_ENUMERATOR, "enumerator")                                                             \
    X(ENTITY_MACRO, "macro")                                                                       \
    X(ENTITY_MODULE, "module")                                                                     \
    X(ENTITY_CLASS, "class")                                                                       \
    X(ENTITY_ALIAS, "alias")                                                                       \
    X(ENTITY_TARGET, "target")                                                                     \
    X(ENTITY_HEADER, "header")                                                                     \
    X(ENTITY_LIBRARY, "library")

#define MEMBER_KINDS(X)                                                                            \
    X(MEMBER_PARAMETER, "parameter")                                                               \
    X(MEMBER_FIELD, "field")                                                                       \
    X(MEMBER_BASE, "base")                                                                         \
    X(MEMBER_TEMPLATE_PARAMETER,                                                                   \
      "template-parameter")      /* type: unless it is one; value: default */                      \
    X(MEMBER_VIRTUAL, "virtual") /* name: cxx_virtual_name() */                                    \
    X(MEMBER_TRAIT, "trait")     /* of a library, such as its string ABI; value: which it is */    \
    X(MEMBER_IMPORT, "imports")                                                                    \
    X(MEMBER_INCLUDE, "includes")                                                                  \
    X(MEMBER_DOUBT, "doubt")    /* a name that stands next to a compile error */                   \
    X(MEMBER_REPEAT, "repeats") /* a name whose entity has another header as its file */           \
    X(MEMBER_NEEDED, "needs")                                                                      \
    X(MEMBER_RUN_PATH, "run-path")                                                                 \
    X(MEMBER_VERSION_NODE, "defines")                                                              \
    X(MEMBER_REQUIREMENT, "requires") /* name: the node, as GLIBC_2.17; value: its soname */

/* Shared by entities and members. */
#define FLAGS(X)                                                                                   \
    X(PRIVATE, "private")       /* kept and queryable, but no part of the verdict */               \
    X(FOREIGN, "foreign")       /* a system or third-party type that the package's own use */      \
    X(UNREADABLE, "unreadable") /* it exists, but nothing else about it is known */                \
    X(UNDECLARED, "undeclared") /* in a library, but in none of the release's headers */           \
    X(UNEXPORTED, "unexported") /* in a header, but in none of the release's libraries */          \
    X(BEHIND_HANDLE, "behind-handle")   /* DWARF alone suggests that callers see it as opaque */   \
    X(UNKNOWN_LAYOUT, "unknown-layout") /* it embeds a type from a missing header */               \
    X(LONE, "lone") /* a header that was given as a file, so its name may mean nothing */          \
    X(READ_AS_C, "read-as-c") /* a header; C++ users may yet give its functions their linkage */   \
    X(DEPRECATED, "deprecated")                                                                    \
    X(OPAQUE, "opaque") /* declared, never defined */                                              \
    X(ANONYMOUS, "anonymous")                                                                      \
    X(VARIADIC, "variadic")                                                                        \
    X(INLINE, "inline") /* defined in the header, so callers need no symbol */                     \
    X(THREAD_LOCAL, "thread-local")                                                                \
    X(FUNCTION_LIKE, "function-like")                                                              \
    X(CONSTANT, "constant") /* a macro whose value is an evaluated number */                       \
    X(OPEN, "open") /* a module or class that may have names which its source does not show */     \
    X(PRIVATE_PATH, "private-path") /* public only by a re-export */                               \
    X(TYPING_ONLY, "typing-only")   /* defined under TYPE_CHECKING alone */                        \
    X(OVERLOADED, "overloaded")     /* another overload follows */                                 \
    X(ASYNC, "async")                                                                              \
    X(STATIC, "static")                                                                            \
    X(CLASS_METHOD, "class-method")                                                                \
    X(PROPERTY, "property")                                                                        \
    X(WRITABLE, "writable") /* a property with a setter */                                         \
    X(ABSTRACT, "abstract")                                                                        \
    X(OVERRIDE, "override") /* it calls its namesake on super(), or overrides a C++ virtual */     \
    X(GENERATED_INIT, "generated-init") /* a dataclass, attrs class or NamedTuple */               \
    X(INIT_FIELD, "init-field")         /* a parameter of such a class's constructor */            \
    X(INSTANCE, "instance") /* an attribute that a method sets; a class that sets any */           \
    X(POSITIONAL_ONLY, "positional-only")                                                          \
    X(KEYWORD_ONLY, "keyword-only")                                                                \
    X(VAR_POSITIONAL, "var-positional")                                                            \
    X(VAR_KEYWORD, "var-keyword")                                                                  \
    X(FORWARDED, "forwarded") /* **kwargs that go on to the base's constructor */                  \
    X(CONSUMED, "consumed")   /* a keyword that the body takes out of **kwargs */                  \
    X(LEGACY, "legacy") /* a keyword that only a decorator accepts; value: its new name, or "" */  \
    X(INHERITED, "inherited") /* never stored: a parameter that a base contributes */              \
    X(CLASS_MEMBER, "member") /* C++: a method, static field or nested type */                     \
    X(ACCESS_PROTECTED, "access-protected")                                                        \
    X(ACCESS_PRIVATE, "access-private")                                                            \
    X(VIRTUAL, "virtual")       /* a method or a base; a pure method is ABSTRACT too */            \
    X(MAYBE_PURE, "maybe-pure") /* a virtual function in debug info that does not say */           \
    X(FINAL, "final")                                                                              \
    X(CONST_THIS, "const")                                                                         \
    X(VOLATILE_THIS, "volatile")                                                                   \
    X(LVALUE_THIS, "lvalue")                                                                       \
    X(RVALUE_THIS, "rvalue")                                                                       \
    X(NOEXCEPT, "noexcept")                                                                        \
    X(EXPLICIT, "explicit")                                                                        \
    X(DELETED, "deleted")                                                                          \
    X(TEMPLATE, "template")                                                                        \
    X(HIDDEN_FRIEND, "hidden-friend")                                                              \
    X(SCOPED, "scoped")           /* an enum class */                                              \
    X(NON_TRIVIAL, "non-trivial") /* a class that calls pass by address, not in registers */       \
    X(WEAK, "weak")                                                                                \
    X(UNIQUE, "unique")                                                                            \
    X(PROTECTED, "protected")                                                                      \
    X(INDIRECT, "indirect")       /* an IFUNC symbol */                                            \
    X(OLD_VERSION, "old-version") /* name@NODE, not name@@NODE: for programs already linked */

#define AS_ENUMERATOR(id, ...) id,
typedef enum Space { SPACES(AS_ENUMERATOR) SPACE_COUNT } Space;
typedef enum EntityKind { ENTITY_KINDS(AS_ENUMERATOR) ENTITY_KIND_COUNT } EntityKind;
typedef enum MemberKind { MEMBER_KINDS(AS_ENUMERATOR) MEMBER_KIND_COUNT } MemberKind;

#define AS_FLAG_BIT(id, name) FLAG_BIT_##id,
enum { FLAGS(AS_FLAG_BIT) FLAG_COUNT };
typedef uint64_t Flags;
#define FLAG(id) ((Flags)1 << FLAG_BIT_##id)
#define HAS(item, id) (((item)->flags & FLAG(id)) != 0)

typedef struct Member {
    MemberKind kind;
    uint32_t width; /* of a bit-field */
    Flags flags;
    Str name; /* NULL for an unnamed parameter */
    const Type *type;
    Str value;
    uint64_t offset; /* in bits */
} Member;

typedef VEC(Member) MemberVec;

typedef struct MemberList {
    const Member *items;
    size_t count;
} MemberList;

typedef struct Entity {
    Space space;
    EntityKind kind;
    Str name;
    Str scope; /* tells apart entities of one name; usually NULL */
    Flags flags;
    Str owner;
    const Type *type;
    Str value;
    Str target;
    Str note; /* what a deprecation says */
    uint64_t size;
    uint32_t alignment;
    uint32_t line; /* not part of the signature */
    Str file;      /* as a user would include it; never a path on this machine */
    MemberList members;
} Entity;

typedef struct EntityList {
    const Entity *items;
    size_t count;
} EntityList;

typedef VEC(const Entity *) EntityRefs;

extern const char *const evidence_names[EVIDENCE_COUNT];
extern const char *const space_names[SPACE_COUNT];
extern const char *const space_namespaces[SPACE_COUNT];
extern const Evidence space_evidence[SPACE_COUNT];
extern const char *const entity_kind_names[ENTITY_KIND_COUNT];
extern const char *const member_kind_names[MEMBER_KIND_COUNT];
extern const char *const flag_names[FLAG_COUNT];

/* The index of `name` in one of the tables above, or -1. */
int name_index(const char *const *names, size_t count, const char *name);

/* Tags and macros do not clash with C's ordinary names, so each has a scope. */
Str tag_scope(void);
Str macro_scope(void);

/* Nor does a submodule clash with an attribute of its package. */
Str module_scope(void);

/* Orders by key. */
int entity_compare_keys(const Entity *left, const Entity *right);

/* Whether the signatures are the same; the line is no part of that. */
bool entity_equal(const Entity *left, const Entity *right);

/* The members of one kind, which an entity keeps together. */
MemberList members_of_kind(const Entity *entity, MemberKind kind);

const Member *entity_member(const Entity *entity, MemberKind kind, Str name);

/* The symbol that callers of a declared function or variable link to. */
static inline Str entity_symbol(const Entity *entity) {
    return entity->target ? entity->target : entity->name;
}

static inline bool entity_is_record(const Entity *entity) {
    return entity->kind == ENTITY_STRUCT || entity->kind == ENTITY_UNION;
}

static inline bool entity_is_tag(const Entity *entity) {
    return entity_is_record(entity) || entity->kind == ENTITY_ENUM;
}

/* Which of libstdc++'s strings a library, which may be NULL, was built with; NULL if unknown. */
Str library_string_abi(const Entity *library);
